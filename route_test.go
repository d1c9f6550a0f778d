package yore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestIngestRoutesATranscriptByItsDirectory(t *testing.T) {
	repo, plain := t.TempDir(), t.TempDir()
	if err := os.CopyFS(repo, kioskRepository); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		dir        string
		only, want Scope
		notices    int
	}{
		{repo, "", "project:kiosk", 0},
		{filepath.Join(repo, "deleted"), "", "project:kiosk", 0},
		{repo, "org", "org", 0},
		{plain, "", User, 0},
		{filepath.Join(plain, "deleted"), "", "project:here", 1},
		{"relative", "", "project:here", 1},
	} {
		m := Open(filepath.Join(t.TempDir(), "yore.db"), Options{Scope: "project:here", Extractor: "rules"})
		chat := fmt.Sprintf(`{"cwd":%q,"messages":[{"role":"user","content":"Hello."}]}`, c.dir)
		notices := 0
		opts := WriteOptions{Scope: c.only, Observer: Observer{Notice: func(string) { notices++ }}}
		if _, err := m.Ingest(t.Context(), opts, FromReader(strings.NewReader(chat), "chat")); err != nil {
			t.Fatal(err)
		}
		got, err := m.Scopes(t.Context())
		if err != nil || !slices.Equal(got, []Scope{c.want}) || notices != c.notices {
			t.Errorf("%+v: got %v, %d notices, %v", c, got, notices, err)
		}
	}
}

func TestIngestRevisesTheLastExchangeOfAGrowingTranscript(t *testing.T) {
	dir := t.TempDir()
	m, path := Open(filepath.Join(dir, "yore.db"), Options{Extractor: "rules"}), filepath.Join(dir, "chat.jsonl")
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
		got, err := m.Ingest(t.Context(), WriteOptions{}, FromPath(path))
		if err != nil || got.Episodes != step.episodes || got.Unchanged != step.unchanged || got.Skipped != 0 {
			t.Errorf("%+v: got %+v, %v", step, got, err)
		}
	}
	if stats, err := m.Stats(t.Context(), View{}); err != nil || stats.Episodes != 2 {
		t.Errorf("got %+v, %v", stats, err)
	}
}

var kioskRepository = fstest.MapFS{".git/HEAD": {}, ".yore.toml": {Data: []byte(`project = "kiosk"`)}}
