package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

// TestMCPBesideOtherUsers has the server's worker and this process use the store while the server runs.
func TestMCPBesideOtherUsers(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home, repository := t.TempDir(), t.TempDir()
	must(os.Mkdir(filepath.Join(repository, ".git"), 0o700))
	must(os.WriteFile(filepath.Join(repository, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	memory := memory.Open(filepath.Join(home, "yore.db"), ops.Options{})
	inside, err := memory.In(t.Context(), repository)
	must(err)
	scope := inside.Scope

	server := exec.Command("yore", "mcp", "--db", memory.File())
	server.Env = []string{"CLAUDE_PROJECT_DIR=" + repository, "OLLAMA_HOST=http://" + closedPort(t)}
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "LocalAppData"} {
		server.Env = append(server.Env, name+"="+home)
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	must(err)
	defer func() { must(session.Close()) }()

	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{
		Name: "remember", Arguments: map[string]string{"text": "Heron uses Litestream."},
	})
	must(err)
	if text := result.Content[0].(*sdk.TextContent).Text; scope == graph.User || !strings.Contains(text, string(scope)) {
		t.Fatalf("got %q, want it saved in the repository's scope, %s", text, scope)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		facts, err := ops.Facts.Call(t.Context(), memory, ops.View{Scopes: []graph.Scope{scope}}, graph.Filter{Entity: "Heron"})
		must(err)
		if len(facts) == 1 && !memory.Working() {
			return
		}
	}
	t.Error("no worker read the text")
}
