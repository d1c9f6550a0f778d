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
