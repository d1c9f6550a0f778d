package extract

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/graph"
)

// WithRules returns a model whose readings also hold what rules find. A model's reading replaces the rules' own, so
// without this, turning on a small model would lose facts.
func WithRules(model Model, rules Extractor) Model { return withRules{model, rules} }

type withRules struct {
	Model
	rules Extractor
}

// addRules adds to the model's readings of some exchanges what the rules find in each.
func (x withRules) addRules(
	ctx context.Context, readings []graph.Reading, exchanges []graph.Episode, before []graph.Turn,
) error {
	for i, e := range exchanges {
		byRules, err := Read(ctx, x.rules, Input{Episode: e, Before: before})
		if err != nil {
			return err
		}
		r := &readings[i]
		r.Claims, r.Doubts = merge(e, byRules.Claims, r.Claims), byRules.Doubts
		if r.Summary == (graph.Summary{}) {
			r.Summary = byRules.Summary
		}
		before = e.Turns
	}
	return nil
}

// A placedClaim is a claim with the whole sentences that its quote touches.
type placedClaim struct {
	graph.Claim
	place
}

// merge joins the checked claims of the rules and of a model in the order of the text. Where both speak of one object
// in one sentence, the grammar's triple stands, with the model's statement. A sentence that the rules only copied
// gives way to the model's account of it.
func merge(e graph.Episode, byRules, byModel []graph.Claim) []graph.Claim {
	quotes := newQuoteFinder(e)
	all, rest := quotes.placeAll(byRules), quotes.placeAll(byModel)
	all = slices.DeleteFunc(all, func(copied placedClaim) bool {
		return copied.Statement != "" && slices.ContainsFunc(rest, func(c placedClaim) bool { return c.overlaps(copied.place) })
	})
	for i := range all {
		triple := &all[i]
		same := func(c placedClaim) bool { return c.overlaps(triple.place) && sameName(c.Object, triple.Object) }
		if at := slices.IndexFunc(rest, same); at >= 0 && !triple.Ended {
			triple.Statement, triple.Kind, triple.Importance = rest[at].Statement, rest[at].Kind, rest[at].Importance
			rest = slices.Delete(rest, at, at+1)
		}
	}
	all = append(all, rest...)
	slices.SortStableFunc(all, func(a, b placedClaim) int {
		return cmp.Or(a.part.index-b.part.index, a.start-b.start)
	})
	var claims []graph.Claim
	for _, p := range all {
		claims = append(claims, p.Claim)
	}
	return claims
}

func (f *quoteFinder) placeAll(claims []graph.Claim) []placedClaim {
	var placed []placedClaim
	for _, c := range claims {
		if at, ok := f.find(c.Quote, c.Turn); ok {
			placed = append(placed, placedClaim{c, at.widen()})
		}
	}
	return placed
}

func sameName(a, b string) bool { return groundsOf(a).hasName(b) || groundsOf(b).hasName(a) }
