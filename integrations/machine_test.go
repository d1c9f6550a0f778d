package integrations_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/internal/testenv"
)

const patience = 4 * time.Minute

// A machine is a temporary home with yore and the real hosts on PATH, a repository to work in, and no credentials.
type machine struct {
	home, repo, path string
	model            *model
	turns            int
}

// homeWithYore makes a temporary home, and builds yore into its folder bin.
func homeWithYore(t *testing.T) (home, bin string) {
	t.Helper()
	home, err := os.MkdirTemp("", "yore-home")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) }) // not t.TempDir, which fails if a child is still writing
	bin = filepath.Join(home, "bin")
	if out, err := exec.Command("go", "build", "-o", bin+"/", "../cmd/yore").CombinedOutput(); err != nil {
		t.Fatalf("building yore: %v\n%s", err, out)
	}
	return home, bin
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	hosts := testenv.Hosts(t)
	home, bin := homeWithYore(t)
	m := &machine{
		home:  home,
		repo:  filepath.Join(home, "kiosk"),
		path:  strings.Join([]string{bin, hosts, os.Getenv("PATH")}, string(os.PathListSeparator)),
		model: startModel(t),
	}
	m.write(t, "kiosk/README.md", "A made-up project.\n")
	m.run(t, "git", "init", "-q")
	for _, h := range allHosts {
		for name, text := range h.files {
			m.write(t, name, strings.ReplaceAll(text, "$MODEL", m.model.url))
		}
	}
	return m
}

func (m *machine) environ() []string {
	return []string{
		"HOME=" + m.home,
		"TMPDIR=" + m.home,
		"PATH=" + m.path,
		"NO_COLOR=1",
		"HTTP_PROXY=" + m.model.url,
		"HTTPS_PROXY=" + m.model.url,
		"NO_PROXY=127.0.0.1,localhost",
		"OLLAMA_HOST=" + m.model.url,
		"ANTHROPIC_BASE_URL=" + m.model.url,
		"ANTHROPIC_API_KEY=made-up",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"GOOGLE_GEMINI_BASE_URL=" + m.model.url,
		"GEMINI_API_KEY=made-up",
		"COPILOT_PROVIDER_BASE_URL=" + m.model.url + "/v1",
		"COPILOT_MODEL=fake",
		"COPILOT_OFFLINE=true",
		"COPILOT_AUTO_UPDATE=false",
		"OPENCODE_DISABLE_AUTOUPDATE=1",
		"OPENCODE_DISABLE_MODELS_FETCH=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"OPENCLAW_NO_AUTO_UPDATE=1",
		"OPENCLAW_DISABLE_BONJOUR=1",
		"AWS_EC2_METADATA_DISABLED=true",
		"METADATA_SERVER_DETECTION=none",
		"DO_NOT_TRACK=1",
	}
}

func (m *machine) write(t *testing.T, name, text string) {
	t.Helper()
	path := filepath.Join(m.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// run returns all that a command printed, and ends the test if it fails.
func (m *machine) run(t *testing.T, command ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "env", command...) // env searches the machine's PATH, not ours
	cmd.Dir, cmd.Env, cmd.WaitDelay = m.repo, m.environ(), 10*time.Second
	start := time.Now()
	out, err := cmd.CombinedOutput()
	t.Logf("%5.1f s %q", time.Since(start).Seconds(), command)
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
	return string(out)
}

// expect runs a command, which must print want.
func (m *machine) expect(t *testing.T, want string, command ...string) {
	t.Helper()
	if out := m.run(t, command...); !strings.Contains(out, want) {
		t.Fatalf("%q did not print %q:\n%s", command, want, out)
	}
}

// await reports whether a command comes to print want, for a hook may leave its work to the background.
func (m *machine) await(t *testing.T, want string, command ...string) bool {
	t.Helper()
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(time.Second) {
		if strings.Contains(m.run(t, command...), want) {
			return true
		}
	}
	return false
}
