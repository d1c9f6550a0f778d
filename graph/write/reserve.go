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

// Reserve returns those of some episodes, in the order of the log, that still await a reading and that nobody else is
// reading. Until release is called, no other process is given them.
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
		return !pending[u.Seq] || !slices.Contains(taken, readingKey(u.Seq))
	}), release, nil
}

func readingKey(seq uint64) graph.Key { return graph.KeyOf("reading", graph.KeyBytes(seq)) }

// pendingIn returns at least those of the records from first to last that await a reading.
func (g *Graph) pendingIn(ctx context.Context, scopes []graph.Scope, first, last uint64) (map[uint64]bool, error) {
	pending := map[uint64]bool{}
	return pending, g.View(ctx, func(r graph.Reader) error {
		for after := first - 1; after < last; {
			rows, err := r.Pending(scopes, after, int(min(last-after, read.BatchSize)))
			if err != nil || len(rows) == 0 {
				return err
			}
			for _, row := range rows {
				pending[row.Seq], after = true, row.Seq
			}
		}
		return nil
	})
}
