package write

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// Merge makes alias another name of into, in one scope. A preview only reports what that would change.
func (g *Graph) Merge(
	ctx context.Context, scope graph.Scope, alias, into string, preview bool,
) (graph.Correction, error) {
	if graph.Blank(alias) || graph.Blank(into) || max(len(alias), len(into)) > graph.MaxNameBytes {
		return graph.Correction{}, graph.Invalidf("cannot merge %.60q into %.60q: a name has 1 to %d bytes",
			alias, into, graph.MaxNameBytes)
	}
	return g.rule(ctx, scope, graph.TypeMerge, derive.RulingBody{
		Name: alias, Into: into,
	}, preview, func(id derive.Identity) error {
		if id.Canonical(derive.Spelling(alias)) == id.Canonical(derive.Spelling(into)) {
			return graph.Invalidf("%q and %q are already one entity in %s", alias, into, scope)
		}
		return nil
	})
}

// Split makes a name stand for itself again, whether a merge, a text or the built-in table made it an alias.
func (g *Graph) Split(ctx context.Context, scope graph.Scope, alias string, preview bool) (graph.Correction, error) {
	return g.rule(ctx, scope, graph.TypeSplit, derive.RulingBody{Name: alias}, preview, func(id derive.Identity) error {
		if id.Canonical(derive.Spelling(alias)) == derive.Spelling(alias) {
			return graph.NotFoundf("%.80q is not an alias in %s: name the one that was merged into another", alias, scope)
		}
		return nil
	})
}

// Declare says whether a predicate has one value at a time, in one scope. It applies to past claims too.
func (g *Graph) Declare(
	ctx context.Context, scope graph.Scope, predicate string, single, preview bool,
) (graph.Correction, error) {
	if err := (&graph.Claim{Subject: "any", Predicate: predicate, Object: "any"}).Validate(); err != nil {
		return graph.Correction{}, graph.Invalidf("%.80q is no name for a predicate", predicate)
	}
	return g.rule(ctx, scope, graph.TypeDeclare, derive.RulingBody{Name: predicate, Single: single}, preview,
		func(derive.Identity) error { return nil })
}

// rule appends a ruling, if check allows it.
func (g *Graph) rule(
	ctx context.Context, scope graph.Scope, kind graph.RecordType, r derive.RulingBody, preview bool, check func(derive.Identity) error,
) (graph.Correction, error) {
	e, err := derive.NewEntry(kind, scope, r)
	if err != nil {
		return graph.Correction{}, err
	}
	id, err := g.Identity(ctx, scope, temporal.Forever)
	if err == nil {
		err = check(id)
	}
	if err != nil {
		return graph.Correction{}, err
	}
	if preview { // of a scope that has no record, which must not create a store
		if stored, err := g.Scopes(ctx); err != nil || !slices.Contains(stored, scope) {
			return graph.Correction{
				Scope: scope, Difference: graph.Difference{Added: []graph.Fact{}, Retired: []graph.Fact{}},
			}, err
		}
	}
	return g.CommitCorrection(ctx, scope, preview, func(c *Commit, result *graph.Correction) error {
		result.Scope = scope
		return c.write(e)
	})
}
