package postgres

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/internal/testenv"
	"github.com/yore/yore/temporal"
)

// putRandomFacts fills a scope with facts among the entities 1 to n.
func putRandomFacts(w graph.Writer, count, n int) error {
	random, facts := rand.New(rand.NewPCG(1, 2)), make([]graph.FactRow, count)
	for i := range facts {
		f := &facts[i]
		f.Num, f.ID = uint32(i+1), graph.Key(random.Uint64())
		f.Subject, f.Object = graph.Key(1+random.IntN(n)), graph.Key(1+random.IntN(n))
		f.Predicate, f.Start = fmt.Sprint("p", random.IntN(12)), temporal.Instant(random.IntN(9))
		for known := range temporal.Instant(2) {
			version := graph.FactVersion{Known: temporal.Interval{From: known, Until: known + 1}}
			if version.Until = f.Start + temporal.Instant(random.IntN(9)); known == 1 && random.IntN(5) > 0 {
				version.Known.Until = temporal.Forever
			}
			f.Versions = append(f.Versions, version)
		}
	}
	return errors.Join(w.PutScope(shop, graph.ScopeRow{}), w.PutFacts(shop, facts))
}

func TestEdgesAreThoseOfAFile(t *testing.T) {
	stores := []graph.Store{bolt.New(filepath.Join(t.TempDir(), "db")), New(testenv.Postgres(t))}
	var answers [2][][]graph.Edge
	for i, s := range stores {
		succeed(t, s.Update(t.Context(), func(w graph.Writer) error { return putRandomFacts(w, 400, 5) }))
		succeed(t, s.View(t.Context(), func(r graph.Reader) error {
			for n, random := 0, rand.New(rand.NewPCG(3, 4)); n < 300; n++ {
				view := graph.View{
					AsOf: temporal.Instant(random.IntN(12)), All: random.IntN(2) == 0,
					KnownAt: []temporal.Instant{0, 1, 2, temporal.Forever}[random.IntN(4)],
				}
				edges, err := r.Edges(shop, view, graph.EdgeQuery{
					Entities: []graph.Key{3, 9, 1, 3}, PerPredicate: random.IntN(4), PerEntity: random.IntN(4) * random.IntN(9),
					Direction: graph.Direction(random.IntN(3)), Predicate: []string{"", "", "p1"}[random.IntN(3)],
					Other: graph.Key(random.IntN(2) * random.IntN(5)),
				})
				succeed(t, err)
				answers[i] = append(answers[i], edges)
			}
			return nil
		}), s.Close())
	}
	if diff := cmp.Diff(answers[0], answers[1], cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-file +database:\n%.2000s", diff)
	}
}

// A hop must read few rows of a hub, although no statistics say that it is one.
func TestAHopReadsLittleOfAHub(t *testing.T) {
	s := storeAt(t, testenv.Postgres(t))
	hop := func(w graph.Writer) error {
		rowsRead := func() (n int) {
			succeed(t, w.(*tx).query([]any{&n}, func() {}, `select sum(pg_stat_get_xact_tuples_returned(indexrelid))::bigint
				+ pg_stat_get_xact_tuples_returned('facts'::regclass) from pg_index where indrelid = 'facts'::regclass`))
			return n
		}
		ask := func() {
			for _, query := range []graph.EdgeQuery{{PerPredicate: 3}, {PerEntity: 5}} {
				query.Entities = []graph.Key{1}
				succeed(t, errorOf(w.Edges(shop, graph.Latest, query)))
			}
			succeed(t, errorOf(w.Facts(shop, []uint32{7})))
			succeed(t, errorOf(w.FindFacts(shop, []graph.FactKey{{Link: graph.Link{Subject: 1}}})))
		}
		succeed(t, putRandomFacts(w, 2, 1))
		for range 8 { // so that the plans are cached while the table is small
			ask()
		}
		succeed(t, putRandomFacts(w, 15_000, 1))
		before := rowsRead()
		if ask(); rowsRead()-before > 300 || rowsRead() == before {
			t.Errorf("it read %d rows", rowsRead()-before)
		}
		return nil
	}
	succeed(t, s.Update(t.Context(), hop))
	succeed(t, s.Scratch(t.Context(), func(d graph.Store) error { return d.Update(t.Context(), hop) }))
}
