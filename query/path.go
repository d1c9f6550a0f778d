package query

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// firstBudget is how many edges a step may cost before the other end of the path is tried.
const firstBudget = 128

// Path returns a shortest chain of facts between two entities, along edges in either direction, in order. It is empty
// if there is none.
func Path(ctx context.Context, g *read.Graph, view graph.View, from, to string) ([]graph.Fact, error) {
	return readFacts(ctx, g, view, func(snapshot *read.Snapshot) ([]graph.Ref, error) {
		return shortestPath(ctx, snapshot, from, to)
	})
}

// shortestPath floods from both ends. The size of a front says little of its edges, since one entity may be a hub, so
// the ends try in turn to step within a budget, which grows when neither can.
func shortestPath(ctx context.Context, snapshot *read.Snapshot, from, to string) ([]graph.Ref, error) {
	start, end := floodFrom(snapshot, from), floodFrom(snapshot, to)
	if slices.ContainsFunc(start.front, func(key graph.Key) bool { return slices.Contains(end.front, key) }) {
		return nil, nil
	}
	near, far := start, end
	for budget, stalled := firstBudget, false; len(near.front) > 0 && len(far.front) > 0; near, far = far, near {
		most := min(budget, near.allowance())
		edges, arrival, err := near.scout(ctx, most, far.reached)
		switch {
		case err != nil:
			return nil, err
		case arrival != nil: // the floods had not met, so any first meeting is on a shortest path
			path := near.wayBack(arrival.Entity)
			slices.Reverse(path)
			path = append(append(path, arrival.Fact), far.wayBack(arrival.Other)...)
			if near == end {
				slices.Reverse(path)
			}
			return path, nil
		case len(edges) <= most:
			near.advance(edges)
			stalled = false
		case !stalled:
			stalled = true
		case budget >= MaxEdges:
			return nil, tooFar(from)
		default:
			budget, stalled = 4*budget, false
		}
	}
	return nil, nil
}

// floodFrom starts at a name and at what it is an alias of, by which the other flood would reach it.
func floodFrom(snapshot *read.Snapshot, name string) *flood {
	return newFlood(snapshot, distinct(append(snapshot.Entities(name), snapshot.Key(name)))...)
}

// wayBack returns the facts that lead from an entity that was reached to the origin.
func (f *flood) wayBack(entity graph.Key) []graph.Ref {
	var refs []graph.Ref
	for edge := f.reached[entity]; edge != nil; edge = f.reached[edge.Entity] {
		refs = append(refs, edge.Fact)
	}
	return refs
}
