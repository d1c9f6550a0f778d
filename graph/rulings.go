package graph

import (
	"context"
	"maps"
	"slices"

	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// Merge makes alias another name of into, in one scope. A preview only reports what that would change.
func (g *Graph) Merge(ctx context.Context, scope Scope, alias, into string, preview bool) (Correction, error) {
	if blank(alias) || blank(into) || max(len(alias), len(into)) > MaxNameBytes {
		return Correction{}, invalidf("cannot merge %.60q into %.60q: a name has 1 to %d bytes",
			alias, into, MaxNameBytes)
	}
	return g.rule(ctx, scope, TypeMerge, ruling{Name: alias, Into: into}, preview, func(id identity) error {
		if id.resolve(spelling(alias)).key == id.resolve(spelling(into)).key {
			return invalidf("%q and %q are already one entity in %s", alias, into, scope)
		}
		return nil
	})
}

// Split makes a name stand for itself again, whether a merge, a text or the built-in table made it an alias.
func (g *Graph) Split(ctx context.Context, scope Scope, alias string, preview bool) (Correction, error) {
	return g.rule(ctx, scope, TypeSplit, ruling{Name: alias}, preview, func(id identity) error {
		if id.resolve(spelling(alias)).key == spelling(alias) {
			return notFoundf("%.80q is not an alias in %s: name the one that was merged into another", alias, scope)
		}
		return nil
	})
}

// Declare says whether a predicate has one value at a time, in one scope. It applies to past claims too.
func (g *Graph) Declare(ctx context.Context, scope Scope, predicate string, single, preview bool) (Correction, error) {
	if err := (&Claim{Subject: "any", Predicate: predicate, Object: "any"}).Validate(); err != nil {
		return Correction{}, invalidf("%.80q is no name for a predicate", predicate)
	}
	return g.rule(ctx, scope, TypeDeclare, ruling{Name: predicate, Single: single}, preview,
		func(identity) error { return nil })
}

// rule appends a ruling, if check allows it.
func (g *Graph) rule(
	ctx context.Context, scope Scope, kind RecordType, r ruling, preview bool, check func(identity) error,
) (Correction, error) {
	e, err := newEntry(kind, scope, r)
	if err != nil {
		return Correction{}, err
	}
	id, err := g.identity(ctx, scope, temporal.Forever)
	if err == nil {
		err = check(id)
	}
	if err != nil {
		return Correction{}, err
	}
	if preview { // of a scope that has no record, which must not create a store
		if stored, err := g.Scopes(ctx); err != nil || !slices.Contains(stored, scope) {
			return Correction{Scope: scope, Difference: Difference{Added: []Fact{}, Retired: []Fact{}}}, err
		}
	}
	return g.correct(ctx, preview, func(c *commit, result *Correction) error {
		result.Scope = scope
		return c.write(e)
	})
}

func (g *Graph) identity(ctx context.Context, scope Scope, knownAt temporal.Instant) (id identity, err error) {
	if _, err := ParseScope(string(scope)); err != nil {
		return id, err
	}
	err = g.view(ctx, func(r Reader) error {
		row, err := r.Scope(scope)
		id = newIdentity(scope, row.Rulings, View{KnownAt: knownAt})
		return err
	})
	return id, err
}

// A Predicate is an entry of the vocabulary, as one scope has it.
type Predicate struct {
	vocab.Entry
	Declared bool // by the user
}

// Predicates returns the built-in vocabulary with a scope's declarations, by name.
func (g *Graph) Predicates(ctx context.Context, scope Scope, knownAt temporal.Instant) ([]Predicate, error) {
	id, err := g.identity(ctx, scope, knownAt)
	if err != nil {
		return nil, err
	}
	byName := map[string]Predicate{}
	for _, entry := range vocab.All() {
		byName[entry.Name] = Predicate{Entry: entry}
	}
	for declared := range id.declared {
		if id.folded[declared.predicate] != "" {
			continue
		}
		p := byName[declared.predicate]
		p.Predicate, p.Declared = id.predicate(declared.predicate), true
		byName[declared.predicate] = p
	}
	for _, name := range slices.Sorted(maps.Keys(id.folded)) {
		if into := id.predicate(name); into.Name != name {
			p := byName[into.Name]
			p.Predicate, p.Synonyms = into, append(slices.Clip(p.Synonyms), name)
			byName[into.Name] = p
		}
	}
	var all []Predicate
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, byName[name])
	}
	return all, nil
}

// ScopeNaming returns the narrowest of the scopes in which name has facts or is an alias, or "".
func (g *Graph) ScopeNaming(ctx context.Context, scopes []Scope, name string) (found Scope, err error) {
	err = g.Read(ctx, everything(scopes, 0), func(s *Slice) error {
		for _, scope := range s.scopes {
			key := spelling(name)
			tagged, err := s.store.Tagged(scope.Scope, []Key{key})
			if _, aliased := scope.aliases[key]; err != nil || aliased || len(tagged[0]) > 0 {
				found = scope.Scope
				return err
			}
		}
		return nil
	})
	return found, err
}
