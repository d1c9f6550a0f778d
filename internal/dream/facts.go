package dream

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// maxFacts is how many of a scope's facts are summarised: the most repeated, and then the latest.
const maxFacts = 20_000

func viewOf(scope graph.Scope, now temporal.Instant) graph.View {
	return graph.View{Scopes: []graph.Scope{scope}, AsOf: now, KnownAt: temporal.Forever}
}

// currentFacts returns the facts to summarise, and the next time at which any fact begins or ends.
func currentFacts(ctx context.Context, g *write.Graph, view graph.View) (facts []graph.Fact, next temporal.Instant, _ error) {
	next = temporal.Forever
	finish := func(s *read.Snapshot, batch []graph.Fact) ([]graph.Fact, error) {
		var current, repeated []graph.Fact
		for _, f := range batch {
			next = min(next, nextChange(&f, view.AsOf))
			if view.Admits(f.Valid) && len(f.Sources) >= recurs {
				repeated = append(repeated, f)
			} else if view.Admits(f.Valid) {
				current = append(current, f)
			}
		}
		err := s.NameSources(repeated) // for observations
		return append(current, repeated...), err
	}
	for f, err := range g.ScanFacts(ctx, view.WithAll(), graph.Filter{}, finish) {
		if err != nil {
			return nil, 0, err
		}
		if facts = append(facts, f); len(facts) == maxFacts+maxFacts/2 {
			facts = weightiest(facts)
		}
	}
	return weightiest(facts), next, nil
}

func nextChange(f *graph.Fact, now temporal.Instant) temporal.Instant {
	next := temporal.Forever
	for _, span := range append([]temporal.Interval{f.Valid}, f.Disputes()...) {
		for _, t := range []temporal.Instant{span.From, span.Until} {
			if t > now {
				next = min(next, t)
			}
		}
	}
	return next
}

func weightiest(facts []graph.Fact) []graph.Fact {
	if len(facts) <= maxFacts {
		return facts
	}
	slices.SortFunc(facts, func(a, b graph.Fact) int {
		return cmp.Or(len(b.Sources)-len(a.Sources), cmp.Compare(b.Said, a.Said), cmp.Compare(a.ID, b.ID))
	})
	return slices.Delete(facts, maxFacts, len(facts))
}

// tastesOf returns the likes, dislikes and uses in view whose subject is one of some names, in the order in which they
// were recorded.
func tastesOf(ctx context.Context, g *write.Graph, view graph.View, names []string) (facts []graph.Fact, _ error) {
	err := g.Read(ctx, view, func(s *read.Snapshot) error {
		query := graph.EdgeQuery{Direction: graph.Out}
		for _, name := range names {
			query.Entities = append(query.Entities, s.Key(name))
		}
		edges, err := s.Edges(query)
		if err != nil {
			return err
		}
		var refs []graph.Ref
		for _, edge := range edges {
			if isPreference(edge.Predicate) || vocab.Lookup(edge.Predicate).Use {
				refs = append(refs, edge.Fact)
			}
		}
		slices.SortFunc(refs, func(a, b graph.Ref) int { return cmp.Compare(a.Num, b.Num) })
		facts, err = s.Facts(slices.Compact(refs))
		return err
	})
	return facts, err
}
