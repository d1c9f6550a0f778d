package query

import (
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
)

// MaxEdges is how many edges [Neighbors] and [Path] read before they give up.
const MaxEdges = 250_000

// Neighbors returns the facts within depth steps of an entity, along edges in either direction, nearest first.
func Neighbors(ctx context.Context, g *graph.Graph, view graph.View, entity string, depth int) ([]graph.Fact, error) {
	if depth < 1 {
		return nil, fmt.Errorf("%w: depth is %d; give 1 or more", graph.ErrInvalid, depth)
	}
	return readFacts(ctx, g, view, func(slice *graph.Slice) ([]graph.Ref, error) {
		var refs []graph.Ref
		f := newFlood(slice, entity)
		for step := 0; step < depth && len(f.front) > 0; step++ {
			edges, err := f.advance(ctx)
			if err != nil {
				return nil, err
			}
			for _, edge := range edges {
				refs = append(refs, edge.Fact)
			}
		}
		return distinct(refs), nil
	})
}

// Path returns a shortest chain of facts between two entities, along edges in either direction, in order. It is empty
// if there is none.
func Path(ctx context.Context, g *graph.Graph, view graph.View, from, to string) ([]graph.Fact, error) {
	return readFacts(ctx, g, view, func(slice *graph.Slice) ([]graph.Ref, error) {
		start, end := newFlood(slice, from), newFlood(slice, to)
		for near, far := start, end; len(near.front) > 0; {
			for _, entity := range near.front {
				if _, met := far.reached[entity]; met {
					path := start.wayBack(entity)
					slices.Reverse(path)
					return append(path, end.wayBack(entity)...), nil
				}
			}
			if len(far.front) < len(near.front) {
				near, far = far, near
			}
			if _, err := near.advance(ctx); err != nil {
				return nil, err
			}
		}
		return nil, nil
	})
}

// readFacts returns the facts that find names, cited.
func readFacts(
	ctx context.Context, g *graph.Graph, view graph.View, find func(*graph.Slice) ([]graph.Ref, error),
) ([]graph.Fact, error) {
	facts := []graph.Fact{}
	err := g.Read(ctx, view, func(slice *graph.Slice) error {
		refs, err := find(slice)
		if err != nil || len(refs) == 0 {
			return err
		}
		if facts, err = slice.Facts(refs); err != nil {
			return err
		}
		return slice.Cite(facts)
	})
	if err != nil {
		return nil, err
	}
	return facts, nil
}

// A flood is a breadth-first search.
type flood struct {
	slice   *graph.Slice
	name    string
	front   []graph.Key
	reached map[graph.Key]*graph.Edge // by which edge; nil for the origin
	read    int
}

func newFlood(slice *graph.Slice, name string) *flood {
	origin := slice.Key(name)
	return &flood{slice: slice, name: name, front: []graph.Key{origin}, reached: map[graph.Key]*graph.Edge{origin: nil}}
}

// advance moves the front one step on, and returns the edges of the old front.
func (f *flood) advance(ctx context.Context) ([]graph.Edge, error) {
	const batch = 64
	var edges []graph.Edge
	for entities := range slices.Chunk(f.front, batch) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		more, err := f.slice.Edges(graph.EdgeQuery{Entities: entities, PerEntity: MaxEdges + 1 - f.read})
		if err != nil {
			return nil, err
		}
		if f.read += len(more); f.read > MaxEdges {
			return nil, fmt.Errorf("the walk from %q passes %d edges; narrow its depth or scopes", f.name, MaxEdges)
		}
		edges = append(edges, more...)
	}
	f.front = nil
	for i, edge := range edges {
		if _, seen := f.reached[edge.Other]; !seen {
			f.reached[edge.Other], f.front = &edges[i], append(f.front, edge.Other)
		}
	}
	return edges, nil
}

// wayBack returns the facts that lead from an entity that was reached to the origin.
func (f *flood) wayBack(entity graph.Key) []graph.Ref {
	var refs []graph.Ref
	for edge := f.reached[entity]; edge != nil; edge = f.reached[edge.Entity] {
		refs = append(refs, edge.Fact)
	}
	return refs
}
