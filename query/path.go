package query

import (
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// MaxEdges is how many edges [Path] reads from either end before it gives up.
const MaxEdges = 250_000

// firstBudget is how many edges a step may cost before the other end of the path is tried.
const firstBudget = 128

// Path returns a shortest chain of facts between two entities, along edges in either direction, in order. It is empty
// if there is none.
func Path(ctx context.Context, g *read.Graph, view graph.View, from, to string) ([]graph.Fact, error) {
	facts := []graph.Fact{}
	err := g.Read(ctx, view, func(snapshot *read.Snapshot) error {
		refs, err := shortestPath(ctx, snapshot, from, to)
		if err != nil || len(refs) == 0 {
			return err
		}
		if facts, err = snapshot.Facts(refs); err != nil {
			return err
		}
		return snapshot.Cite(facts)
	})
	if err != nil {
		return nil, err
	}
	return facts, nil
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
			return nil, fmt.Errorf("the walk from %q passes %d edges; narrow its scopes", from, MaxEdges)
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

// A flood is a breadth-first search.
type flood struct {
	snapshot *read.Snapshot
	front    []graph.Key
	reached  map[graph.Key]*graph.Edge // by which edge; nil for an origin
	read     int                       // the edges of the fronts that it has passed
}

func newFlood(snapshot *read.Snapshot, origins ...graph.Key) *flood {
	f := &flood{snapshot: snapshot, front: origins, reached: map[graph.Key]*graph.Edge{}}
	for _, origin := range origins {
		f.reached[origin] = nil
	}
	return f
}

// scout returns the edges of the front. It stops once it has more than most, or one that leads into goal.
func (f *flood) scout(ctx context.Context, most int, goal map[graph.Key]*graph.Edge) (
	edges []graph.Edge, arrival *graph.Edge, err error,
) {
	for i := 0; i < len(f.front) && len(edges) <= most; i++ {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		more, err := f.snapshot.Edges(graph.EdgeQuery{Entities: f.front[i : i+1], PerEntity: most + 1 - len(edges)})
		if err != nil {
			return nil, nil, err
		}
		for j := range more {
			if _, met := goal[more[j].Other]; met {
				return nil, &more[j], nil
			}
		}
		edges = append(edges, more...)
	}
	return edges, nil, nil
}

// advance moves the front one step on, along all of its edges.
func (f *flood) advance(edges []graph.Edge) {
	f.front, f.read = nil, f.read+len(edges)
	for i, edge := range edges {
		if _, seen := f.reached[edge.Other]; !seen {
			f.reached[edge.Other], f.front = &edges[i], append(f.front, edge.Other)
		}
	}
}

// allowance is how many more edges f may read.
func (f *flood) allowance() int { return MaxEdges - f.read }
