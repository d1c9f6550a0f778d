package graph

import (
	"context"
	"slices"
)

// A Shared store serves many people and machines. Its readers are [ScopedLog]s.
type Shared interface {
	Store
	// ReplaceScopes is Replace for some scopes. The others stay as they are, under the head of the fresh store.
	ReplaceScopes(
		ctx context.Context, scopes []Scope, fill func(fresh Store) error, finish func(old Reader, fresh Store) error,
	) error
	// Reserve takes those of the keys that nobody holds, until release is called or the process ends.
	Reserve(ctx context.Context, keys []Key) (taken []Key, release func(), err error)
}

// A ScopedLog finds the records of some scopes without reading the others'.
type ScopedLog interface {
	// LogOf is [Reader.Log] for just these scopes.
	LogOf(scopes []Scope, after uint64, limit int) ([]Record, error)
}

// logOf returns the next records of some scopes, or of all if there are none. Unless r is a [ScopedLog], those of other
// scopes come too.
func logOf(r Reader, scopes []Scope, after uint64, limit int) ([]Record, error) {
	if log, ok := r.(ScopedLog); ok && len(scopes) > 0 {
		return log.LogOf(scopes, after, limit)
	}
	return r.Log(after, limit)
}

// IsShared reports whether other machines may be working on the same store.
func (g *Graph) IsShared() bool {
	_, ok := g.store.(Shared)
	return ok
}

func (g *Graph) reserve(ctx context.Context, keys ...Key) (taken []Key, release func(), err error) {
	if shared, ok := g.store.(Shared); ok {
		return shared.Reserve(ctx, keys)
	}
	return keys, func() {}, nil
}

// Reserve returns those of some episodes, in the order of the log, that still await a reading and that nobody else is
// reading. Until release is called, no other process is given them.
func (g *Graph) Reserve(ctx context.Context, episodes []Unread) (own []Unread, release func(), err error) {
	keys, scopes := make([]Key, len(episodes)), make([]Scope, len(episodes))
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
	return slices.DeleteFunc(slices.Clone(episodes), func(u Unread) bool {
		return !pending[u.Seq] || !slices.Contains(taken, readingKey(u.Seq))
	}), release, nil
}

func readingKey(seq uint64) Key { return keyOf("reading", keyBytes(seq)) }

// pendingIn returns at least those of the records from first to last that await a reading.
func (g *Graph) pendingIn(ctx context.Context, scopes []Scope, first, last uint64) (map[uint64]bool, error) {
	pending := map[uint64]bool{}
	return pending, g.view(ctx, func(r Reader) error {
		for after := first - 1; after < last; {
			rows, err := r.Pending(scopes, after, int(min(last-after, scanBatch)))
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
