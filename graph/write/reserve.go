package write

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

func (g *Graph) reserve(ctx context.Context, keys ...graph.Key) (taken []graph.Key, release func(), err error) {
	if shared, ok := g.store.(graph.Shared); ok {
		return shared.Reserve(ctx, keys)
	}
	return keys, func() {}, nil
}

// ReserveTask reports whether the caller is the only one to do the named task, until release is called.
func (g *Graph) ReserveTask(ctx context.Context, name string) (taken bool, release func(), err error) {
	keys, release, err := g.reserve(ctx, graph.KeyOf("task", name))
	return len(keys) > 0, release, err
}

// Reserve returns those of some episodes, in the order of the log, that still await the same step and that nobody else is
// working on. Until release is called, no other process is given them.
func (g *Graph) Reserve(ctx context.Context, episodes []graph.Unread) (own []graph.Unread, release func(), err error) {
	keys, scopes := make([]graph.Key, len(episodes)), make([]graph.Scope, len(episodes))
	for i, u := range episodes {
		keys[i], scopes[i] = readingKey(u.Seq), u.Episode.Scope
	}
	taken, release, err := g.reserve(ctx, keys...)
	if err != nil || len(taken) == 0 {
		return nil, release, err
	}
	// Whoever held one before may have finished it since it was listed.
	pending, err := g.pendingIn(ctx, slices.Compact(scopes), episodes[0].Seq, episodes[len(episodes)-1].Seq)
	if err != nil {
		release()
		return nil, nil, err
	}
	return slices.DeleteFunc(slices.Clone(episodes), func(u graph.Unread) bool {
		return pending[u.Seq] != u.Stage || !slices.Contains(taken, readingKey(u.Seq))
	}), release, nil
}

func readingKey(seq uint64) graph.Key { return graph.KeyOf("reading", graph.KeyBytes(seq)) }

// pendingIn returns the step that each of the records from first to last awaits, if any.
func (g *Graph) pendingIn(ctx context.Context, scopes []graph.Scope, first, last uint64) (map[uint64]graph.Stage, error) {
	pending := map[uint64]graph.Stage{}
	for after := first - 1; after < last; {
		page, err := g.Unread(ctx, scopes, after, int(min(last-after, read.BatchSize)), false)
		if err != nil || len(page) == 0 {
			return pending, err
		}
		for _, u := range page {
			pending[u.Seq], after = u.Stage, u.Seq
		}
	}
	return pending, nil
}
