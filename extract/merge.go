package extract

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
)

// WithRules returns a model's extractor whose readings also hold what rules find. A model's reading replaces the rules'
// own, so without this, turning on a small model would lose facts.
func WithRules(model, rules Extractor) Extractor { return withRules{model, rules} }

type withRules struct {
	Extractor
	rules Extractor
}

// merge joins the checked claims of two extractors in the order of the text. Where both speak of one object in one
// sentence, the rules' account stands.
func merge(e graph.Episode, byRules, byModel []graph.Claim) []graph.Claim {
	type spot struct{ part, sentence int }
	type placed struct {
		graph.Claim
		spot
	}
	var all []placed
	quotes, objects := newQuoteFinder(e), map[spot][]string{}
	for i, c := range slices.Concat(byRules, byModel) {
		at, ok := quotes.find(c.Quote, c.Turn)
		if !ok {
			continue
		}
		here := spot{slices.Index(quotes.parts, at.part), at.widen().start}
		sameObject := func(other string) bool {
			return split(other).find(c.Object).found() || split(c.Object).find(other).found()
		}
		if i < len(byRules) {
			objects[here] = append(objects[here], c.Object)
		} else if slices.ContainsFunc(objects[here], sameObject) {
			continue
		}
		all = append(all, placed{c, here})
	}
	slices.SortStableFunc(all, func(a, b placed) int { return cmp.Or(a.part-b.part, a.sentence-b.sentence) })
	var claims []graph.Claim
	for _, p := range all {
		claims = append(claims, p.Claim)
	}
	return claims
}
