package memory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
	"github.com/yore/yore/temporal"
)

// A trial is a memory in a folder of its own, whose helpers fail the test on an error.
type trial struct {
	*Memory
	t *testing.T
}

func newTrial(t *testing.T) trial {
	return trial{Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.Rules}), t}
}

func (m trial) ok(results ...any) {
	m.t.Helper()
	if err := results[len(results)-1]; err != nil {
		m.t.Fatal(err)
	}
}

func (m trial) exported(view ops.View, format string) string {
	var out strings.Builder
	m.ok(ops.Export.Copy(m.t.Context(), m, view, ops.ExportIn{Format: format}, &out))
	return out.String()
}

func residence(id string, year int, city string) graph.Episode {
	return graph.Episode{
		ID: id, At: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), Text: "Ana lives in " + city + ".",
		Facts: []graph.Claim{{Subject: "Ana", Predicate: "lives_in", Object: city}},
	}
}

func TestPurgeLeavesNothing(t *testing.T) {
	for name, selection := range map[string]write.Selection{
		"episode": {Episodes: []string{"zanzibar-trip"}},
		"entity":  {Entity: "ZANZIBAR"},
		"scope":   {Scopes: []graph.Scope{graph.User}, All: true},
	} {
		t.Run(name, func(t *testing.T) {
			m, ctx := newTrial(t), t.Context()
			m.ok(m.Remember(ctx, residence("home", 2020, "Porto"), ops.WriteOptions{}))
			m.ok(m.Remember(ctx, residence("zanzibar-trip", 2021, "Zanzibar North"), ops.WriteOptions{}))
			m.ok(m.Remember(ctx, residence("zanzibar-trip", 2021, "Zanzibar"), ops.WriteOptions{}))
			m.ok(m.store.Graph.Restore(ctx, []graph.Scope{graph.User}, "zanzibar-trip"))
			before := ops.View{KnownAt: temporal.Exactly(time.Now()), All: true}
			m.ok(purge(ctx, m, selection))

			left := m.exported(before, "json") + m.exported(before, ops.LogFormat)
			files, err := filepath.Glob(m.File() + "*")
			m.ok(err)
			for _, file := range files {
				data, err := os.ReadFile(file)
				m.ok(err)
				left += string(data)
			}
			if strings.Contains(strings.ToLower(left), "zanzib") {
				t.Error("the purged word is still in the files or the history")
			}
			if back := strings.Contains(m.exported(ops.View{}, "json"), "Porto"); back == selection.All {
				t.Errorf("the displaced fact holds: %v", back)
			}
			m.ok(m.store.Graph.Check(ctx))
			receipt, err := m.Remember(ctx, residence("again", 2023, "Zanzibar"), ops.WriteOptions{})
			if err != nil || receipt.Blocked != 1 || receipt.Episodes != 0 {
				t.Errorf("saving the same text gave %+v, %v", receipt, err)
			}
		})
	}
}

func TestCheckFindsAFlippedByte(t *testing.T) {
	m := newTrial(t)
	m.ok(m.Remember(t.Context(), residence("home", 2020, "Porto"), ops.WriteOptions{}))
	data, err := os.ReadFile(m.File())
	m.ok(err)
	m.ok(os.WriteFile(m.File(), bytes.ReplaceAll(data, []byte("Porto."), []byte("Qorto.")), 0o600))
	if _, err := m.store.Graph.Check(t.Context()); !errors.Is(err, graph.ErrCorrupt) {
		t.Errorf("got %v, want damage", err)
	}
}

func TestRebuildMendsAnAlteredRow(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	m.ok(m.Remember(ctx, residence("home", 2020, "Porto"), ops.WriteOptions{}))
	m.ok(bolt.New(m.File()).Update(ctx, func(w graph.Writer) error {
		rows, err := w.Facts(graph.User, []uint32{1})
		m.ok(err)
		rows[0].Versions[0].Object = "Lisbon"
		return w.PutFacts(graph.User, rows)
	}))
	if _, err := m.store.Graph.Check(ctx); !errors.Is(err, graph.ErrCorrupt) {
		t.Errorf("got %v, want damage", err)
	}
	m.ok(m.store.Graph.Rebuild(ctx))
	m.ok(m.store.Graph.Check(ctx))
}

// A busyStore takes a write just after a replacement was filled.
type busyStore struct {
	graph.Store
	write func()
}

func (s busyStore) Replace(
	ctx context.Context, fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error,
) error {
	return s.Store.Replace(ctx, func(fresh graph.Store) error {
		defer s.write()
		return fill(fresh)
	}, finish)
}

func TestWritesDuringARebuildSurvive(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	m.ok(m.Remember(ctx, residence("home", 2020, "Porto"), ops.WriteOptions{}))
	m.ok(write.New(busyStore{bolt.New(m.File()), func() {
		m.ok(m.Remember(ctx, residence("move", 2021, "Lisbon"), ops.WriteOptions{}))
	}}).Rebuild(ctx))
	if facts := m.exported(ops.View{}, "json"); !strings.Contains(facts, "Lisbon") {
		t.Errorf("the write is lost: %s", facts)
	}
	m.ok(m.store.Graph.Check(ctx))
}

func TestImportKeepsKnowledgeTimes(t *testing.T) {
	from, to, ctx := newTrial(t), newTrial(t), t.Context()
	for commit, size := range []int{1, 1, 4200, 300} { // one is larger than a batch of an import or a rebuild
		episodes := make([]graph.Episode, size)
		for i := range episodes {
			episodes[i] = residence(fmt.Sprint(commit, "-", i), 1900+i%97, fmt.Sprint("city-", i%5))
			episodes[i].Scope, episodes[i].Facts[0].Subject = graph.User, fmt.Sprint("person-", i%200)
		}
		from.ok(from.store.Graph.Add(ctx, episodes))
	}
	log := from.exported(ops.View{}, ops.LogFormat)
	firstLine, _, _ := strings.Cut(log, "\n")
	for _, part := range []string{firstLine, log} { // as after an interruption
		to.ok(to.Ingest(ctx, ops.WriteOptions{}, ingest.FromReader(strings.NewReader(part), "log")))
	}
	if to.exported(ops.View{}, ops.LogFormat) != log {
		t.Error("the imported log differs, or an extractor added to it")
	}
	to.ok(to.store.Graph.Check(ctx))
}

func (m trial) state() statedir.Folder { return statedir.Dir(m.statePath) }

func purge(ctx context.Context, s ops.Service, chosen write.Selection) (ops.Erasure, error) {
	in := ops.PurgeIn{Episodes: chosen.Episodes, Entity: chosen.Entity, All: chosen.All, Yes: true}
	return ops.Purge.Call(ctx, s, ops.View{Scopes: chosen.Scopes}, in)
}
