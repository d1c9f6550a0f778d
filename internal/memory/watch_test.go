package memory

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/watch"
)

func TestWatchFollowsAFolder(t *testing.T) {
	m, dir := newTrial(t), t.TempDir()
	note := filepath.Join(dir, "2024-03-01.md")
	save := func(text string) error { // as editors do
		return errors.Join(os.WriteFile(note+".tmp", []byte(text), 0o600), os.Rename(note+".tmp", note))
	}
	const first = "## Stack\nThe billing service uses Redis.\n"
	m.ok(save(first + "## Team\nPriya owns billing.\n"))
	steps := []struct {
		holds string
		then  func() error
	}{
		{"Redis billing", func() error { return save(first) }},
		{"Redis", func() error { return os.Remove(note) }},
		{"", func() error { return save(first) }},
		{"Redis", nil},
	}
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	err := m.Watch(ctx, dir, watch.Options{Interval: time.Millisecond, Saved: func(ops.Receipt) {
		facts, err := ops.Facts.Call(ctx, m, ops.View{}, graph.Filter{})
		m.ok(err)
		var objects []string
		for _, f := range facts {
			objects = append(objects, f.Object)
		}
		if got := strings.Join(objects, " "); got != steps[0].holds {
			t.Errorf("with %d steps left, %q holds, want %q", len(steps), got, steps[0].holds)
		}
		if steps[0].then == nil {
			stop()
			return
		}
		m.ok(steps[0].then())
		steps = steps[1:]
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("with %d steps left: %v", len(steps), err)
	}
}

func TestPurgeTakesANoteOffTheWatchList(t *testing.T) {
	m, dir := newTrial(t), t.TempDir()
	kept := filepath.Join(dir, "kept.md")
	m.ok(os.WriteFile(filepath.Join(dir, "zanzibar.md"), []byte("Ana lives in Oslo."), 0o600))
	m.ok(os.WriteFile(kept, []byte("Bo lives in Quito."), 0o600))
	m.ok(m.Watch(t.Context(), dir, watch.Options{}))
	m.ok(purge(t.Context(), m, write.Selection{Entity: "Ana"}))
	if m.onDisk("zanzibar") {
		t.Error("the purged note's name is on disk")
	}
	m.ok(os.Remove(kept))
	if m.ok(m.Watch(t.Context(), dir, watch.Options{})); m.onDisk("zanzibar") {
		t.Error("watching again brought the name back")
	}
	if facts, err := ops.Facts.Call(t.Context(), m, ops.View{}, graph.Filter{}); err != nil || len(facts) > 0 {
		t.Errorf("the other note's deletion was missed: %v, %v", facts, err)
	}
}
