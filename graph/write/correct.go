package write

import (
	"context"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/temporal"
)

// Retract records that an episode, a fact or a verdict in one of the scopes was wrong. What it displaced comes back. Reading its
// episodes again does not bring a fact back; another episode may.
func (g *Graph) Retract(ctx context.Context, scopes []graph.Scope, id string) (graph.Correction, error) {
	return g.judge(ctx, graph.TypeRetract, scopes, id)
}

// RetractAll retracts some episodes of one scope as one change.
func (g *Graph) RetractAll(ctx context.Context, scope graph.Scope, episodes []string) (graph.Correction, error) {
	if len(episodes) == 0 {
		return graph.Correction{}, graph.Invalidf("there is no text to retract: name a fact instead")
	}
	var v derive.Judgement
	for _, id := range episodes {
		v.Targets = append(v.Targets, derive.Target{Episode: id})
	}
	return g.CommitCorrection(ctx, scope, false, func(c *Commit, result *graph.Correction) error {
		result.Scope, result.Episode = scope, episodes[0]
		return c.WriteBody(graph.TypeRetract, scope, v)
	})
}

// Restore undoes Retract.
func (g *Graph) Restore(ctx context.Context, scopes []graph.Scope, id string) (graph.Correction, error) {
	return g.judge(ctx, graph.TypeRestore, scopes, id)
}

func (g *Graph) judge(
	ctx context.Context, kind graph.RecordType, scopes []graph.Scope, id string,
) (graph.Correction, error) {
	found, err := g.Find(ctx, scopes, id)
	if err != nil { // so that a mistyped id creates no store
		return graph.Correction{}, err
	} else if found.Verdict != "" {
		return g.judgeVerdict(ctx, kind == graph.TypeRetract, found)
	}
	return g.CommitCorrection(ctx, found.Scope, false, func(c *Commit, result *graph.Correction) error {
		v, err := c.JudgementOn(scopes, id, result)
		if err != nil {
			return err
		}
		e, err := derive.NewEntry(kind, result.Scope, v)
		if err != nil {
			return err
		}
		return c.write(e)
	})
}

// JudgementOn returns a judgement whose targets are the episode that id names, or the claims behind the fact
// with the ends that made way for them.
func (c *Commit) JudgementOn(scopes []graph.Scope, id string, found *graph.Correction) (derive.Judgement, error) {
	s, err := read.NewSnapshot(c.store, c.Log, read.Everything(scopes, c.Now))
	if err != nil {
		return derive.Judgement{}, err
	}
	if *found, err = s.Find(id); err != nil || found.Fact == nil {
		return derive.Judgement{Targets: []derive.Target{{Episode: found.Episode}}}, err
	}
	var v derive.Judgement
	seen := map[[2]graph.Key]bool{}
	for _, source := range found.Fact.Sources {
		_, claim, err := c.Log.Claim(source.Claim)
		if err != nil {
			return derive.Judgement{}, err
		}
		pair := [2]graph.Key{graph.KeyOf(source.Episode), derive.TripleKey(claim.Triple())}
		if seen[pair] {
			continue
		}
		v.Targets, seen[pair] = append(v.Targets, derive.Target{Episode: source.Episode, Triple: new(claim.Triple())}), true
		state, err := c.state(found.Scope, source.Episode)
		if err != nil {
			return derive.Judgement{}, err
		}
		for _, end := range state.EndedBy(claim.Triple()) {
			v.Targets = append(v.Targets, derive.Target{Episode: source.Episode, Triple: new(end.Triple()), End: true})
		}
	}
	return v, nil
}

