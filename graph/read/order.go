package read

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/spill"
)

// orderOf places a fact by subject, predicate and start. It is total, and does not depend on when facts arrived.
func orderOf(f *graph.Fact) string {
	return spill.Key(strings.ToLower(f.Subject), f.Predicate,
		spill.Int(-int64(f.Scope.Narrowness())), spill.Int(int64(f.Valid.From)), f.Object, f.ID)
}

// SortFacts returns facts by subject, predicate and start.
func SortFacts(facts []graph.Fact) []graph.Fact {
	orders, places := make([]string, len(facts)), make([]int, len(facts))
	for i := range facts {
		orders[i], places[i] = orderOf(&facts[i]), i
	}
	slices.SortFunc(places, func(a, b int) int { return strings.Compare(orders[a], orders[b]) })
	sorted := slices.Clone(facts)
	for i, place := range places {
		sorted[i] = facts[place]
	}
	return sorted
}

// SortedFacts is [Graph.Facts] in the order of [SortFacts], in bounded memory: it sorts where the facts are, and then
// reads them again.
func (g *Graph) SortedFacts(ctx context.Context, view graph.View, filter graph.Filter) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		sc := &scan{graph: g, view: view}
		var places spill.Sorter
		defer places.Close()
		for f, err := range sc.facts(ctx, filter, asTheyAre) {
			if err == nil {
				err = places.Add(orderOf(&f), spill.Pack(string(f.Ref.Scope), spill.Int(int64(f.Ref.Num))))
			}
			if err != nil {
				yield(graph.Fact{}, err)
				return
			}
		}
		var failure error
		batches := func(yield func([]graph.Ref) bool) {
			var refs []graph.Ref
			for row, err := range places.Sorted(ctx) {
				if failure = err; err != nil {
					return
				}
				fields := spill.Unpack(row.Value)
				if refs = append(refs, graph.Ref{
					Scope: graph.Scope(fields[0]), Num: uint32(spill.ParseInt(fields[1])),
				}); len(refs) == BatchSize {
					if !yield(refs) {
						return
					}
					refs = nil
				}
			}
			if len(refs) > 0 {
				yield(refs)
			}
		}
		for f, err := range sc.load(ctx, batches, &graph.Step{Task: graph.Listing, Total: places.Len()}, cited) {
			if !yield(f, err) {
				return
			}
		}
		if failure != nil {
			yield(graph.Fact{}, failure)
		}
	}
}
