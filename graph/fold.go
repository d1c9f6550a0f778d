package graph

import (
	"context"
	"slices"

	"github.com/yore/yore/graph/vocab"
)

// Fold makes a predicate another way to write into, in one scope, for past claims too. If into is empty, the predicate
// stands for itself again.
func (g *Graph) Fold(ctx context.Context, scope Scope, predicate, into string, preview bool) (Correction, error) {
	name := vocab.Lookup(predicate).Name
	return g.rule(ctx, scope, TypeFold, ruling{Name: predicate, Into: into}, preview, func(id identity) error {
		switch {
		case into == "" && id.folded[name] == "":
			return notFoundf("%.80q is not folded in %s: name the one that was folded into another", predicate, scope)
		case into == "":
			return nil
		case id.predicate(predicate).Name == id.predicate(into).Name:
			return invalidf("%.80q and %.80q are already one predicate in %s", predicate, into, scope)
		}
		return checkFold(predicate, into)
	})
}

func checkFold(predicate, into string) error {
	for _, name := range []string{predicate, into} {
		if (&Claim{Subject: "any", Predicate: name, Object: "any"}).Validate() != nil {
			return invalidf("%.80q is no name for a predicate", name)
		}
	}
	switch target := vocab.Lookup(into); {
	case vocab.Lookup(predicate).Known:
		return invalidf("%.80q is built in: fold a predicate of your own into it instead", predicate)
	case target.Reversed:
		return invalidf("%.80q is %s in reverse, and a fold cannot turn facts around", into, target.Name)
	case target.Alias:
		return invalidf("%.80q joins names: use yore merge for that", into)
	}
	return nil
}

// followFolds returns the predicate that a canonical name was folded into. In a ring, the least stands for all.
func (id identity) followFolds(name string) string {
	var path []string
	for ; id.folded[name] != ""; name = id.folded[name] {
		if ring := slices.Index(path, name); ring >= 0 {
			return slices.Min(path[ring:])
		}
		path = append(path, name)
	}
	return name
}

// wasUnfolded reports whether the user has said that a canonical predicate stands for itself.
func (id identity) wasUnfolded(name string) bool {
	into, ruled := id.folded[name]
	return ruled && into == ""
}
