package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

func TestOutsideAnyProject(t *testing.T) {
	a := connectTo(t, memory.Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.None}), Options{})
	a.call("remember", `{"text": "I like short answers."}`, `in user\..*Every project reads that scope`)
	for scope, text := range map[graph.Scope]string{
		"project:example.com/acme/shop": "The walrus job locks the cart.",
		"project:example.com/acme/api":  "The walrus port is 81.",
		"project:example.com/zeta/api":  "Nothing of note.",
	} {
		a.store(graph.Episode{Scope: scope, Text: text})
	}
	const listed = "example.com/acme/api, example.com/acme/shop, example.com/zeta/api"
	a.call("recall", `{"query": "walrus", "project": null}`, `(?s)^Nothing remembered.*call again with project.*`+listed)
	id := a.call("recall", `{"query": "walrus", "project": "Shop"}`, `(?s)\[([^\]]+)\].*locks the cart`)
	if text, _ := a.try("recall", `{"query": "walrus", "project": "shop"}`); strings.Contains(text, "api") || strings.Contains(text, "port") {
		t.Errorf("another project shows in %s", text)
	}
	a.call("expand", `{"id": "`+id+`", "project": "example.com/acme/shop"}`, "locks the cart")
	a.call("recall", `{"query": "short answers", "project": "shop"}`, "I like")
	a.call("remember", `{"text": "Carts expire daily.", "project": "shop"}`, "in project:example.com/acme/shop")
	a.call("remember", `{"text": "I live in Graz.", "personal": true}`, "in user")
	a.call("remember", `{"text": "Beans go in in May.", "project": "project:garden"}`, "in project:garden")
	for _, c := range []struct{ tool, args, want string }{
		{"remember", `{"text": "The narwhal is slow."}`, listed},
		{"remember", `{"text": "The narwhal is slow.", "project": "shpo"}`, listed},
		{"remember", `{"text": "The narwhal is slow.", "project": "api"}`, "several meanings"},
		{"recall", `{"query": "walrus", "project": 3}`, "project?: string"},
		{"expand", `{"id": "` + id + `"}`, "call again with project"},
	} {
		if text, failed := a.try(c.tool, c.args); !failed || !strings.Contains(text, c.want) {
			t.Errorf("%s %s gave %s", c.tool, c.args, text)
		}
	}
	a.call("recall", `{"query": "narwhal"}`, "^Nothing remembered")
}

func TestInAFolderOutsideGit(t *testing.T) {
	m, err := memory.Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.None}).InSession(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	a := connectTo(t, m, Options{})
	a.store(graph.Episode{Scope: "project:shop", Text: "The walrus job locks the cart."})
	a.call("recall", `{"query": "walrus"}`, `(?s)^Nothing remembered.*The projects are: shop`)
	a.call("recall", `{"query": "walrus", "project": "shop"}`, "locks the cart")
	a.call("remember", `{"text": "The draft is due."}`, "in project:folder-")
}

func TestInsideAProjectNoOtherCanBeNamed(t *testing.T) {
	a := connect(t, ops.None, Options{})
	a.store(graph.Episode{Scope: "project:api", Text: "The walrus port is 81."})
	if text, failed := a.try("recall", `{"query": "walrus", "project": "api"}`); !failed || strings.Contains(text, "81") {
		t.Errorf("got %s", text)
	}
}

func TestAnAgentHearsOfANameThatWaitsToBeAllowed(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, ".git"), 0o700))
	check(t, os.WriteFile(filepath.Join(dir, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, ".yore.toml"), []byte(`project = "acme/shop"`), 0o600))
	m, err := memory.Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.None}).In(t.Context(), dir)
	check(t, err)
	a := connectTo(t, m, Options{})
	a.call("recall", `{"query": "walrus"}`, `^Nothing remembered.*until the user allows it`)
	a.store(graph.Episode{Scope: graph.User, Text: "I have a walrus."})
	a.call("recall", `{"query": "walrus"}`, `(?s)I have a walrus.*until the user allows it`)
}
