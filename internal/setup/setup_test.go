package setup

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newHome(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("OPENCLAW_CONFIG_PATH", "")
	for _, h := range hosts() {
		t.Setenv(cmp.Or(h.variable, "UNUSED"), "")
	}
	for path, text := range files {
		check(t, writeFile(filepath.Join(home, path), text))
	}
	return home
}

// snapshot returns the mode and text of everything in dir.
func snapshot(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		text, _, _ := readFile(path)
		all[path] = must(entry.Info()).Mode().String() + text
		return err
	}))
	return all
}

func install(t *testing.T, host string, command ...string) int {
	t.Helper()
	plan := must(must(Find(host)).Install(command))
	check(t, plan.Apply())
	return len(plan.Changes)
}

func remove(t *testing.T, host string) { check(t, must(must(Find(host)).Remove()).Apply()) }

func TestRemoveUndoesSetup(t *testing.T) {
	homes := map[string]map[string]string{
		"new": nil,
		"blank": {
			".claude/settings.json": `{"hooks": {"Stop": []}}`, ".claude.json": `{"mcpServers": {}}`,
			".codex/config.toml": "", ".codex/hooks.json": "{}", ".openclaw/openclaw.json": "",
			".cursor/hooks.json": `{"version": 1, "hooks": {}}`, ".gemini/settings.json": "{}",
		},
		"used": {
			".claude/settings.json":           `{"hooks":{"Stop":[{"hooks":[{"command":"x hook claude-code"}]}]}}`,
			".cursor/hooks.json":              `{"version":1,"hooks":{"stop":[{"command":"say done"}]}}`,
			".gemini/settings.json":           "{\n  // mine\n  \"mcpServers\": {\"other\": {}}\n}\n",
			".copilot/mcp-config.json":        `{"mcpServers":{"other":{"command":"x"}}}`,
			".codex/config.toml":              "# mine\r\n[mcp_servers]\r\n[mcp_servers.other]\r\ncommand = 'x' # why",
			".config/opencode/opencode.jsonc": "{\n\t// mine\n\t\"mcp\": {\"other\": {},},\n}\n",
			".openclaw/openclaw.json":         "{\n  plugins: { allow: ['other'] }, // mine\n}\n",
		},
	}
	for label, files := range homes {
		for _, host := range Names() {
			t.Run(label+"/"+host, func(t *testing.T) {
				home := newHome(t, files)
				before := snapshot(t, home)
				if install(t, host, "/old/memory") == 0 || install(t, host, "/old/memory") != 0 {
					t.Error("the first setup must change something, and the second nothing")
				}
				install(t, host, "/new place/yore", "--db", "/it's.db")
				for path, text := range snapshot(t, home) {
					if strings.Contains(text, "/old/") {
						t.Errorf("%s still names the old binary:\n%s", path, text)
					}
				}
				if remove(t, host); !maps.Equal(snapshot(t, home), before) {
					t.Errorf("got %q\nwant %q", snapshot(t, home), before)
				}
			})
		}
	}
}

func TestRefusalChangesNothing(t *testing.T) {
	for _, c := range []struct{ host, path, text string }{
		{"claude-code", ".claude.json", `{"mcpServers": `},
		{"claude-code", ".claude/settings.json", "{} // JSON has no comments"},
		{"claude-code", ".claude/settings.json", `{"hooks": []}`},
		{"claude-code", ".claude/skills/yore/SKILL.md", "the user's own"},
		{"codex", ".codex/config.toml", "model = "},
		{"codex", ".codex/config.toml", `mcp_servers = { yore = { command = "x" } }`},
		{"codex", ".codex/config.toml", `mcp_servers = { other = { command = "x" } }`},
		{"openclaw", ".openclaw/openclaw.json", "{plugins: 3}"},
	} {
		newHome(t, map[string]string{c.path: c.text})
		_, err := must(Find(c.host)).Install([]string{"/bin/yore"})
		if err == nil || !strings.Contains(err.Error(), filepath.FromSlash(c.path)) {
			t.Errorf("%s with %q: got %v", c.path, c.text, err)
		}
	}
}

