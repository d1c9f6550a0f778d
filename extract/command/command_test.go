package command

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/extract/llm"
)

// TestMain lets the test binary play the user's program.
func TestMain(m *testing.M) {
	if os.Getenv(InsideEnv) != "1" || len(os.Args) < 3 || os.Args[1] != "play" {
		os.Exit(m.Run())
	}
	switch os.Args[2] {
	case "echo":
		prompt, _ := io.ReadAll(os.Stdin)
		files, _ := os.ReadDir(".")
		fmt.Print(len(files), " files; ", os.Args[3], "; ", string(prompt))
	case "fail":
		fmt.Fprint(os.Stderr, "not signed in")
		os.Exit(3)
	case "flood":
		fmt.Print(strings.Repeat("x", 2*llm.MaxReplyBytes))
	case "hang":
		time.Sleep(time.Minute)
	}
}

func reply(t *testing.T, c Config) (string, error) {
	m, err := New(c)
	if err != nil {
		return "", err
	}
	chat, err := m.Open(t.Context())
	if err != nil {
		return "", err
	}
	return chat.Reply(t.Context(), llm.Request{Messages: []llm.Message{{Role: "user", Content: "Hello"}}})
}

func TestCommand(t *testing.T) {
	t.Setenv(InsideEnv, "")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for want, c := range map[string]Config{
		"0 files; $HOME *; Hello": {Argv: []string{self, "play", "echo", "$HOME *"}},
		"not signed in":           {Argv: []string{self, "play", "fail"}},
		"printed over":            {Argv: []string{self, "play", "flood"}},
		"YORE_MODEL_TIMEOUT":      {Argv: []string{self, "play", "hang"}, Timeout: 50 * time.Millisecond},
		"no command is set":       {},
		"relative path":           {Argv: []string{"./agent"}},
		"check model_command":     {Argv: []string{"yore-no-such-program"}},
	} {
		if got := fmt.Sprint(reply(t, c)); !strings.Contains(got, want) {
			t.Errorf("%v: got %.200q, want %q", c.Argv, got, want)
		}
	}
	t.Setenv(InsideEnv, "1")
	if _, err := reply(t, Config{Argv: []string{self, "play", "fail"}}); !strings.Contains(fmt.Sprint(err), "again") {
		t.Errorf("a nested run gave %v", err)
	}
}
