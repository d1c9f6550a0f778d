package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// unsettled returns an item for each of the facts that is disputed, doubted, overruled or held back.
func unsettled(s *read.Snapshot, facts []graph.Fact, answered bool) (items []Item, err error) {
	doubt := s.Doubt
	if answered {
		doubt = s.DoubtAnew
	}
	if err := doubt(facts); err != nil {
		return nil, err
	}
	for _, f := range facts {
		var item Item
		switch {
		case f.Doubt != nil:
			item = doubtItem(f)
		case f.Status == graph.Disputed:
			item, err = disputeItem(s, f)
		case f.Rule == temporal.Overruled:
			item, err = overruledItem(s, f)
		case f.Rule == temporal.Doubted:
			item = confirmItem(Doubtful, f, "it is held back as doubtful")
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

func confirmItem(kind Kind, f graph.Fact, reason string) Item {
	item := newItem(kind, f.Scope, f.ID, "")
	item.Proposal, item.Reason, item.Facts = "confirm: "+f.Text(), reason, []string{f.ID}
	item.weight = f.Importance * float64(len(f.Sources))
	item.accept = func(c *write.Commit, result *graph.Correction) error {
		v, err := c.JudgementOn([]graph.Scope{f.Scope}, f.ID, result)
		if err != nil {
			return err
		}
		return c.WriteBody(graph.TypeConfirm, f.Scope, v)
	}
	return item
}

// A Doubt is a fact that a write called into question.
type Doubt struct {
	ID    string      `json:"id"`
	Scope graph.Scope `json:"scope"`
	Text  string      `json:"text"`
	Item  string      `json:"item"` // in the review queue: dismissing it lifts the doubt
}

// RaisedBy returns the first few of the facts that an episode keeps in doubt.
func RaisedBy(ctx context.Context, g *read.Graph, name derive.EpisodeName) (doubts []Doubt, err error) {
	err = g.Read(ctx, read.Everything([]graph.Scope{name.Scope}, temporal.At(g.Clock())), func(s *read.Snapshot) error {
		facts, err := s.DoubtedBy(name.Scope, name.ID)
		for _, f := range facts[:min(len(facts), graph.MostRetirements)] {
			doubts = append(doubts, Doubt{f.ID, f.Scope, f.Text(), doubtItem(f).ID})
		}
		return err
	})
	return doubts, err
}

func doubtItem(f graph.Fact) Item {
	item := newItem(Doubted, f.Scope, f.ID, f.Doubt.Episode)
	item.question = read.DoubtQuestion(f.ID, f.Doubt.Episode)
	item.Proposal, item.Facts, item.weight = "end: "+f.Text(), []string{f.ID}, f.Importance
	item.Reason = fmt.Sprintf("on %s, %s says %q", f.Doubt.Said.Day(), f.Doubt.Episode, f.Doubt.Quote)
	item.accept = func(c *write.Commit, result *graph.Correction) error {
		return answerWithClaim(c, result, item.ID, f.Doubt.Said, graph.Claim{
			Subject: f.Subject, Predicate: f.Predicate, Object: f.Object, Context: f.Context, Ended: true,
		})
	}
	return item
}

func overruledItem(s *read.Snapshot, f graph.Fact) (Item, error) {
	stronger := "a stronger claim"
	if f.Ending().By.Record != 0 {
		e, _, err := s.Log.Claim(f.Ending().By)
		if err != nil {
			return Item{}, err
		}
		stronger += " in " + e.Name().ID
	}
	reason := fmt.Sprintf("said weakly on %s, against %s", f.Said.Day(), stronger)
	return confirmItem(Overruled, f, reason), nil
}

func disputeItem(s *read.Snapshot, f graph.Fact) (Item, error) {
	rivals, err := s.Rivals(f)
	if err != nil {
		return Item{}, err
	}
	ids, texts, weight, said := []string{f.ID}, []string{}, f.Importance, f.Said
	for _, rival := range rivals {
		ids, texts = append(ids, rival.ID), append(texts, rival.Text())
		weight, said = max(weight, rival.Importance), max(said, rival.Said)
	}
	tie := f.Disputes()[slices.IndexFunc(f.Disputes(), func(v temporal.Interval) bool {
		return v.Contains(s.View().AsOf)
	})]
	item := newItem(Dispute, f.Scope, strings.Join(slices.Sorted(slices.Values(ids)), " "), f.ID)
	item.Proposal, item.Facts, item.weight = "keep: "+f.Text(), ids, weight
	item.Reason = fmt.Sprintf("tied since %s with %s", tie.From.Day(), cmp.Or(strings.Join(texts, "; "), "a rival"))
	// Saying it again wins the tie. Retracting the rivals would also erase the times at which they did hold.
	item.accept = func(c *write.Commit, result *graph.Correction) error {
		claim, err := claimAgain(c, f, tie.From)
		if err != nil {
			return err
		}
		return answerWithClaim(c, result, item.ID, max(c.Now, said+1), claim)
	}
	return item, nil
}

// claimAgain returns a claim of f from the given start, which contests what f's own claims do.
func claimAgain(c *write.Commit, f graph.Fact, start temporal.Instant) (graph.Claim, error) {
	claim := graph.Claim{
		Subject: f.Subject, Predicate: f.Predicate, Object: f.Object, Context: f.Context, Role: f.Role,
		From: temporal.Exactly(start.Time()),
	}
	if f.Rule == temporal.Stated {
		claim.Until = temporal.Exactly(f.Valid.Until.Time())
	}
	for _, source := range f.Sources {
		_, old, err := c.Log.Claim(source.Claim)
		if err != nil {
			return graph.Claim{}, err
		}
		if claim.Exclusive = old.Exclusive; !old.Exclusive {
			continue
		}
		if (derive.Identity{}).Predicate(old.Predicate).Reversed {
			claim.Subject, claim.Predicate, claim.Object = f.Object, old.Predicate, f.Subject
		}
		break
	}
	return claim, nil
}

// answerWithClaim settles an item by an episode of its own, so that retracting the episode undoes it.
func answerWithClaim(
	c *write.Commit, result *graph.Correction, item string, said temporal.Instant, claim graph.Claim,
) error {
	result.Episode = "review-" + graph.FormatID(graph.KeyOf(item, graph.KeyBytes(c.Now)))
	episode := graph.Episode{ID: result.Episode, At: said.Time(), Origin: graph.OriginReview, Facts: []graph.Claim{claim}}
	if err := episode.Validate(); err != nil {
		return err
	}
	return c.WriteBody(graph.TypeEpisode, result.Scope, &episode)
}

// ambiguousEnds returns items for the ends that name one of the objects and fit several subjects. s has one scope.
func ambiguousEnds(s *read.Snapshot, objects []graph.Key) ([]Item, error) {
	if len(s.Scopes) == 0 || !s.Scopes[0].Unowned {
		return nil, nil
	}
	queries := make([]graph.PageQuery, len(objects))
	for i, object := range objects {
		queries[i] = graph.PageQuery{Timeline: graph.TimelineKey{Entity: object, Side: graph.Unowned}, Whole: true}
	}
	found, err := s.Store.Pages(s.Scopes[0].Scope, queries)
	if err != nil {
		return nil, err
	}
	var items []Item
	for _, page := range slices.Concat(found...) {
		for _, end := range page.Claims {
			if end.Owner.Key != 0 {
				continue
			}
			more, err := endItems(s, s.Scopes[0], end)
			if err != nil {
				return nil, err
			}
			items = append(items, more...)
		}
	}
	return items, nil
}

// endItems returns an item for each fact that an end with no subject would cut short.
func endItems(s *read.Snapshot, scope read.ScopeInView, end graph.ResolvedClaim) ([]Item, error) {
	e, claim, err := s.Log.Claim(end.Claim)
	if err != nil || e.Known > s.View().KnownAt {
		return nil, err
	}
	holders, err := derive.HoldersOf(s.Store, scope.Scope, end.Anchor)
	if err != nil {
		return nil, err
	}
	var items []Item
	question, fits := graph.KeyBytes(end.Revision)+graph.KeyBytes(end.Anchor), len(derive.OwnersOf(&end, scope.Identity, holders))
	for i := range holders {
		valid, known := holders[i].In(s.View().WithAll())
		if !known || valid.Empty() || valid.Until <= end.Start || len(derive.OwnersOf(&end, scope.Identity, holders[i:i+1])) == 0 {
			continue
		}
		f := holders[i].Fact(scope.Scope, s.View())
		item := newItem(End, scope.Scope, question, f.ID)
		item.Proposal, item.Facts, item.weight = "end: "+f.Text(), []string{f.ID}, end.Importance
		item.Reason = fmt.Sprintf("%s ends %s on %s without saying for which of %d subjects",
			e.Name().ID, f.Object, end.Start.Day(), fits)
		item.accept = func(c *write.Commit, result *graph.Correction) error {
			return answerWithClaim(c, result, item.ID, end.Said, graph.Claim{
				Subject: f.Subject, Predicate: f.Predicate, Object: f.Object, Context: f.Context,
				From: claim.From, Since: claim.Since, Until: claim.Until, Ended: true,
			})
		}
		items = append(items, item)
	}
	return items, nil
}