func TestLaterSettingsSurvive(t *testing.T) {
	const mine, later = "model = 'm'\n", "\n# trusted\n[projects.a]\ntrust_level = 'trusted'\n"
	path := filepath.Join(newHome(t, map[string]string{".codex/config.toml": mine}), ".codex", "config.toml")
	install(t, "codex", "/a/yore")
	check(t, writeFile(path, string(must(os.ReadFile(path)))+"[mcp_servers.yore.env]\nA = 'b'\n"+later))
	if install(t, "codex", "/b/yore"); !strings.Contains(string(must(os.ReadFile(path))), `A = "b"`) {
		t.Error("a second setup lost the server's environment")
	}
	if remove(t, "codex"); string(must(os.ReadFile(path))) != mine+later {
		t.Errorf("got %q", must(os.ReadFile(path)))
	}
}

func TestFailureTakesBackEarlierChanges(t *testing.T) {
	home := newHome(t, map[string]string{".claude/settings.json": "{}"})
	plan := must(must(Find("claude-code")).Install([]string{"/bin/yore"}))
	check(t, writeFile(filepath.Join(home, ".claude.json"), `{"written": "meanwhile"}`))
	before := snapshot(t, home)
	if err := plan.Apply(); err == nil || !maps.Equal(snapshot(t, home), before) {
		t.Errorf("got %v and %q", err, snapshot(t, home))
	}
}

func TestVariablesMoveTheFolders(t *testing.T) {
	for _, h := range hosts() {
		if h.variable == "" {
			continue
		}
		home, moved := newHome(t, nil), t.TempDir()
		t.Setenv(h.variable, moved)
		if install(t, h.Name, "/bin/yore"); len(snapshot(t, home)) > 1 || len(snapshot(t, moved)) == 1 {
			t.Errorf("%s: %s was not honoured", h.Name, h.variable)
		}
	}
}

func TestLinksModesAndQuoting(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs POSIX links, modes and shell")
	}
	home := newHome(t, map[string]string{"dotfiles/claude.json": "{}"})
	link, target := filepath.Join(home, ".claude.json"), filepath.Join(home, "dotfiles", "claude.json")
	check(t, os.Symlink("dotfiles/claude.json", link))
	check(t, os.Chmod(target, 0o640))
	install(t, "claude-code", "/bin/yore")
	all := snapshot(t, home)
	if all[link][0] != 'L' || !strings.HasPrefix(all[target], "-rw-r-----") || !strings.Contains(all[target], name) {
		t.Errorf("the link is %q, and its target %q", all[link], all[target])
	}
	const word = "/it's a $HOME `x` \"y\"; é"
	if got := must(exec.Command("sh", "-c", ShellLine("printf", "%s", word)).Output()); string(got) != word {
		t.Errorf("the shell read %q", got)
	}
}

func TestMemoryOutlivesItsTranscripts(t *testing.T) {
	project := filepath.Join(newHome(t, map[string]string{"my_app.v2/file": ""}), "my_app.v2")
	host := must(Find("claude-code"))
	check(t, writeFile(filepath.Join(host.dir, "projects", claudeName(project), "memory", "note.md"), "A note."))
	if got := host.History(); runtime.GOOS != "windows" && (len(got) != 1 || got[0].Dir != project) {
		t.Errorf("got %v, want %s", got, project)
	}
}

func TestHistoryKnowsItsProject(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the folders' names are those of POSIX paths")
	}
	home := newHome(t, map[string]string{"shop/file": ""})
	shop := filepath.Join(home, "shop")
	for path, text := range map[string]string{
		".cursor/projects/" + claudeName(shop)[1:] + "/agent-transcripts/1.jsonl": "",
		".gemini/tmp/shop/chats/session-1.jsonl":                                  "",
		".gemini/tmp/shop/.project_root":                                          shop,
	} {
		check(t, writeFile(filepath.Join(home, path), text))
	}
	for _, host := range []string{"cursor", "gemini"} {
		if got := must(Find(host)).History(); len(got) != 1 || got[0].Dir != shop {
			t.Errorf("%s: got %v, want %s", host, got, shop)
		}
	}
}
