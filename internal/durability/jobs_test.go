//go:build unix

package durability

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// notes returns made-up episodes, in which services keep moving to other versions, and keep their owners.
func notes(from, to int) string {
	var lines strings.Builder
	for i := from; i < to; i++ {
		service, round := i/4, i%4
		fmt.Fprintf(&lines, `{"id":"note%d","at":"2024-%02d-10","text":"svc%d runs on Java %d. %s owns svc%[3]d."}`+"\n",
			i, 1+round, service, 8+service%7+round/2, []string{"Priya", "Aiko", "Dmitri"}[service%3])
	}
	return lines.String()
}

// A job is long work on the scope user.
type job struct {
	args    []string
	prepare func(h home, size int)
	erases  string // text that no file may hold afterwards
}

var jobs = []job{
	{args: []string{"ingest", "notes.jsonl"}, prepare: func(h home, size int) { h.write("notes.jsonl", notes(0, size)) }},
	{args: []string{"extract", "--scope", "user"}, prepare: func(h home, size int) { h.load(0, size, "none") }},
	{args: []string{"purge", "--entity", "Aiko", "--yes"}, prepare: loadAndRead, erases: "Aiko"},
	{args: []string{"rebuild"}, prepare: loadAndRead},
	{args: []string{"dream", "--scope", "user"}, prepare: loadAndRead},
	{args: []string{"sync", "folder", "--scope", "user"}, prepare: prepareSync, erases: `"note2"`},
}

func loadAndRead(h home, size int) { h.load(0, size, "rules") }

func (j job) name() string { return j.args[0] }

// in returns a new home that is ready for j.
func (j job) in(t *testing.T, size int) home {
	h := newHome(t)
	j.prepare(h, size)
	return h
}

func (h home) load(from, to int, extractor string) {
	h.t.Helper()
	h.finish(h.start(strings.NewReader(notes(from, to)), "ingest", "-", "--extractor", extractor))
}

// prepareSync leaves records to send and to receive, and a purge to apply on each side.
func prepareSync(h home, size int) {
	other, sync := newHome(h.t), []string{"sync", h.path("folder"), "--scope", "user"}
	other.load(0, size/4, "rules")
	other.run(sync...)
	h.run(sync...)
	other.run("purge", "note1", "--yes")
	other.load(size/4, size/2, "rules")
	other.run(sync...)
	h.run("purge", "note2", "--yes")
	h.load(size/2, size, "rules")
}

// ofTheRun matches the fields that say when and where a job ran, and so differ between any two runs.
var ofTheRun = regexp.MustCompile(`"(clock|store|known_at|recorded_at|batch|salt)":"[^"]*",?|"at":"20(2[5-9]|[3-9])[^"]*"`)

// salted matches the marks of a purge, of which two runs share only the number.
var salted = regexp.MustCompile(`"marks":\[[^]]*]`)

func countMarks(marks string) string { return fmt.Sprintf(`"marks":%d`, strings.Count(marks, ",")+1) }

// result returns the records and facts of the scope user, and the records in the synced folder, in a fixed order.
func (h home) result() []string {
	h.t.Helper()
	lines := slices.Collect(strings.Lines(h.run("export", "--format", "log", "--scope", "user")))
	var listing struct{ Facts []json.RawMessage }
	must(h.t, json.Unmarshal([]byte(h.run("facts", "--all", "--json", "--scope", "user")), &listing))
	for _, fact := range listing.Facts {
		lines = append(lines, string(fact))
	}
	lines = append(lines, h.shared()...)
	for i, line := range lines {
		lines[i] = salted.ReplaceAllStringFunc(ofTheRun.ReplaceAllString(line, ""), countMarks)
	}
	slices.Sort(lines)
	return lines
}

// shared returns each record in the synced folder once.
func (h home) shared() (lines []string) {
	for _, name := range h.glob("folder/*/*.jsonl") {
		for line := range strings.Lines(string(h.read(name))) {
			if strings.HasPrefix(line, "{") {
				lines = append(lines, "shared "+line)
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func (h home) glob(pattern string) []string {
	names, err := fs.Glob(os.DirFS(h.dir), pattern)
	must(h.t, err)
	return names
}

// completes runs j to its end, which must be want.
func (h home) completes(j job, want []string) {
	h.t.Helper()
	h.run(j.args...)
	h.run("check")
	if diff := cmp.Diff(want, h.result()); diff != "" {
		h.t.Fatalf("the result is not that of an undisturbed run (-want +got):\n%.3000s", diff)
	}
	if drafts := slices.Concat(h.glob("yore.db.next"), h.glob("yore.db.new")); len(drafts) > 0 {
		h.t.Fatalf("%v was left behind", drafts)
	}
	if j.erases != "" {
		h.lacks(j.erases)
	}
}

// undisturbed returns the result of j in a copy of h.
func (h home) undisturbed(j job) []string {
	h.t.Helper()
	twin := h.copyTo(h.t, h.t.TempDir())
	twin.run(j.args...)
	return twin.result()
}

// witnesses is the scope of the writes that go on beside a job.
const witnesses = "project:witness"

// witness starts a write, which is acknowledged if it exits 0.
func (h home) witness(name string) *process {
	return h.start(nil, "assert", name, "uses", "Redis", "--scope", witnesses)
}

// holds checks that the named witnesses' facts are there.
func (h home) holds(names ...string) {
	h.t.Helper()
	facts := h.run("facts", "--json", "--scope", witnesses)
	for _, name := range names {
		if !strings.Contains(facts, `"subject":"`+name+`"`) {
			h.t.Fatalf("the acknowledged write of %s is lost", name)
		}
	}
}
