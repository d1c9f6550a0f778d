package yore

import (
	"cmp"
	"context"
	"fmt"

	"github.com/yore/yore/graph"
)

// A Correction says what a correction was about, and which facts began or ceased to hold because of it.
type Correction = graph.Correction

// Retract records that an episode or a fact was wrong, and brings back what it displaced. It looks for the id in
// scopes, or in the default ones if there are none.
func (m *Memory) Retract(ctx context.Context, scopes []Scope, id string) (Correction, error) {
	if m.server != nil {
		return post[Correction](ctx, m, "retract", scopes, args{"id": id})
	}
	return m.graph.Retract(ctx, m.ScopesIn(View{Scopes: scopes}), id)
}

// Restore undoes [Memory.Retract].
func (m *Memory) Restore(ctx context.Context, scopes []Scope, id string) (Correction, error) {
	if m.server != nil {
		return post[Correction](ctx, m, "restore", scopes, args{"id": id})
	}
	return m.graph.Restore(ctx, m.ScopesIn(View{Scopes: scopes}), id)
}

// Correct retracts a fact and states it again with another object, for the same time.
func (m *Memory) Correct(ctx context.Context, scopes []Scope, id, object string) (Correction, error) {
	if m.server != nil {
		return m.correctRemotely(ctx, scopes, id, object)
	}
	scopes = m.ScopesIn(View{Scopes: scopes})
	found, err := m.graph.Find(ctx, scopes, id)
	if err != nil {
		return Correction{}, err
	}
	if fact := found.Fact; fact != nil {
		object = m.redaction().Object(fact.Subject, fact.Predicate, object)
	}
	c, err := m.graph.Correct(ctx, scopes, id, object)
	if err != nil {
		return Correction{}, err
	}
	c.Object = object
	return c, nil
}

// RulingOptions apply to a merge, a split or a declaration, each of which holds in one scope.
type RulingOptions struct {
	Scope  Scope // by default the narrowest that knows the name; for a declaration, the memory's own
	DryRun bool  // report the effect, and change nothing
}

// Merge makes alias another name of into. At least one of the two must be known.
func (m *Memory) Merge(ctx context.Context, alias, into string, opts RulingOptions) (Correction, error) {
	scope, err := m.scopeNaming(ctx, opts.Scope, alias, into)
	if err != nil {
		return Correction{}, err
	}
	if opts.Scope = scope; m.server != nil {
		return m.rule(ctx, "merge", opts, args{"alias": alias, "into": into})
	}
	return m.graph.Merge(ctx, scope, alias, into, opts.DryRun)
}

// Split makes an alias stand for itself again.
func (m *Memory) Split(ctx context.Context, alias string, opts RulingOptions) (Correction, error) {
	scope := opts.Scope
	if scope == "" {
		known, err := m.ScopeKnowing(ctx, nil, alias)
		if err != nil {
			return Correction{}, err
		}
		scope = cmp.Or(known, m.opts.Scope) // a built-in alias needs no facts
	}
	if opts.Scope = scope; m.server != nil {
		return m.rule(ctx, "split", opts, args{"alias": alias})
	}
	return m.graph.Split(ctx, scope, alias, opts.DryRun)
}

// Declare says whether a subject has a single value of a predicate at a time. It applies to past claims too.
func (m *Memory) Declare(ctx context.Context, predicate string, single bool, opts RulingOptions) (Correction, error) {
	if m.server != nil {
		return m.rule(ctx, "predicates/declare", opts, args{"predicate": predicate, "single": &single})
	}
	return m.graph.Declare(ctx, cmp.Or(opts.Scope, m.opts.Scope), predicate, single, opts.DryRun)
}

// ScopeKnowing returns the narrowest of some scopes, or of the default ones, in which a fact has a name. It is empty if
// there is none.
func (m *Memory) ScopeKnowing(ctx context.Context, scopes []Scope, name string) (Scope, error) {
	view := View{Scopes: scopes}
	if m.server != nil {
		found, err := get[struct{ Scope Scope }](ctx, m, "scopes/knowing", view, args{"name": name})
		return found.Scope, err
	}
	return m.graph.ScopeNaming(ctx, m.ScopesIn(view), name)
}

// scopeNaming returns the narrowest scope that knows alias, or else into. If only is set, it looks nowhere else.
func (m *Memory) scopeNaming(ctx context.Context, only Scope, alias, into string) (Scope, error) {
	scopes := m.ScopesIn(View{})
	if only != "" {
		scopes = []Scope{only}
	}
	for _, name := range []string{alias, into} {
		if scope, err := m.ScopeKnowing(ctx, scopes, name); scope != "" || err != nil {
			return scope, err
		}
	}
	return "", fmt.Errorf("%w: no fact in %v names %.80q or %.80q: check the spelling and the scope",
		ErrNotFound, scopes, alias, into)
}
