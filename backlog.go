package yore

import (
	"hash/maphash"
	"math"

	"github.com/yore/yore/graph"
)

// A backlog is a set of unread episodes. It keeps a hash of each, so that a million fit in a few megabytes.
type backlog struct {
	seed        maphash.Seed
	keys        map[uint64]struct{}
	first, last uint64 // the stretch of the log that holds them
}

func newBacklog() backlog {
	return backlog{seed: maphash.MakeSeed(), keys: map[uint64]struct{}{}, first: math.MaxUint64}
}

func (b *backlog) key(scope Scope, id string) uint64 {
	return maphash.Comparable(b.seed, [2]string{string(scope), id})
}

func (b *backlog) len() int { return len(b.keys) }

func (b *backlog) add(u graph.Unread) {
	b.keys[b.key(u.Episode.Scope, u.Episode.ID)] = struct{}{}
	b.first, b.last = min(b.first, u.Seq), max(b.last, u.Seq)
}

func (b *backlog) remove(scope Scope, id string) { delete(b.keys, b.key(scope, id)) }

func (b *backlog) has(u graph.Unread) bool {
	_, ok := b.keys[b.key(u.Episode.Scope, u.Episode.ID)]
	return ok
}
