package read

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// Unsupported returns those of the facts that share neither their value nor a claim with any of the others.
func Unsupported(facts, others []graph.Fact) []graph.Fact {
	claims, values := map[graph.ClaimRef]bool{}, map[value]bool{}
	for i := range others {
		values[valueOf(&others[i])] = true
		for _, source := range others[i].Sources {
			claims[source.Claim] = true
		}
	}
	return slices.DeleteFunc(append([]graph.Fact{}, facts...), func(f graph.Fact) bool {
		return values[valueOf(&f)] || slices.ContainsFunc(f.Sources, func(s graph.Source) bool {
			return claims[s.Claim]
		})
	})
}

// A value is what a fact says, whenever it says it.
type value struct {
	scope                    graph.Scope
	subject, object, context graph.Key
	predicate                string
}

func valueOf(f *graph.Fact) value {
	return value{f.Scope, f.SubjectKey, f.ObjectKey, derive.OptionalKey(f.Context), f.Predicate}
}

// Diff returns what holds at to and not at from, and the reverse, with statuses as of to. A value that left and came
// back in between is in neither list.
func (g *Graph) Diff(
	ctx context.Context, view graph.View, filter graph.Filter, from, to temporal.Instant,
) (graph.Difference, error) {
	var gone, come []graph.Fact
	view.AsOf, view.All = to, true
	citeChanged := func(s *Snapshot, facts []graph.Fact) ([]graph.Fact, error) {
		facts = slices.DeleteFunc(facts, func(f graph.Fact) bool {
			return f.Valid.Contains(from) == f.Valid.Contains(to)
		})
		return facts, s.Cite(facts)
	}
	for f, err := range g.ScanFacts(ctx, view, filter, citeChanged) {
		if err != nil {
			return graph.Difference{}, err
		}
		if f.Valid.Contains(to) {
			come = append(come, f)
		} else {
			gone = append(gone, f)
		}
	}
	return graph.Difference{Added: Unsupported(come, gone), Retired: Unsupported(gone, come)}, nil
}
