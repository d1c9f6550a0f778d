package query

import (
	"context"
	"iter"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// Neighbors yields the facts within depth steps of an entity, along edges in either direction, nearest first. It walks
// only as far as its facts are taken, and does not hold the store while it yields.
func Neighbors(
	ctx context.Context, g *read.Graph, view graph.View, entity string, depth int,
) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		if depth < 1 {
			yield(graph.Fact{}, graph.Invalidf("depth is %d; give 1 or more", depth))
			return
		}
		var r *ripple
		g.FactsFound(ctx, view, func(snapshot *read.Snapshot) ([]graph.Ref, error) {
			if r == nil {
				r = newRipple(snapshot.Key(entity), depth)
			}
			return r.more(snapshot)
		})(yield)
	}
}

// entitiesAtOnce is how many entities a ripple asks the store about in one call.
const entitiesAtOnce = 64

// A ripple is a breadth-first walk that can stop and go on.
type ripple struct {
	front, next []graph.Key // those left of this step, and those that it has reached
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

// more walks on until it has a batch of new facts. At the end it has none.
func (r *ripple) more(snapshot *read.Snapshot) (refs []graph.Ref, _ error) {
	for len(refs) < read.BatchSize && len(r.front) > 0 {
		n := min(len(r.front), entitiesAtOnce)
		edges, err := snapshot.Edges(graph.EdgeQuery{Entities: r.front[:n]})
		if err != nil {
			return nil, err
		}
		edgesOf := byEntity(edges)
		for _, entity := range r.front[:n] {
			refs = r.follow(refs, edgesOf[entity])
		}
		if r.front = r.front[n:]; len(r.front) == 0 {
			r.front, r.next, r.steps = r.next, nil, r.steps-1
		}
	}
	return refs, nil
}

// follow appends the facts of edges that are new, and notes where they lead.
func (r *ripple) follow(refs []graph.Ref, edges []graph.Edge) []graph.Ref {
	for _, edge := range edges {
		if !r.found[edge.Fact] {
			refs, r.found[edge.Fact] = append(refs, edge.Fact), true
		}
		if r.steps > 0 && !r.reached[edge.Other] {
			r.next, r.reached[edge.Other] = append(r.next, edge.Other), true
		}
	}
	return refs
}