// Correct retracts a fact and, in the same commit, states it again with another object. The new fact takes the old
// one's place in time.
func (g *Graph) Correct(ctx context.Context, scopes []graph.Scope, id, object string) (graph.Correction, error) {
	found, err := g.Find(ctx, scopes, id)
	if err != nil {
		return graph.Correction{}, err
	} else if found.Fact == nil {
		return graph.Correction{}, graph.Invalidf("%.80q is not a fact: give the id of one, or retract this", id)
	} else if !found.Fact.Known.Open() {
		return graph.Correction{}, graph.Invalidf("the fact %s is no longer believed: restore it, or correct what replaced it", id)
	}
	return g.CommitCorrection(ctx, found.Scope, false, func(c *Commit, result *graph.Correction) error {
		v, err := c.JudgementOn(scopes, id, result)
		if err != nil {
			return err
		}
		retraction, err := derive.NewEntry(graph.TypeRetract, result.Scope, v)
		if err != nil {
			return err
		}
		replacement, verdicts, err := c.replacement(result.Fact, object)
		if err != nil {
			return err
		}
		e, err := prepare(replacement, g.Clock)
		if err != nil {
			return err
		}
		result.Episode = e.Episode.ID
		err = c.write(retraction, e)
		for i := 0; i < len(verdicts) && err == nil; i++ {
			err = c.rule(result.Scope, verdicts[i])
		}
		return err
	})
}

// replacement returns an episode that makes the first claim behind f, about another object, and is dated like it. It
// ends what f ended, by its own claims and by the verdicts.
//
// Its id is the same on every machine, so of two corrections of one fact the later revises the earlier.
func (c *Commit) replacement(f *graph.Fact, object string) (graph.Episode, []graph.Verdict, error) {
	first := f.Sources[0]
	_, old, err := c.Log.Claim(first.Claim)
	if err != nil {
		return graph.Episode{}, nil, err
	}
	claim := graph.Claim{
		Subject: f.Subject, Predicate: f.Predicate, Object: strings.TrimSpace(object), Context: f.Context,
		Role: f.Role, Kind: old.Kind, From: old.From, Since: old.Since, Until: old.Until, Exclusive: old.Exclusive,
		Importance: old.Importance,
	}
	if keepsEnd(f) && (old.Until.IsZero() || old.Until.End() != f.Valid.Until) {
		claim.Until = temporal.Exactly(f.Valid.Until.Time())
	}
	if (derive.Identity{}).Predicate(old.Predicate).Reversed { // exclusivity stays on the side on which it was stated
		claim.Subject, claim.Predicate, claim.Object = claim.Object, old.Predicate, claim.Subject
	}
	episode := graph.Episode{
		ID: "correction-" + f.ID, Scope: f.Scope, At: first.Said.Time(), Origin: graph.OriginCorrection,
		Facts: []graph.Claim{claim},
	}
	state, err := c.state(f.Scope, first.Episode)
	if err != nil {
		return graph.Episode{}, nil, err
	}
	for _, end := range state.EndedBy(old.Triple()) {
		if graph.Blank(end.Subject) {
			end.Subject = f.Subject
		}
		// "It was MySQL after all" ends nothing, and nor does a change of hands that was about another thing.
		sameSubject := derive.Spelling(end.Subject) == derive.Spelling(old.Subject) || graph.Blank(old.Subject)
		if end.Quote, end.Turn, end.Statement = "", "", ""; sameSubject && derive.TripleKey(end.Triple()) != derive.TripleKey(claim.Triple()) {
			episode.Facts = append(episode.Facts, end)
		}
	}
	var verdicts []graph.Verdict
	for _, e := range state.InForce(graph.Replaces) {
		if v := *e.Verdict; derive.TripleKey(v.Later.Triple) == derive.TripleKey(old.Triple()) {
			v.Later, v.Quote, v.By = graph.Party{Episode: episode.ID, Triple: claim.Triple(), Said: first.Said}, "", ""
			verdicts = append(verdicts, v)
		}
	}
	return episode, verdicts, nil
}

// keepsEnd reports whether f's end must be stated for another value to have it. An exclusive rival, or one in its role,
// ends that value too, and only for as long as the rival stands.
func keepsEnd(f *graph.Fact) bool {
	byRival := f.Rule == temporal.Displaced || f.Rule == temporal.Recast
	return !f.Valid.Open() && !f.Valid.Empty() && !byRival && (f.Rule != temporal.Expired || len(f.Sources) > 1)
}
