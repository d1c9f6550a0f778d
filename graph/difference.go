package graph

import (
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/temporal"
)

var errPreview = errors.New("only a preview")

// correct commits what write does, and reports its effect on the facts that hold now. A preview commits nothing.
func (g *Graph) correct(ctx context.Context, preview bool, write func(*commit, *Correction) error) (Correction, error) {
	var result Correction
	_, err := g.commit(ctx, func(c *commit) (err error) {
		before := c.head.Known
		c.changed = map[Ref]bool{}
		if err := write(c, &result); err != nil {
			return err
		}
		if result.Difference, err = c.difference(result.Scope, before); err == nil && preview {
			return errPreview
		}
		return err
	})
	if err != nil && !errors.Is(err, errPreview) {
		return Correction{}, err
	}
	return result, nil
}

// difference compares the facts that c changed with what was known of them before.
func (c *commit) difference(scope Scope, before temporal.Instant) (Difference, error) {
	var refs []Ref
	for ref := range c.changed {
		refs = append(refs, ref)
	}
	slices.SortFunc(refs, func(a, b Ref) int { return int(a.Num) - int(b.Num) })
	var sides [2][]Fact
	for i, known := range []temporal.Instant{before, temporal.Forever} {
		s, err := newSlice(c.store, c.log, View{Scopes: []Scope{scope}, AsOf: c.now, KnownAt: known})
		if err == nil {
			sides[i], err = s.Facts(refs)
		}
		if err == nil {
			err = s.Cite(sides[i])
		}
		if err != nil {
			return Difference{}, err
		}
	}
	// A fact that is merely renamed, or joined with another, still rests on one of the same claims.
	return Difference{Added: unsupported(sides[1], sides[0]), Retired: unsupported(sides[0], sides[1])}, nil
}

// unsupported returns those of the facts that share neither their value nor a claim with any of the others.
func unsupported(facts, others []Fact) []Fact {
	claims, values := map[ClaimRef]bool{}, map[value]bool{}
	for i := range others {
		values[others[i].value()] = true
		for _, source := range others[i].Sources {
			claims[source.Claim] = true
		}
	}
	return slices.DeleteFunc(append([]Fact{}, facts...), func(f Fact) bool {
		return values[f.value()] || slices.ContainsFunc(f.Sources, func(s Source) bool { return claims[s.Claim] })
	})
}

// A value is what a fact says, whenever it says it.
type value struct {
	scope                    Scope
	subject, object, context Key
	predicate                string
}

func (f *Fact) value() value {
	return value{f.Scope, f.SubjectKey, f.ObjectKey, optionalKey(f.Context), f.Predicate}
}

// Diff returns what holds at to and not at from, and the reverse, with statuses as of to. A value that left and came
// back in between is in neither list.
func (g *Graph) Diff(ctx context.Context, view View, filter Filter, from, to temporal.Instant) (Difference, error) {
	var gone, come []Fact
	view.AsOf, view.All = to, true
	citeChanged := func(s *Slice, facts []Fact) ([]Fact, error) {
		facts = slices.DeleteFunc(facts, func(f Fact) bool { return f.Valid.Contains(from) == f.Valid.Contains(to) })
		return facts, s.Cite(facts)
	}
	for f, err := range g.facts(ctx, view, filter, citeChanged) {
		if err != nil {
			return Difference{}, err
		}
		if f.Valid.Contains(to) {
			come = append(come, f)
		} else {
			gone = append(gone, f)
		}
	}
	return Difference{Added: unsupported(come, gone), Retired: unsupported(gone, come)}, nil
}
