package query

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// Neighbors yields the facts within depth steps of an entity, along edges in either direction, nearest first. It takes
// a step only when its facts are wanted, and does not hold the store while it yields.
func Neighbors(
	ctx context.Context, g *read.Graph, view graph.View, entity string, depth int,
) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		if depth < 1 {
			yield(graph.Fact{}, graph.Invalidf("depth is %d; give 1 or more", depth))
			return
		}
		var r *ripple
		g.FactsFound(ctx, view, func(snapshot *read.Snapshot) ([]graph.Ref, bool, error) {
			if r == nil {
				r = newRipple(snapshot.Key(entity), depth)
			}
			return r.advance(snapshot)
		})(yield)
	}
}

const (
	entitiesAtOnce = 64      // that a ripple asks the store about in one call
	edgesAtOnce    = 1 << 15 // after which it lets go of the store
)

// A ripple is a breadth-first walk that can stop and go on.
type ripple struct {
	front, next []graph.Key // those left of this step, and those that it has reached
	facts       []graph.Ref // that this step has found
	steps       int         // that follow this one
	reached     map[graph.Key]bool
	found       map[graph.Ref]bool
}

func newRipple(origin graph.Key, depth int) *ripple {
	return &ripple{
		front: []graph.Key{origin}, steps: depth - 1,
		reached: map[graph.Key]bool{origin: true}, found: map[graph.Ref]bool{},
	}
}

// advance walks on for a while, and returns the facts of a step if it comes to its end.
func (r *ripple) advance(snapshot *read.Snapshot) (facts []graph.Ref, more bool, _ error) {
	for walked := 0; len(r.front) > 0; {
		if walked >= edgesAtOnce {
			return nil, true, nil
		}
		n := min(len(r.front), entitiesAtOnce)
		edges, err := snapshot.Edges(graph.EdgeQuery{Entities: r.front[:n]})
		if err != nil {
			return nil, false, err
		}
		edgesOf := byEntity(edges)
		for _, entity := range r.front[:n] {
			r.follow(edgesOf[entity])
		}
		r.front, walked = r.front[n:], walked+n+len(edges)
	}
	facts, r.facts = r.facts, nil
	r.front, r.next, r.steps = r.next, nil, r.steps-1
	// Nobody reads so many one by one, and in the order in which they are stored they share their pages.
	if len(facts) > read.BatchSize {
		slices.Sort(r.front)
		slices.SortFunc(facts, func(a, b graph.Ref) int { return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Num, b.Num)) })
	}
	return facts, len(r.front) > 0, nil
}

// follow notes the facts of edges that are new, and where they lead.
func (r *ripple) follow(edges []graph.Edge) {
	for _, edge := range edges {
		if !r.found[edge.Fact] {
			r.facts, r.found[edge.Fact] = append(r.facts, edge.Fact), true
		}
		if r.steps > 0 && !r.reached[edge.Other] {
			r.next, r.reached[edge.Other] = append(r.next, edge.Other), true
		}
	}
}
