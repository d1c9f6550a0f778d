package graph

import "context"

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

// A DistantReader is one for which every call costs a round trip.
type DistantReader interface {
	// Overlap runs read for 0 to n-1, by turns, and sends what they ask of the store together. One runs at a time, and
	// gives way only inside a call of the store.
	Overlap(n int, read func(int) error) error
}

// Overlap calls read for 0 to n-1. The reads must not depend on each other, since a [DistantReader] interleaves them.
func Overlap(r Reader, n int, read func(int) error) error {
	if distant, ok := r.(DistantReader); ok && n > 1 {
		return distant.Overlap(n, read)
	}
	for i := range n {
		if err := read(i); err != nil {
			return err
		}
	}
	return nil
}

// A UseKeeper is a [Reader] that knows what its holder has opened.
type UseKeeper interface {
	// Uses returns nil if it has no holder. A failure shows in the next read.
	Uses() Uses
}
