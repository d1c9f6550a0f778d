package markdown

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

func sequence[T any](values []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, value := range values {
			if !yield(value, nil) {
				return
			}
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	for name, want := range map[string]string{
		"snake_case R&D":  "snake_case R&D",
		"__init__":        `\_\_init\_\_`,
		"[a](b) <i> &lt;": `\[a\](b) \<i\> \&lt\;`,
		"1. one\n# two":   `1\. one \# two`,
		"- @file ==x==":   `\- \@file \=\=x\=\=`,
	} {
		if got := inline(name); got != want {
			t.Errorf("inline(%q) = %s, want %s", name, got, want)
		}
	}
	if got := fenced("a\n````\nb"); !strings.HasPrefix(got, "`````text\n") {
		t.Errorf("the text can close its fence:\n%s", got)
	}
}

func TestEveryEntityHasAFileAndTheIndexStaysSmall(t *testing.T) {
	names := []string{"C", "C++", "C#", "a.b", "a b", "../up", "NUL", "CLAUDE", "é", "É", "?", "??"}
	for i := range 250 {
		names = append(names, fmt.Sprint(strings.Repeat("語*", 200), i))
	}
	var (
		facts []graph.Fact
		notes []graph.Episode
	)
	for i, name := range names {
		key := graph.Key(i+1) << 32
		facts = append(facts, graph.Fact{
			Subject: name, SubjectKey: key, Predicate: "is", Object: name, ObjectKey: key,
			Status: graph.Current, Valid: temporal.Interval{From: temporal.Dawn, Until: temporal.Forever},
		})
		notes = append(notes, graph.Episode{At: time.Unix(int64(i%20)*86400, 0), Title: name, Text: name, Pinned: true})
	}
	dir := t.TempDir()
	site, err := New(graph.Latest, sequence(facts), sequence(notes))
	if err != nil {
		t.Fatal(err)
	}
	defer site.Close()
	if _, err := site.WriteFolder(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	files, err := os.ReadDir(filepath.Join(dir, entityFolder))
	if err != nil || len(files) != len(names) {
		t.Errorf("%d files for %d entities (%v)", len(files), len(names), err)
	}
	for _, file := range files {
		if name := file.Name(); name != strings.ToLower(name) || name == "nul.md" || name == "claude.md" {
			t.Errorf("%s is not a safe name", name)
		}
	}
	index, err := os.ReadFile(filepath.Join(dir, indexFile))
	if lines := strings.Count(string(index), "\n"); err != nil || lines >= 200 || len(index) >= 25000 {
		t.Errorf("the index has %d lines and %d bytes (%v)", lines, len(index), err)
	}
}

func TestExportRemovesTheDraftOfAKilledOne(t *testing.T) {
	dir := t.TempDir()
	stays := map[string]bool{".draft-123": false, ".draft-letter.md": true}
	for name := range stays {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("text"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	site, err := New(graph.Latest, sequence[graph.Fact](nil), sequence[graph.Episode](nil))
	if err != nil {
		t.Fatal(err)
	}
	defer site.Close()
	if _, err := site.WriteFolder(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: %v, want it to stay: %t", name, err, want)
		}
	}
}
