package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
)

func TestIngestRoutesATranscriptByItsDirectory(t *testing.T) {
	repo, plain := t.TempDir(), t.TempDir()
	if err := os.CopyFS(repo, kioskRepository); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		dir        string
		only, want graph.Scope
		notices    int
	}{
		{repo, "", "project:kiosk", 0},
		{filepath.Join(repo, "deleted"), "", "project:kiosk", 0},
		{repo, "org", "org", 0},
		{plain, "", "project:folder-", 0},
		{filepath.Join(plain, "deleted"), "", "project:folder-", 1},
		{"relative", "", "project:relative", 0},
	} {
		m := Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Scope: "project:here", Extractor: "rules"})
		chat := fmt.Sprintf(`{"cwd":%q,"messages":[{"role":"user","content":"Hello."}]}`, c.dir)
		notices := 0
		opts := ops.WriteOptions{Scope: c.only, Observer: ops.Observer{Notice: func(string) { notices++ }}}
		if _, err := m.Ingest(t.Context(), opts, ingest.FromReader(strings.NewReader(chat), "chat")); err != nil {
			t.Fatal(err)
		}
		got, err := m.Scopes(t.Context())
		if err != nil || len(got.Scopes) != 1 || !strings.HasPrefix(string(got.Scopes[0]), string(c.want)) || notices != c.notices {
			t.Errorf("%+v: got %v, %d notices, %v", c, got, notices, err)
		}
	}
}

func TestIngestRevisesTheLastExchangeOfAGrowingTranscript(t *testing.T) {
	dir := t.TempDir()
	m, path := Open(filepath.Join(dir, "yore.db"), ops.Options{Extractor: "rules"}), filepath.Join(dir, "chat.jsonl")
	content := ""
	for _, step := range []struct {
		added               string
		episodes, unchanged int
	}{
		{`{"role":"user","content":"Port?"}` + "\n" + `{"role":"assis`, 1, 0},
		{`tant","content":"8080."}` + "\n", 1, 0},
		{`{"role":"user","content":"Port?"}` + "\n", 1, 1},
		{"", 0, 2},
	} {
		content += step.added
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := m.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromPath(path))
		if err != nil || got.Episodes != step.episodes || got.Unchanged != step.unchanged || got.Skipped != 0 {
			t.Errorf("%+v: got %+v, %v", step, got, err)
		}
	}
	if stats, err := ops.Stats.Call(t.Context(), m, ops.View{}, ops.Nothing{}); err != nil || stats.Episodes != 2 {
		t.Errorf("got %+v, %v", stats, err)
	}
}

var kioskRepository = fstest.MapFS{".git/HEAD": {}, ".yore.toml": {Data: []byte(`project = "kiosk"`)}}

func TestAnotherMachinesSessionsFollowTheirMove(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	read := func() ops.Receipt {
		const chat = `{"cwd":"D:\\code\\shop","messages":[{"role":"user","content":"Hello.","at":"2025-01-01"}]}`
		receipt, err := m.Ingest(ctx, ops.WriteOptions{}, ingest.FromReader(strings.NewReader(chat), "chat"))
		m.ok(err)
		return receipt
	}
	read()
	scopes, err := m.store.Graph.Scopes(ctx)
	m.ok(err)
	m.ok(ops.MoveScope.Call(ctx, m, ops.View{}, ops.MoveIn{From: scopes[0], To: "project:shop"}))
	if got := read(); got.Unchanged != 1 {
		t.Errorf("read again, it gave %+v", got)
	}
}

func TestToolsFollowTheirProjectToANewName(t *testing.T) {
	m, ctx, dir := newTrial(t), t.Context(), t.TempDir()
	inside, err := m.In(ctx, dir)
	m.ok(err)
	tools, err := inside.ForAgent(ctx)
	m.ok(err)
	m.ok(tools.RememberLater(ctx, ops.WriteOptions{Scope: tools.Scope}, residence("a", 2020, "Graz")))
	m.ok(os.CopyFS(dir, kioskRepository))
	m.ok(tools.RememberLater(ctx, ops.WriteOptions{Scope: tools.Scope}, residence("b", 2021, "Turku")))
	m.ok(m.Work(ctx, ops.Observer{}))
	again := trial{tools.Again(ctx), t}
	scopes, err := m.store.Graph.Scopes(ctx)
	if err != nil || !slices.Equal(scopes, []graph.Scope{again.Scope}) || again.counts().Episodes != 2 {
		t.Errorf("%v have %+v, %v", scopes, again.counts(), err)
	}
}
