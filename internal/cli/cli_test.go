package cli

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"yore": func() { os.Exit(Main()) }})
}

func TestScripts(t *testing.T) {
	noServer := closedPort(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "USERPROFILE", "AppData", "LocalAppData"} {
				env.Setenv(name, filepath.Join(env.WorkDir, "home"))
			}
			env.Setenv("YORE_DB", filepath.Join(env.WorkDir, "yore.db"))
			env.Setenv("YORE_EXTRACTOR", "rules")
			env.Setenv("TZ", "UTC")
			env.Setenv("OLLAMA_HOST", "http://"+noServer)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await": await, "exits": exits, "lastword": lastWord, "swap": swap,
		},
	})
}

// exits runs "exits STATUS COMMAND ARGS...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// await runs "await PATTERN COMMAND ARGS..." until the output matches, for what a background worker does.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for end := time.Now().Add(2 * time.Minute); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		if ts.Exec(args[1], args[2:]...) == nil && regexp.MustCompile(args[0]).MatchString(ts.ReadFile("stdout")) {
			return
		}
	}
	ts.Fatalf("the output never matched")
}

// lastWord runs "lastword NAME", which keeps the last word of standard output, such as a fact's id, in $NAME.
func lastWord(ts *testscript.TestScript, _ bool, args []string) {
	words := strings.Fields(ts.ReadFile("stdout"))
	if len(words) == 0 {
		ts.Fatalf("no output")
	}
	ts.Setenv(args[0], words[len(words)-1])
}

// swap runs "swap FILE OLD NEW", which replaces text in a file.
func swap(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(ts.ReadFile(args[0]), args[1], args[2])), 0o600))
}

// closedPort returns a loopback address that the test holds and nothing listens on: the near end of a connection.
func closedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}
	conn, err := dialer.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn.LocalAddr().String()
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		" two\r\n\tlines ":  "two lines",
		"\x1b[2Jgone\u009b": `\x1b[2Jgone\x9b`,
		"a\u202eb\xff":      `a\x202eb` + "\uFFFD",
	} {
		if got := clean(text); got != want {
			t.Errorf("clean(%q) = %q, want %q", text, got, want)
		}
	}
}
