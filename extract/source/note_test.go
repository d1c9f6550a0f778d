package source

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"
	"time"
)

func TestNotes(t *testing.T) {
	modified := time.Date(2025, 12, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		name, content string
		want          []string // id, day, kind, paths and text
	}{
		{"a.md", "---\nmodified: 2025-03-10\nmetadata:\n  type: user\n---\nx", []string{"a.md 03-10 preference [] x"}},
		{"MEMORY.md", "# Index\n- [a](a.md) - about a", nil},
		{"MEMORY.md", "- [a](a.md) - about a\n- x", []string{"MEMORY.md 12-01  [] - x"}},
		{"AGENTS.md", "\x1b[1mx\x1b[0m", []string{"AGENTS.md 12-01 procedure [] x"}},
		{"r.mdc", "---\nglobs: *.{c,h}, b/**\n---\nx", []string{"r.mdc 12-01 procedure [*.{c,h} b/**] x"}},
		{"r.md", "---\npaths:\n  - **/*.go\n  - b\n---\nx", []string{"r.md 12-01 procedure [**/*.go b] x"}},
		{"2025-04-29.md", "## Session 04:50\n### 04:52\n<!-- session:a -->\nx\n### 05:00\ny", []string{
			"2025-04-29.md 04-29  [] ## Session 04:50\n### 04:52\nx", "2025-04-29.md#2 04-29  [] ### 05:00\ny",
		}},
		{"j.md", "# Log\nz\n## 2025-03-02\ny\n## 2025-03-01\nx", []string{
			"j.md 03-01  [] # Log\nz",
			"j.md#2025-03-01 03-01  [] ## 2025-03-01\nx", "j.md#2025-03-02 03-02  [] ## 2025-03-02\ny",
		}},
		{"j.txt", "2025-03-02\ny\n2025-03-01\nx", []string{
			"j.txt 03-01  [] 2025-03-01\nx", "j.txt#2025-03-02 03-02  [] 2025-03-02\ny",
		}},
		{"p.md", "x <private>\n# 2025-03-01\ny\n# 2025-03-02\nz", []string{"p.md 12-01  [] x [redacted]"}},
	} {
		var got []string
		for item := range ReadFS(t.Context(), fstest.MapFS{c.name: {Data: []byte(c.content), ModTime: modified}}, ".") {
			if e := item.Episode; e.ID != "" {
				got = append(got, fmt.Sprintf("%s %s %s %v %s", e.ID, e.At.Format("01-02"), e.Kind, e.Paths, e.Text))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q:\ngot  %q\nwant %q", c.content, got, c.want)
		}
	}
}

func TestMCPMemory(t *testing.T) {
	got := readAll("memory.json", `{"type":"entity","name":"gate","entityType":"app","observations":["Uses Go","Old"]}
{"type":"other"}
{"type":"relation","from":"gate","to":"ledger","relationType":"calls"}`)
	if len(got) != 2 || got[0].Episode.Text != "# gate (app)\n- gate uses Go\n- gate: Old" ||
		len(got[1].Episode.Facts) != 1 || got[1].Episode.Facts[0].Object != "ledger" {
		t.Errorf("got %+v", got)
	}
}
