package graph

import (
	"context"
	"errors"
	"slices"
)

var errOldRules = errors.New("the store was derived under older rules")

// underCurrentRules runs do, after a rebuild if do finds that one is due.
func (g *Graph) underCurrentRules(ctx context.Context, do func() error) error {
	if err := do(); !errors.Is(err, errOldRules) {
		return err
	}
	if err := g.Rebuild(ctx); errors.Is(err, ErrForbidden) { // the server sees to it, and the caller is not at fault
		return kindError{ErrBusy, "the store is being rebuilt for a newer yore: try again"}
	} else if err != nil {
		return err
	}
	return do()
}

// Rebuild derives everything from the log again, with the same knowledge times and no model. The store stays in use
// meanwhile, and an interrupted rebuild leaves it as it was.
func (g *Graph) Rebuild(ctx context.Context) error {
	return g.rewrite(ctx, nil, keepAll, func(*commit) error { return nil })
}

func keepAll(e *entry) (*entry, error) { return e, nil }

// rewrite replaces the store with a replay of its log, in which keep may change an entry of the given scopes, or drop
// it by returning nil. No scopes means all. The last commit before the new store takes over is last.
func (g *Graph) rewrite(
	ctx context.Context, scopes []Scope, keep func(*entry) (*entry, error), last func(*commit) error,
) error {
	r := replay{keep: keep}
	fill := func(fresh Store) error {
		if err := r.run(ctx, func(read func(Reader) error) error { return g.store.View(ctx, read) }, fresh); err != nil {
			return err
		}
		return carryVectors(ctx, g.store, fresh)
	}
	finish := func(old Reader, fresh Store) error {
		if err := r.run(ctx, func(read func(Reader) error) error { return read(old) }, fresh); err != nil {
			return err
		}
		_, err := (&Graph{Author: g.Author, Clock: g.Clock, store: fresh}).commit(ctx, last)
		return err
	}
	if shared, ok := g.store.(Shared); ok && len(scopes) > 0 {
		r.only, r.seen = slices.Compact(slices.Sorted(slices.Values(scopes))), births{}
		return shared.ReplaceScopes(ctx, r.only, fill, finish)
	}
	return g.store.Replace(ctx, fill, finish)
}
