package yore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// A Predicate says how the facts of one relation behave over time.
type Predicate struct {
	Name          string   `json:"name"`
	Single        bool     `json:"single"`         // a subject has one object at a time
	InverseSingle bool     `json:"inverse_single"` // an object has one subject at a time
	Versioned     bool     `json:"versioned"`      // a new version of the object ends the old one
	ExpiresDays   float64  `json:"expires_days,omitempty"`
	Synonyms      []string `json:"synonyms"`
	Inverses      []string `json:"inverses"`
	BuiltIn       bool     `json:"built_in"`
	Declared      bool     `json:"declared"` // by the user
}

// Predicates lists by name the built-in vocabulary with the declarations of a scope, by default the memory's own.
func (m *Memory) Predicates(ctx context.Context, scope Scope) ([]Predicate, error) {
	if m.server != nil {
		return getAll[Predicate](ctx, m, "predicates", View{Scopes: []Scope{cmp.Or(scope, m.opts.Scope)}}, nil)
	}
	entries, err := m.graph.Predicates(ctx, cmp.Or(scope, m.opts.Scope), temporal.Forever)
	predicates := make([]Predicate, len(entries))
	for i, entry := range entries {
		predicates[i] = newPredicate(entry)
	}
	return predicates, err
}

// Predicate describes what a word stands for in a scope. Any word is a predicate; an unknown one has many values.
func (m *Memory) Predicate(ctx context.Context, scope Scope, word string) (Predicate, error) {
	if err := (&Claim{Subject: "any", Predicate: word, Object: "any"}).Validate(); err != nil {
		return Predicate{}, fmt.Errorf("%w: %.80q is no name for a predicate", ErrInvalid, word)
	}
	all, err := m.Predicates(ctx, scope)
	if err != nil {
		return Predicate{}, err
	}
	found := vocab.Lookup(word)
	if at := slices.IndexFunc(all, func(p Predicate) bool {
		return p.Name == found.Name || slices.Contains(p.Synonyms, found.Name)
	}); at >= 0 {
		return all[at], nil
	}
	return newPredicate(graph.Predicate{Entry: vocab.Entry{Predicate: found}}), nil
}

// Fold makes a predicate another way to write into, for past claims too. An empty into undoes that.
func (m *Memory) Fold(ctx context.Context, predicate, into string, opts RulingOptions) (Correction, error) {
	if m.server != nil {
		return m.rule(ctx, "predicates/fold", opts, args{"predicate": predicate, "into": into})
	}
	return m.graph.Fold(ctx, cmp.Or(opts.Scope, m.opts.Scope), predicate, into, opts.DryRun)
}

func newPredicate(p graph.Predicate) Predicate {
	return Predicate{
		Name: p.Name, Single: p.Single, InverseSingle: p.InverseSingle, Versioned: p.Use,
		ExpiresDays: p.TTL.Hours() / 24, BuiltIn: p.Known, Declared: p.Declared,
		Synonyms: append([]string{}, p.Synonyms...), Inverses: append([]string{}, p.Inverses...),
	}
}
