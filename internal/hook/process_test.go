package hook_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const benchFacts = 100_000

// BenchmarkProcess times the whole program, from its start to its exit, on a large store and with no model.
func BenchmarkProcess(b *testing.B) {
	dir := b.TempDir()
	binary := filepath.Join(dir, "yore.exe")
	if out, err := exec.Command("go", "build", "-o", binary, "../../cmd/yore").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	run := func(b *testing.B, stdin string, args ...string) (string, time.Duration) {
		cmd := exec.Command(binary, args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
		cmd.Env = append(os.Environ(), "HOME="+dir, "XDG_CONFIG_HOME="+dir, "AppData="+dir, "YORE_CONFIG=",
			"YORE_DB="+filepath.Join(dir, "yore.db"), "YORE_EXTRACTOR=none", "YORE_EMBEDDER=none", "YORE_INSIDE=")
		out, err := cmd.Output()
		if err != nil {
			b.Fatal(err)
		}
		return string(out), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	run(b, manyFacts(), "ingest", "-")
	for _, tt := range []struct {
		name, event, prompt string
		injects             bool
	}{
		{"briefing", "SessionStart", "", true},
		{"relevant", "UserPromptSubmit", "what does app%d depend on?", true},
		{"unrelated", "UserPromptSubmit", "tidy the wording of paragraph p%d, and use a shorter title", false},
	} {
		b.Run(tt.name, func(b *testing.B) {
			var wall, cpu []time.Duration
			for n := 0; b.Loop(); n++ {
				event := fmt.Sprintf(`{"hook_event_name": %q, "session_id": "%s%d", "prompt": %q}`,
					tt.event, tt.name, n, strings.ReplaceAll(tt.prompt, "%d", fmt.Sprint(n*97%(benchFacts/5))))
				began := time.Now()
				out, used := run(b, event, "hook", "claude-code")
				wall, cpu = append(wall, time.Since(began)), append(cpu, used)
				if (out != "") != tt.injects {
					b.Fatalf("%s gives %q", event, out)
				}
			}
			b.ReportMetric(percentile(wall, 50), "p50-ms")
			b.ReportMetric(percentile(wall, 95), "p95-ms")
			b.ReportMetric(percentile(cpu, 95), "p95-cpu-ms")
		})
	}
}

func percentile(times []time.Duration, p int) float64 {
	slices.Sort(times)
	return times[len(times)*p/100].Seconds() * 1000
}

// manyFacts returns an episode of five facts for each of many made-up applications.
func manyFacts() string {
	var lines strings.Builder
	for n := range benchFacts / 5 {
		var facts []string
		for i, predicate := range []string{"depends_on", "uses", "hosted_on", "calls", "owned_by"} {
			facts = append(facts, fmt.Sprintf(`{"subject": "app%d", "predicate": %q, "object": "part%d"}`,
				n, predicate, (n*7+i*401)%2000))
		}
		fmt.Fprintf(&lines, `{"at": "2024-%02d-01", "text": "Reviewed the setup of app%d.", "facts": [%s]}`+"\n",
			1+n%12, n, strings.Join(facts, ", "))
	}
	return lines.String()
}
