package integrations_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/yore/yore/integrations"

	"github.com/yore/yore/internal/testenv"
)

func TestPluginsSurviveWhateverYoreDoes(t *testing.T) {
	t.Parallel()
	testenv.Hosts(t) // Node comes with the hosts
	const prompt = `$(echo a) "b"; 'c'`
	const echo = `const e = JSON.parse(require("fs").readFileSync(0));
		console.log(JSON.stringify({hookSpecificOutput: {additionalContext: e.prompt}}))`
	for _, test := range []struct {
		name    string
		command []string
		want    string
	}{
		{"answers", []string{"node", "-e", echo}, prompt},
		{"is missing", []string{"./no-such-yore"}, ""},
		{"fails unread", []string{"sh", "-c", "exit 2"}, ""},
		{"prints rubbish", []string{"echo", "{"}, ""},
		{"prints null", []string{"sh", "-c", "echo null"}, ""},
		{"hangs", []string{"sh", "-c", "grep -q UserPromptSubmit && exec sleep 3600"}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := installPlugins(t, test.command)
			out, err := exec.CommandContext(t.Context(), "node", "--no-warnings", "testdata/turn.mjs",
				filepath.Join(dir, "opencode", "yore.ts"), filepath.Join(dir, "openclaw", "index.ts"), prompt,
			).CombinedOutput()
			var added [2]string
			if err != nil || json.Unmarshal(out, &added) != nil || added != [2]string{test.want, test.want} {
				t.Errorf("want %q from both plugins, got %s (error: %v)", test.want, out, err)
			}
		})
	}
}

// installPlugins copies the plugins to a new folder, and has them run command in place of yore.
func installPlugins(t *testing.T, command []string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, integrations.FS); err != nil {
		t.Fatal(err)
	}
	settings, err := json.Marshal(map[string]any{"command": command})
	if err != nil {
		t.Fatal(err)
	}
	for _, plugin := range []string{"opencode", "openclaw"} {
		if err := os.WriteFile(filepath.Join(dir, plugin, "yore.json"), settings, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
