package query

import (
	"context"
	"fmt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// MaxEdges is how many edges [Neighbors] and [Path] read before they give up.
const MaxEdges = 250_000

// Neighbors returns the facts within depth steps of an entity, along edges in either direction, nearest first.
func Neighbors(ctx context.Context, g *read.Graph, view graph.View, entity string, depth int) ([]graph.Fact, error) {
	if depth < 1 {
		return nil, fmt.Errorf("%w: depth is %d; give 1 or more", graph.ErrInvalid, depth)
	}
	return readFacts(ctx, g, view, func(snapshot *read.Snapshot) ([]graph.Ref, error) {
		var refs []graph.Ref
		f := newFlood(snapshot, snapshot.Key(entity))
		for step := 0; step < depth && len(f.front) > 0; step++ {
			edges, _, err := f.scout(ctx, f.allowance(), nil)
			if err != nil {
				return nil, err
			}
			if len(edges) > f.allowance() {
				return nil, tooFar(entity)
			}
			f.advance(edges)
			for _, edge := range edges {
				refs = append(refs, edge.Fact)
			}
		}
		return distinct(refs), nil
	})
}

// readFacts returns the facts that find names, cited.
func readFacts(
	ctx context.Context, g *read.Graph, view graph.View, find func(*read.Snapshot) ([]graph.Ref, error),
) ([]graph.Fact, error) {
	facts := []graph.Fact{}
	err := g.Read(ctx, view, func(snapshot *read.Snapshot) error {
		refs, err := find(snapshot)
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

func tooFar(name string) error {
	return fmt.Errorf("the walk from %q passes %d edges; narrow its depth or scopes", name, MaxEdges)
}
