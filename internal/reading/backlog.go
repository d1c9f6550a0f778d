package reading

import (
	"hash/maphash"
	"math"

	"github.com/yore/yore/graph"
)

// A Backlog is a set of unread episodes. It keeps a hash of each, so that a million fit in a few megabytes.
type Backlog struct {
	seed        maphash.Seed
	keys        map[uint64]struct{}
	first, last uint64 // the stretch of the log that holds them
}

// NewBacklog returns an empty set.
func NewBacklog() *Backlog {
	return &Backlog{seed: maphash.MakeSeed(), keys: map[uint64]struct{}{}, first: math.MaxUint64}
}

func (b *Backlog) key(scope graph.Scope, id string) uint64 {
	return maphash.Comparable(b.seed, [2]string{string(scope), id})
}

// Len returns the size of the set.
func (b *Backlog) Len() int { return len(b.keys) }

// Add puts an episode in the set.
func (b *Backlog) Add(u graph.Unread) {
	b.keys[b.key(u.Episode.Scope, u.Episode.ID)] = struct{}{}
	b.first, b.last = min(b.first, u.Seq), max(b.last, u.Seq)
}

// Remove takes one out.
func (b *Backlog) Remove(scope graph.Scope, id string) { delete(b.keys, b.key(scope, id)) }

func (b *Backlog) has(u graph.Unread) bool {
	_, ok := b.keys[b.key(u.Episode.Scope, u.Episode.ID)]
	return ok
}
