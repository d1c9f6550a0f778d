package bolt

import (
	"cmp"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

func TestASearchOfThePastFindsAllThatHadStarted(t *testing.T) {
	t.Parallel()
	const count = 3 * daysPerBlock
	on := func(year, day int) temporal.Instant {
		return temporal.At(time.Date(year, 1, day, 12, 0, 0, 0, time.UTC))
	}
	passage := func(num uint32, start temporal.Instant) graph.PassageRow {
		always := temporal.Interval{Until: temporal.Forever}
		return graph.PassageRow{Num: num, Beliefs: graph.Beliefs{{Known: always, Valid: temporal.Interval{From: start, Until: temporal.Forever}}}}
	}
	var (
		rows []graph.PassageRow
		docs []graph.Document
	)
	for num := uint32(1); num <= count; num++ {
		rows, docs = append(rows, passage(num, on(2020, int(num)))), append(docs, graph.Document{Num: num, Terms: []string{"a"}})
	}
	redated := []graph.PassageRow{
		passage(1, on(2300, 1)), passage(daysPerBlock, on(1960, 1)), passage(daysPerBlock+1, on(2020, 3)),
		passage(daysPerBlock+2, on(2020, 3)+1), passage(daysPerBlock+3, temporal.Dawn),
	}
	s := New(filepath.Join(t.TempDir(), "store"))
	for _, write := range []func(graph.Writer) error{
		func(w graph.Writer) error {
			return cmp.Or(w.PutScope(graph.User, graph.ScopeRow{Used: true}), w.PutPassages(graph.User, rows),
				w.Index(graph.User, graph.KindPassage, docs))
		},
		func(w graph.Writer) error { return w.PutPassages(graph.User, redated) },
	} {
		if err := s.Update(t.Context(), write); err != nil {
			t.Fatal(err)
		}
	}
	for asOf, want := range map[temporal.Instant][]uint32{
		on(1950, 1): {daysPerBlock + 3},
		on(1965, 1): {daysPerBlock + 3, daysPerBlock},
		on(2020, 3): {daysPerBlock + 3, daysPerBlock + 1, daysPerBlock, 3, 2},
	} {
		var got []uint32
		err := s.View(t.Context(), func(r graph.Reader) error {
			view := graph.View{AsOf: asOf, KnownAt: temporal.Forever}
			hits, err := r.Match(graph.User, view, graph.KindPassage, []graph.Term{{Text: "a", Weight: 1}}, 10)
			for _, hit := range hits {
				got = append(got, hit.Ref.Num)
			}
			return err
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("as of %s: got %v, %v, want %v", asOf.Day(), got, err, want)
		}
	}
}
