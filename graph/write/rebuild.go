package write

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
)

// Rebuild derives everything from the log again, with the same knowledge times and no model. The store stays in use
// meanwhile, and an interrupted rebuild leaves it as it was.
func (g *Graph) Rebuild(ctx context.Context) error { return g.Rewrite(ctx, keepAll) }

// Rewrite is [Graph.Rebuild] with each record as change returns it. Other stores do not hear of it.
func (g *Graph) Rewrite(ctx context.Context, change func(*derive.Entry) (*derive.Entry, error)) error {
	return g.rewrite(ctx, nil, change, func(*Commit) error { return nil })
}

func keepAll(e *derive.Entry) (*derive.Entry, error) { return e, nil }

// rewrite replaces the store with a replay of its log, in which keep may change an entry of the given scopes, or drop
// it by returning nil. No scopes means all. The last commit before the new store takes over is last.
func (g *Graph) rewrite(
	ctx context.Context, scopes []graph.Scope, keep func(*derive.Entry) (*derive.Entry, error), last func(*Commit) error,
) error {
	r := &replay{keep: keep, sparse: g.IsShared()}
	fill, finish := g.replacement(ctx, r, scopes, last)
	if shared, ok := g.store.(graph.Shared); ok && len(scopes) > 0 {
		r.only, r.seen = slices.Compact(slices.Sorted(slices.Values(scopes))), read.Births{}
		return shared.ReplaceScopes(ctx, r.only, fill, finish)
	}
	return g.store.Replace(ctx, fill, finish)
}

var errUpgraded = errors.New("the store is upgraded already")

// upgrade rebuilds a store that older rules derived, unless another process was quicker.
func (g *Graph) upgrade(ctx context.Context) error {
	fill, finish := g.replacement(ctx, &replay{keep: keepAll, sparse: g.IsShared()}, nil, func(*Commit) error { return nil })
	err := g.store.Replace(ctx, func(fresh graph.Store) error {
		err := g.store.View(ctx, func(r graph.Reader) error {
			_, err := read.CurrentHead(r)
			return cmp.Or(err, errUpgraded)
		})
		if !errors.Is(err, read.ErrOldRules) {
			return err
		}
		return fill(fresh)
	}, finish)
	if errors.Is(err, errUpgraded) || errors.Is(err, read.ErrReplaced) { // a database's drafts do not take turns
		return nil
	}
	return err
}

// replacement returns the two steps of [graph.Store.Replace] for a replay.
func (g *Graph) replacement(
	ctx context.Context, r *replay, scopes []graph.Scope, last func(*Commit) error,
) (fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error) {
	fill = func(fresh graph.Store) error {
		if err := r.follow(ctx, g.store, fresh); err != nil {
			return err
		}
		return carryVectors(ctx, g.store, fresh)
	}
	return fill, func(old graph.Reader, fresh graph.Store) error {
		if err := r.run(ctx, func(use readLog) error { return graph.AtHead(old, use) }, fresh); err != nil {
			return err
		}
		next := New(fresh)
		next.Author, next.Clock = g.Author, g.Clock
		_, err := next.Commit(ctx, scopes, last)
		return err
	}
}
