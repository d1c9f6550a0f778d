package graph

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/yore/yore/internal/spill"
)

// order places a fact by subject, predicate and start. It is total, and does not depend on when facts arrived.
func (f *Fact) order() string {
	return spill.Key(strings.ToLower(f.Subject), f.Predicate,
		spill.Int(-int64(f.Scope.Narrowness())), spill.Int(int64(f.Valid.From)), f.Object, f.ID)
}

// SortFacts returns facts by subject, predicate and start.
func SortFacts(facts []Fact) []Fact {
	orders, places := make([]string, len(facts)), make([]int, len(facts))
	for i := range facts {
		orders[i], places[i] = facts[i].order(), i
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
func (g *Graph) SortedFacts(ctx context.Context, view View, filter Filter) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		sc := &scan{graph: g, view: view}
		var places spill.Sorter
		defer places.Close()
		for f, err := range sc.facts(ctx, filter, asTheyAre) {
			if err == nil {
				err = places.Add(f.order(), spill.Pack(string(f.Ref.Scope), spill.Int(int64(f.Ref.Num))))
			}
			if err != nil {
				yield(Fact{}, err)
				return
			}
		}
		var failure error
		batches := func(yield func([]Ref) bool) {
			var refs []Ref
			for row, err := range places.Sorted(ctx) {
				if failure = err; err != nil {
					return
				}
				fields := spill.Unpack(row.Value)
				if refs = append(refs, Ref{Scope(fields[0]), uint32(spill.ParseInt(fields[1]))}); len(refs) == scanBatch {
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
		for f, err := range sc.load(ctx, batches, Step{Task: Listing, Total: places.Len()}, cited) {
			if !yield(f, err) {
				return
			}
		}
		if failure != nil {
			yield(Fact{}, failure)
		}
	}
}
