package read

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yore/yore/graph"
)

// A Graph reads a log and what follows from it, kept in a [graph.Store]. It is safe for concurrent use.
type Graph struct {
	// Clock tells the time. Set it before the first use.
	Clock func() time.Time
	// Uses, if set, says what was opened on this machine.
	Uses func() graph.Uses

	store   graph.Store
	rebuild func(context.Context) error
}

// New returns the graph in store. It calls rebuild when it finds rows that older rules derived.
func New(store graph.Store, rebuild func(context.Context) error) *Graph {
	return &Graph{Clock: time.Now, store: store, rebuild: rebuild}
}

// Close closes the store.
func (g *Graph) Close() error { return g.store.Close() }

// View runs read on a store whose rows follow today's rules.
func (g *Graph) View(ctx context.Context, read func(graph.Reader) error) error {
	return g.viewScopes(ctx, nil, read)
}

func (g *Graph) viewScopes(ctx context.Context, scopes []graph.Scope, read func(graph.Reader) error) error {
	return g.UnderCurrentRules(ctx, func() error {
		return graph.ViewScopes(ctx, g.store, scopes, func(r graph.Reader) error {
			if _, err := CurrentHead(r); err != nil {
				return err
			}
			return read(r)
		})
	})
}

// viewLog is [graph.ViewLog] on a store whose rows follow today's rules. It gives read the head as it was at the cut.
func (g *Graph) viewLog(ctx context.Context, scopes []graph.Scope, read func(graph.Reader, graph.Head) error) error {
	return g.UnderCurrentRules(ctx, func() error {
		return graph.ViewLog(ctx, g.store, scopes, func(r graph.Reader, cut graph.Cut) error {
			head, err := CurrentHead(r)
			if err != nil {
				return err
			}
			head.Seq, head.Known = cut.Seq, cut.Known
			return read(r, head)
		})
	})
}

// CurrentHead returns the head of a store, and an error if its rows do not follow today's rules.
func CurrentHead(r graph.Reader) (graph.Head, error) {
	head, err := r.Head()
	switch {
	case err != nil || head.Store == "" || head.Rules == graph.RulesVersion:
		return head, err
	case head.Rules > graph.RulesVersion:
		return head, fmt.Errorf("%w (rules version %d; this one has %d): upgrade yore", graph.ErrNewerStore, head.Rules, graph.RulesVersion)
	}
	return head, ErrOldRules
}

// ErrOldRules says that a rebuild is due.
var ErrOldRules = errors.New("the store was derived under older rules")

// UnderCurrentRules runs do, after a rebuild if do finds that one is due.
func (g *Graph) UnderCurrentRules(ctx context.Context, do func() error) error {
	if err := do(); !errors.Is(err, ErrOldRules) {
		return err
	}
	if err := g.rebuild(ctx); errors.Is(err, graph.ErrForbidden) { // the server sees to it, and the caller is not at fault
		return graph.Errorf(graph.ErrBusy, "the store is being rebuilt for a newer yore: try again")
	} else if err != nil {
		return fmt.Errorf("an older yore wrote the store, so it must be rebuilt before its first use: %w", err)
	}
	return do()
}

// IsShared reports whether other machines may be working on the same store.
func (g *Graph) IsShared() bool {
	_, ok := g.store.(graph.Shared)
	return ok
}
