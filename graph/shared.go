package graph

import (
	"context"

	"github.com/yore/yore/temporal"
)

// A Shared store serves many people and machines. Its readers are [ScopedLog]s, and its writers are [Counter]s.
//
// Numbers and knowledge times rise together through its log, and within a scope they follow the order of commits.
// Across scopes they need not, and a write that fails leaves its numbers unused. So the store itself sees to it that no
// record is lost, and whoever reads the log in batches keeps to a [Cut].
type Shared interface {
	Store
	// ViewScopes is View for a reader that will look at some scopes, which spares it asking for them.
	ViewScopes(ctx context.Context, scopes []Scope, read func(Reader) error) error
	// UpdateScopes is Update for a write to some scopes. It overlaps with those to other scopes.
	UpdateScopes(ctx context.Context, scopes []Scope, write func(Writer) error) error
	// Cut returns a cut of the log of some scopes that has all they were known to hold. No scopes means all.
	Cut(ctx context.Context, scopes []Scope) (Cut, error)
	// ReplaceScopes is Replace for some scopes. The others stay as they are, and in use. The head gains a Generation.
	ReplaceScopes(
		ctx context.Context, scopes []Scope, fill func(fresh Store) error, finish func(old Reader, fresh Store) error,
	) error
	// Reserve takes those of the keys that nobody holds, until release is called or the process ends.
	Reserve(ctx context.Context, keys []Key) (taken []Key, release func(), err error)
}

// ViewScopes is [Store.View] for a reader that will look at some scopes.
func ViewScopes(ctx context.Context, s Store, scopes []Scope, read func(Reader) error) error {
	if shared, ok := s.(Shared); ok {
		return shared.ViewScopes(ctx, scopes, read)
	}
	return s.View(ctx, read)
}

// UpdateScopes is [Store.Update] for a write to no other scopes than these.
func UpdateScopes(ctx context.Context, s Store, scopes []Scope, write func(Writer) error) error {
	if shared, ok := s.(Shared); ok {
		return shared.UpdateScopes(ctx, scopes, write)
	}
	return s.Update(ctx, write)
}

// A Counter is a [Writer] whose head other writers move on too.
type Counter interface {
	// Advance sets aside the next numbers for some records, as many stamps from clock on, and a knowledge time from
	// known on. It returns the head that these follow.
	Advance(records int, clock, known temporal.Instant) (Head, error)
}

// A Cut is a record up to which a log is complete: whatever it gains has a higher number and a later knowledge time.
type Cut struct {
	Seq   uint64
	Known temporal.Instant
}

// ViewLog is [Store.View] with a cut of the log of some scopes. No scopes means all.
func ViewLog(ctx context.Context, s Store, scopes []Scope, read func(Reader, Cut) error) error {
	shared, ok := s.(Shared)
	if !ok {
		return s.View(ctx, func(r Reader) error { return AtHead(r, read) })
	}
	cut, err := shared.Cut(ctx, scopes)
	if err != nil {
		return err
	}
	return shared.ViewScopes(ctx, scopes, func(r Reader) error { return read(r, cut) })
}

// AtHead calls read with the head of r as a cut, which it is while nobody else can write.
func AtHead(r Reader, read func(Reader, Cut) error) error {
	head, err := r.Head()
	if err != nil {
		return err
	}
	return read(r, Cut{head.Seq, head.Known})
}

// A ScopedLog finds the records of some scopes without reading the others'.
type ScopedLog interface {
	// LogOf is [Reader.Log] for just these scopes.
	LogOf(scopes []Scope, after uint64, limit int) ([]Record, error)
}

// A DistantReader is one for which every call costs a round trip. In a view, it asks for no passage, fact, edge or tag
// twice, so it pays to ask for them early.
type DistantReader interface {
	// Overlap runs read for 0 to n-1, by turns, and sends what they ask of the store together. One runs at a time, and
	// gives way only inside a call of the store.
	Overlap(n int, read func(int) error) error
	// FactsSince returns the first limit facts of a link's subject and predicate from its start on, by start and id.
	FactsSince(scope Scope, link Link, limit int) ([]FactRow, error)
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
