package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestTimeManual runs the example of docs/time.md, and compares what it prints with the page.
func TestTimeManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/time.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, found := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "```console\n$ yore ")
	if !found {
		t.Fatal("the page has no example")
	}
	example, _, _ = strings.Cut(example, "```")

	home := t.TempDir()
	t.Chdir(home)
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("YORE_CONFIG", "")
	t.Setenv("YORE_EMBEDDER", "none")
	t.Setenv("YORE_DB", filepath.Join(home, "yore.db"))

	word := regexp.MustCompile(`"[^"]*"|\S+`)
	for step := range strings.SplitSeq(example, "$ yore ") {
		command, want, _ := strings.Cut(step, "\n")
		args := word.FindAllString(command, -1)
		for i := range args {
			args[i] = strings.Trim(args[i], `"`)
		}
		var stdout, stderr strings.Builder
		if status := run(t.Context(), args, strings.NewReader(""), &stdout, &stderr); status != 0 {
			t.Fatalf("yore %s: status %d: %s", command, status, &stderr)
		}
		if stdout.String() != want {
			t.Errorf("yore %s printed\n%sand the page has\n%s", command, &stdout, want)
		}
	}
}
