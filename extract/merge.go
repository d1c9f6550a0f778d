package extract

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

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
	ctx context.Context, readings []graph.Reading, details []graph.Claim, exchanges []graph.Episode, before []graph.Turn,
) error {
	for i, e := range exchanges {
		byRules, err := Read(ctx, x.rules, Input{Episode: e, Before: before})
		if err != nil {
			return err
		}
		r := &readings[i]
		r.Claims, r.Doubts = merge(e, byRules.Claims, r.Claims, details), byRules.Doubts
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
// gives way to the model's account of it, and a copied lesson also to its finding that this is a mere detail.
func merge(e graph.Episode, byRules, byModel, details []graph.Claim) []graph.Claim {
	quotes := newQuoteFinder(e)
	all, rest, slight := quotes.placeAll(byRules), quotes.placeAll(byModel), quotes.placeAll(details)
	all = slices.DeleteFunc(all, func(copied placedClaim) bool {
		return copied.Statement != "" && (copied.isToldIn(rest) || copied.Kind == graph.Lesson && copied.isToldIn(slight))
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

// isToldIn reports whether one of a model's claims tells what the rules copied. A decision or a lesson runs over
// several sentences, of which the two may quote different ones, so their wording counts too. Not so for an order:
// two orders can differ in one short word.
func (copied placedClaim) isToldIn(byModel []placedClaim) bool {
	isStory := copied.Kind == graph.Decision || copied.Kind == graph.Lesson
	return slices.ContainsFunc(byModel, func(c placedClaim) bool {
		return c.overlaps(copied.place) || isStory && c.part == copied.part && wordedAlike(c.Statement, copied.Statement)
	})
}

// wordedAlike reports whether the shorter of two statements has many of its long words in common with the other.
func wordedAlike(a, b string) bool {
	const minLetters, minCommon, minPart = 4, 3, 0.4
	if len(a) > len(b) {
		a, b = b, a
	}
	other, long, common := groundsOf(b), 0, 0
	for _, word := range groundsOf(a).words {
		if utf8.RuneCountInString(word) < minLetters {
			continue
		}
		if long++; other.has(word) {
			common++
		}
	}
	return common >= minCommon && float64(common) >= minPart*float64(long)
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
