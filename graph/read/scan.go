package read

import (
	"context"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// A scan is a long read. It lets go of the store between batches, and yet sees one state, because it keeps to the
// knowledge time at which it began.
type scan struct {
	graph *Graph
	view  graph.View
	head  *graph.Head
	seen  Births
}

// ErrReplaced ends a long read of a store that was rewritten meanwhile.
var ErrReplaced = graph.Errorf(graph.ErrBusy, "the store was rebuilt or purged meanwhile: run the command again")

func (sc *scan) read(ctx context.Context, read func(*Snapshot) error) error {
	if sc.head != nil {
		return sc.graph.viewScopes(ctx, sc.view.Scopes, func(r graph.Reader) error { return sc.goOn(r, read) })
	}
	return sc.graph.viewLog(ctx, sc.view.Scopes, func(r graph.Reader, head graph.Head) error {
		sc.head, sc.seen = &head, Births{}
		return sc.goOn(r, read)
	})
}

func (sc *scan) goOn(r graph.Reader, read func(*Snapshot) error) error {
	head, err := r.Head()
	if err != nil {
		return err
	}
	if head.Known != sc.head.Known {
		sc.view.KnownAt = min(sc.view.KnownAt, sc.head.Known)
	}
	// Only in a shared store does a rewrite leave the other scopes, and the numbers of the log, as they were.
	if head.Generation != sc.head.Generation {
		if !sc.graph.IsShared() {
			return ErrReplaced
		} else if err := sc.seen.Check(r, slices.Collect(maps.Keys(sc.seen))); err != nil {
			return err
		}
	}
	if err := sc.seen.watch(r, sc.view.Scopes); err != nil {
		return err
	}
	s, err := NewSnapshot(r, derive.NewLogCache(r), sc.view)
	if err != nil {
		return err
	}
	return read(s)
}

// fork returns a scan of the same state, for another goroutine. sc has begun.
func (sc *scan) fork() *scan { return &scan{sc.graph, sc.view, sc.head, maps.Clone(sc.seen)} }

// Births holds [graph.ScopeRow.Born] of the scopes that were seen in use.
type Births map[graph.Scope]int

// watch notes those of some scopes that are new to b.
func (b Births) watch(r graph.Reader, scopes []graph.Scope) error {
	return b.Check(r, slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(scopes))), func(scope graph.Scope) bool {
		_, seen := b[scope]
		return seen
	}))
}

// Check fails if one of some scopes was rewritten since it was last checked.
func (b Births) Check(r graph.Reader, scopes []graph.Scope) error {
	for _, scope := range scopes {
		row, err := r.Scope(scope)
		if err != nil {
			return err
		}
		if born, seen := b[scope]; seen && (!row.Used || row.Born != born) {
			return ErrReplaced
		} else if row.Used {
			b[scope] = row.Born
		}
	}
	return nil
}

// Everything is the view of all that is believed in some scopes, with statuses as of now.
func Everything(scopes []graph.Scope, now temporal.Instant) graph.View {
	return graph.View{Scopes: scopes, AsOf: now, KnownAt: temporal.Forever, All: true}
}

// EachAlone returns a list for each of the distinct scopes.
func EachAlone(scopes []graph.Scope) [][]graph.Scope {
	return slices.Collect(slices.Chunk(slices.Compact(slices.Sorted(slices.Values(scopes))), 1))
}
