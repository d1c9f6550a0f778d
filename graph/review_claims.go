package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/temporal"
)

// unsettled returns an item for each of the facts that is disputed, overruled or held back.
func (s *Slice) unsettled(facts []Fact) (items []ReviewItem, err error) {
	for _, f := range facts {
		var item ReviewItem
		switch {
		case f.Status == Disputed:
			item, err = s.disputeItem(f)
		case f.Rule == temporal.Overruled:
			item, err = s.overruledItem(f)
		case f.Rule == temporal.Doubted:
			item = confirmItem(ReviewDoubtful, f, "it is held back as doubtful")
		default:
			continue
		}
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func confirmItem(kind ReviewKind, f Fact, reason string) ReviewItem {
	item := newReviewItem(kind, f.Scope, f.ID, "")
	item.Proposal, item.Reason, item.Facts = "confirm: "+f.Text(), reason, []string{f.ID}
	item.weight = f.Importance * float64(len(f.Sources))
	item.accept = func(c *commit, result *Correction) error {
		v, err := c.verdictOn([]Scope{f.Scope}, f.ID, result)
		if err != nil {
			return err
		}
		return c.answer(TypeConfirm, f.Scope, v)
	}
	return item
}

func (s *Slice) overruledItem(f Fact) (ReviewItem, error) {
	stronger := "a stronger claim"
	if f.ending.By.Record != 0 {
		e, _, err := s.log.claim(f.ending.By)
		if err != nil {
			return ReviewItem{}, err
		}
		stronger += " in " + e.name().id
	}
	reason := fmt.Sprintf("said weakly on %s, against %s", when(f.Said), stronger)
	return confirmItem(ReviewOverruled, f, reason), nil
}

func (s *Slice) disputeItem(f Fact) (ReviewItem, error) {
	rivals, err := s.Rivals(f)
	if err != nil {
		return ReviewItem{}, err
	}
	ids, texts, weight, said := []string{f.ID}, []string{}, f.Importance, f.Said
	for _, rival := range rivals {
		ids, texts = append(ids, rival.ID), append(texts, rival.Text())
		weight, said = max(weight, rival.Importance), max(said, rival.Said)
	}
	tie := f.disputed[slices.IndexFunc(f.disputed, func(v temporal.Interval) bool { return v.Contains(s.view.AsOf) })]
	item := newReviewItem(ReviewDispute, f.Scope, strings.Join(slices.Sorted(slices.Values(ids)), " "), f.ID)
	item.Proposal, item.Facts, item.weight = "keep: "+f.Text(), ids, weight
	item.Reason = fmt.Sprintf("tied since %s with %s", when(tie.From), cmp.Or(strings.Join(texts, "; "), "a rival"))
	// Saying it again wins the tie. Retracting the rivals would also erase the times at which they did hold.
	item.accept = func(c *commit, result *Correction) error {
		claim, err := c.claimAgain(f, tie.From)
		if err != nil {
			return err
		}
		return c.answerWithClaim(result, item.ID, max(c.now, said+1), claim)
	}
	return item, nil
}

// claimAgain returns a claim of f from the given start, which contests what f's own claims do.
func (c *commit) claimAgain(f Fact, start temporal.Instant) (Claim, error) {
	claim := Claim{
		Subject: f.Subject, Predicate: f.Predicate, Object: f.Object, Context: f.Context, Role: f.Role,
		From: temporal.Exactly(start.Time()),
	}
	if f.Rule == temporal.Stated {
		claim.Until = temporal.Exactly(f.Valid.Until.Time())
	}
	for _, source := range f.Sources {
		_, old, err := c.log.claim(source.Claim)
		if err != nil {
			return Claim{}, err
		}
		if claim.Exclusive = old.Exclusive; !old.Exclusive {
			continue
		}
		if (identity{}).predicate(old.Predicate).Reversed {
			claim.Subject, claim.Predicate, claim.Object = f.Object, old.Predicate, f.Subject
		}
		break
	}
	return claim, nil
}

// answerWithClaim settles an item by an episode of its own, so that retracting the episode undoes it.
func (c *commit) answerWithClaim(result *Correction, item string, said temporal.Instant, claim Claim) error {
	result.Episode = "review-" + formatID(keyOf(item, keyBytes(c.now)))
	episode := Episode{ID: result.Episode, At: said.Time(), Origin: "review", Facts: []Claim{claim}}
	if err := episode.Validate(); err != nil {
		return err
	}
	return c.answer(TypeEpisode, result.Scope, &episode)
}

// ambiguousEnds returns items for the ends that name one of the objects and fit several subjects. s has one scope.
func (s *Slice) ambiguousEnds(objects []Key) ([]ReviewItem, error) {
	if len(s.scopes) == 0 || !s.scopes[0].Unowned {
		return nil, nil
	}
	queries := make([]PageQuery, len(objects))
	for i, object := range objects {
		queries[i] = PageQuery{Slot: Slot{Entity: object, Side: Unowned}, Whole: true}
	}
	found, err := s.store.Pages(s.scopes[0].Scope, queries)
	if err != nil {
		return nil, err
	}
	var items []ReviewItem
	for _, page := range slices.Concat(found...) {
		for _, end := range page.Statements {
			if end.Owner.Key != 0 {
				continue
			}
			more, err := s.endItems(s.scopes[0], end)
			if err != nil {
				return nil, err
			}
			items = append(items, more...)
		}
	}
	return items, nil
}

// endItems returns an item for each fact that an end with no subject would cut short.
func (s *Slice) endItems(scope sliceScope, end Statement) ([]ReviewItem, error) {
	e, claim, err := s.log.claim(end.Claim)
	if err != nil || e.Known > s.view.KnownAt {
		return nil, err
	}
	holders, err := holdersOf(s.store, scope.Scope, end.Anchor)
	if err != nil {
		return nil, err
	}
	var items []ReviewItem
	question, fits := keyBytes(end.Revision)+keyBytes(end.Anchor), len(end.owners(scope.identity, holders))
	for i := range holders {
		valid, known := holders[i].In(s.view.WithAll())
		if !known || valid.Empty() || valid.Until <= end.Start || len(end.owners(scope.identity, holders[i:i+1])) == 0 {
			continue
		}
		f := holders[i].fact(scope.Scope, s.view)
		item := newReviewItem(ReviewEnd, scope.Scope, question, f.ID)
		item.Proposal, item.Facts, item.weight = "end: "+f.Text(), []string{f.ID}, end.Importance
		item.Reason = fmt.Sprintf("%s ends %s on %s without saying for which of %d subjects",
			e.name().id, f.Object, when(end.Start), fits)
		item.accept = func(c *commit, result *Correction) error {
			return c.answerWithClaim(result, item.ID, end.Said, Claim{
				Subject: f.Subject, Predicate: f.Predicate, Object: f.Object, Context: f.Context,
				From: claim.From, Since: claim.Since, Until: claim.Until, Ended: true,
			})
		}
		items = append(items, item)
	}
	return items, nil
}
