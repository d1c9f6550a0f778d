package cli

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/internal/testenv"
)

// A machine is one person's home and environment.
type machine struct {
	t   *testing.T
	dir string
	env []string
}

func newMachine(t *testing.T, env ...string) machine {
	home, err := os.MkdirTemp("", "yore") // not t.TempDir, which fails if a worker is just leaving
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	m := machine{t, home, []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "HOME=" + home, "USERPROFILE=" + home,
		"LocalAppData=" + home, "YORE_CONFIG=" + filepath.Join(home, "config.toml"),
		"YORE_EXTRACTOR=rules", "YORE_EMBEDDER=none", "YORE_NO_DREAM=true",
	}}
	m.file("config.toml", "")
	return m.with(env...)
}

func (m machine) with(env ...string) machine {
	m.env = slices.Concat(m.env, env)
	return m
}

func (m machine) file(name, content string) string {
	path := filepath.Join(m.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

func (m machine) command(args ...string) *exec.Cmd {
	cmd := exec.Command("yore", args...)
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

// try returns all that a command prints, and its exit status.
func (m machine) try(stdin string, args ...string) (string, int) {
	cmd := m.command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// expect runs a command that must end with status, and print something that matches a pattern.
func (m machine) expect(status int, pattern string, args ...string) string {
	m.t.Helper()
	out, got := m.try("", args...)
	if got != status || !regexp.MustCompile(pattern).MatchString(out) {
		m.t.Fatalf("yore %q: status %d, want %d and %q:\n%s", args, got, status, pattern, out)
	}
	return out
}

// anyToken is for a server of one person's, and for that person's other machines.
const anyToken = "YORE_TOKEN=made-up-for-the-tests-0123456789"

// serve starts a server, and returns its URL.
func (m machine) serve() string {
	cmd := m.command("serve", "--addr", "127.0.0.1:0", "--no-open")
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		m.t.Fatal("the server did not start: ", err)
	}
	return strings.TrimSpace(url)
}

// token returns the setting of a new token.
func (m machine) token(args ...string) string {
	out := m.expect(0, `^yore_`, append([]string{"token", "create"}, args...)...)
	return "YORE_TOKEN=" + strings.Fields(out)[0]
}

const history = `{"id": "a", "at": "2024-02-01", "text": "The billing service runs on Java 8. Priya owns billing."}
{"id": "b", "at": "2025-03-10", "text": "Yesterday we upgraded Billing to Java 21. The password is hunter2hunter2."}
{"id": "c", "at": "2024-01-01", "facts": [{"subject": "Ida", "predicate": "lives_in", "object": "Bern"}]}
{"id": "d", "at": "2024-01-01", "facts": [{"subject": "Ida", "predicate": "lives_in", "object": "Graz"}]}
{"id": "e", "at": "2024-01-01", "scope": "org", "kind": "preference", "text": "Keep commit subjects short."}
{"id": "f", "at": "2024-01-01", "facts": [{"subject": "BILLING", "predicate": "depends_on", "object": "pg"}]}
{"id": "g", "at": "2024-01-02", "facts": [{"subject": "search", "predicate": "depends_on", "object": "Elephant"}]}
not JSON
`

// Each is run as it is, and then with --json. ID stands for the last word of the line before's output.
const sameEverywhere = `facts
ingest history.jsonl
ingest NOTE
remember --at 2024-05-01 "Search uses Redis."
assert gateway runs_on Node --from 2024-03 --at 2024-03-05 --id gw
end gateway runs_on Node --at 2024-09-01
pin style "Tabs, not spaces."
pin
pin style
context --file main.go
unpin style
recall "what does Priya's service run on?" --as-of 2024-12
recall "billing upgraded" --kind passage --limit 1
facts --all
facts --known-at 2020
facts nobody
about billing
history billing
neighbors Priya --depth 2
path Priya "Java 8" --as-of 2024
diff --from 2024-06 --to 2025-06
facts billing --predicate runs_on
why ID
facts billing --predicate runs_on
show ID
show b --full
show nothing
stats
scopes
export --format dot --all
export --format mermaid --around billing
export --format markdown
export --format markdown -o pages
gizmo "g.V('Priya').out('owns').all()"
retract b
restore b
facts Priya
correct ID payments
merge pg Elephant --dry-run
merge pg Elephant
split pg
merge none nobody
predicate depends_on
predicate depends_on --single --dry-run
predicate depends_on --many
predicate leans_on --into depends_on
predicate
review
rejected
scopes move org project:shop --dry-run
scopes move org project:shop
purge a
purge a --yes
ingest history.jsonl
facts --all --scope user --scope project:shop`

// A server must print what a file does, but for the clock and the author.
func TestServerAnswersAsAFile(t *testing.T) {
	local := newMachine(t, "YORE_DB=yore.db")
	note := local.file("note.md", "# Deploys\nThe deploy tool uses Helm.\n") // its id holds its path
	want := transcribe(local, note)
	for name, connect := range map[string]func(*testing.T) machine{
		"file": func(t *testing.T) machine {
			const secret = "YORE_TOKEN=a-long-secret"
			return newMachine(t, secret, "YORE_DB="+newMachine(t, secret).serve())
		},
		"postgres": func(t *testing.T) machine {
			operator := newMachine(t, "YORE_DB="+testenv.Postgres(t))
			return newMachine(t, operator.token("someone", "--write", "*"), "YORE_DB="+operator.serve())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for i, got := range transcribe(connect(t), note) {
				if got != want[i] {
					t.Errorf("the server gives\n%s\nand a file\n%s", got, want[i])
				}
			}
		})
	}
}

func transcribe(m machine, note string) (outputs []string) {
	m.file("history.jsonl", history)
	author := "someone"
	if account, err := user.Current(); err == nil {
		author += "|" + regexp.QuoteMeta(account.Username)
	}
	word, id := regexp.MustCompile(`"[^"]*"|\S+`), ""
	varying := regexp.MustCompile(`\d\d:\d\d:\d\d\.\d+Z| \d\d:\d\d(:\d\d)?|\b(` + author + `)\b|` +
		`correction-\w+`)
	decimals := regexp.MustCompile(`(\.\d\d)\d+`) // a score fades as the clock goes on
	for line := range strings.Lines(sameEverywhere) {
		args := word.FindAllString(strings.NewReplacer("ID", id, "NOTE", `"`+note+`"`).Replace(line), -1)
		for i := range args {
			args[i] = strings.Trim(args[i], `"`)
		}
		out, status := m.try("", args...)
		if words := strings.Fields(out); len(words) > 0 {
			id = words[len(words)-1]
		}
		asJSON, _ := m.try("", append(args, "--json")...)
		all := line + out + asJSON + strings.Repeat("!", status)
		outputs = append(outputs, decimals.ReplaceAllString(varying.ReplaceAllString(all, "…"), "$1"))
	}
	return outputs
}

func TestWhatNeedsTheDatabase(t *testing.T) {
	m := newMachine(t, anyToken, "YORE_DB="+newMachine(t, anyToken).serve())
	m.expect(0, "Saved", "remember", "Priya owns billing.")
	m.expect(0, "", "export", "--format", "log", "-o", "log.jsonl")
	m.expect(0, `episode +user`, "audit", "--type", "episode")
	for _, line := range []string{
		"ingest log.jsonl", "check", "rebuild", "backup copy", "salvage copy", "extract", "token", "dream",
		"sync shared --scope user", "watch .",
	} {
		m.expect(2, "needs the database itself", strings.Fields(line)...)
	}
}

func TestTokenFile(t *testing.T) {
	const secret = "a-long-secret"
	url, other := newMachine(t, "YORE_TOKEN="+secret).serve(), newMachine(t, "YORE_TOKEN="+secret).serve()
	m := newMachine(t)
	m.expect(0, "token_file", "setup", "codex", "--dry-run", "--db", url)
	m.expect(1, "may hold a secret", "setup", "codex", "--db", "postgres://ada:pw@127.0.0.1:1/yore")
	m.file("token", secret+"\n")

	m.file("config.toml", `token_file = "token"`)
	m.expect(0, "empty", "facts", "--db", url)
	m.with("YORE_DB="+url).expect(1, "needs a token", "facts")

	m.file("config.toml", "token_file = 'token'\ndb = '"+url+"/'")
	m.expect(0, "empty", "facts")
	m.with("YORE_DB="+url).expect(0, "empty", "facts")
	m.with("YORE_DB="+other).expect(1, "needs a token", "facts")
	m.expect(1, "needs a token", "facts", "--db", other)
	m.with("YORE_TOKEN=wrong").expect(1, "unknown or revoked", "doctor")

	m.with("YORE_TOKEN="+secret).expect(0, "is set up", "setup", "codex", "--db", url)
	hooks, err := os.ReadFile(filepath.Join(m.dir, ".codex", "hooks.json"))
	if err != nil || !bytes.Contains(hooks, []byte("--db "+url)) || bytes.Contains(hooks, []byte(secret)) {
		t.Errorf("the hooks are %s, %v", hooks, err)
	}
}

func TestAServerIsForItsOwnerAlone(t *testing.T) {
	t.Parallel()
	owner := newMachine(t)
	owner = owner.with("XDG_DATA_HOME=" + owner.dir)
	url := owner.serve()
	owner.expect(0, "Saved", "remember", "--db", url, "Ana lives in Oslo.")
	newMachine(t).expect(1, "YORE_TOKEN", "facts", "--db", url)
	if info, err := os.Stat(filepath.Join(owner.dir, "yore", "server-token")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file is %v: %v", info, err)
	}
}
