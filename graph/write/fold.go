package write

import (
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/vocab"
)

// Fold makes a predicate another way to write into, in one scope, for past claims too. If into is empty, the predicate
// stands for itself again.
func (g *Graph) Fold(
	ctx context.Context, scope graph.Scope, predicate, into string, preview bool,
) (graph.Correction, error) {
	return g.rule(ctx, scope, graph.TypeFold, derive.RulingBody{
		Name: predicate, Into: into,
	}, preview, func(id derive.Identity) error {
		switch {
		case into == "" && !id.IsFolded(vocab.Lookup(predicate).Name):
			return graph.NotFoundf("%.80q is not folded in %s: name the one that was folded into another", predicate, scope)
		case into == "":
			return nil
		case id.Predicate(predicate).Name == id.Predicate(into).Name:
			return graph.Invalidf("%.80q and %.80q are already one predicate in %s", predicate, into, scope)
		}
		return CheckFold(predicate, into)
	})
}

// CheckFold reports why predicate cannot be folded into another, in any scope.
func CheckFold(predicate, into string) error {
	for _, name := range []string{predicate, into} {
		if (&graph.Claim{Subject: "any", Predicate: name, Object: "any"}).Validate() != nil {
			return graph.Invalidf("%.80q is no name for a predicate", name)
		}
	}
	switch target := vocab.Lookup(into); {
	case vocab.Lookup(predicate).Known:
		return graph.Invalidf("%.80q is built in: fold a predicate of your own into it instead", predicate)
	case target.Reversed:
		return graph.Invalidf("%.80q is %s in reverse, and a fold cannot turn facts around", into, target.Name)
	case target.Alias:
		return graph.Invalidf("%.80q joins names: use yore merge for that", into)
	}
	return nil
}
