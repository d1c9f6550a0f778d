package graph

import (
	"context"
	"maps"
	"slices"
)

// A scan is a long read. It lets go of the store between batches, and yet sees one state, because it keeps to the
// knowledge time at which it began.
type scan struct {
	graph *Graph
	view  View
	head  *Head
	seen  births
}

var errReplaced = kindError{ErrBusy, "the store was rebuilt or purged meanwhile: run the command again"}

func (sc *scan) read(ctx context.Context, read func(*Slice) error) error {
	return sc.graph.view(ctx, func(r Reader) error {
		head, err := r.Head()
		if err != nil {
			return err
		}
		if sc.head == nil {
			sc.head, sc.seen = &head, births{}
		} else if head.Known != sc.head.Known {
			sc.view.KnownAt = min(sc.view.KnownAt, sc.head.Known)
		}
		// Only in a shared store does a rewrite leave the other scopes, and the numbers of the log, as they were.
		if head.Generation != sc.head.Generation {
			if !sc.graph.IsShared() {
				return errReplaced
			} else if err := sc.seen.check(r, slices.Collect(maps.Keys(sc.seen))); err != nil {
				return err
			}
		}
		if err := sc.seen.watch(r, sc.view.Scopes); err != nil {
			return err
		}
		s, err := newSlice(r, newLogCache(r), sc.view)
		if err != nil {
			return err
		}
		return read(s)
	})
}

// births holds [ScopeRow.Born] of the scopes that were seen in use.
type births map[Scope]int

// watch notes those of some scopes that are new to b.
func (b births) watch(r Reader, scopes []Scope) error {
	return b.check(r, slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(scopes))), func(scope Scope) bool {
		_, seen := b[scope]
		return seen
	}))
}

// check fails if one of some scopes was rewritten since it was last checked.
func (b births) check(r Reader, scopes []Scope) error {
	for _, scope := range scopes {
		row, err := r.Scope(scope)
		if err != nil {
			return err
		}
		if born, seen := b[scope]; seen && (!row.Used || row.Born != born) {
			return errReplaced
		} else if row.Used {
			b[scope] = row.Born
		}
	}
	return nil
}
