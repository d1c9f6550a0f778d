package write

import (
	"context"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
)

// Retract records that an episode, a fact or a verdict in one of the scopes was wrong. What it displaced comes back. Reading its
// episodes again does not bring a fact back; another episode may.
func (g *Graph) Retract(ctx context.Context, scopes []graph.Scope, id string) (graph.Correction, error) {
	return g.judge(ctx, graph.TypeRetract, scopes, id)
}

// Restore undoes Retract.
func (g *Graph) Restore(ctx context.Context, scopes []graph.Scope, id string) (graph.Correction, error) {
	return g.judge(ctx, graph.TypeRestore, scopes, id)
}

func (g *Graph) judge(
	ctx context.Context, kind graph.RecordType, scopes []graph.Scope, id string,
) (graph.Correction, error) {
	if found, err := g.Find(ctx, scopes, id); err != nil { // so that a mistyped id creates no store
		return graph.Correction{}, err
	} else if found.Verdict != "" {
		return g.judgeVerdict(ctx, kind == graph.TypeRetract, found)
	}
	return g.CommitCorrection(ctx, false, func(c *Commit, result *graph.Correction) error {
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

// JudgementOn returns a judgement whose targets are the episode that id names, or the claims behind the fact.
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
		if pair := [2]graph.Key{graph.KeyOf(source.Episode), derive.TripleKey(claim.Triple())}; !seen[pair] {
			v.Targets, seen[pair] = append(v.Targets, derive.Target{
				Episode: source.Episode, Triple: new(claim.Triple()),
			}), true
		}
	}
	return v, nil
}

// Correct retracts a fact and, in the same commit, states it again with another object. The new fact takes the old
// one's place in time.
func (g *Graph) Correct(ctx context.Context, scopes []graph.Scope, id, object string) (graph.Correction, error) {
	if found, err := g.Find(ctx, scopes, id); err != nil {
		return graph.Correction{}, err
	} else if found.Fact == nil {
		return graph.Correction{}, graph.Invalidf("%.80q is not a fact: give the id of one, or retract this", id)
	} else if !found.Fact.Known.Open() {
		return graph.Correction{}, graph.Invalidf("the fact %s is no longer believed: restore it, or correct what replaced it", id)
	}
	return g.CommitCorrection(ctx, false, func(c *Commit, result *graph.Correction) error {
		v, err := c.JudgementOn(scopes, id, result)
		if err != nil {
			return err
		}
		retraction, err := derive.NewEntry(graph.TypeRetract, result.Scope, v)
		if err != nil {
			return err
		}
		replacement, err := c.replacement(result.Fact, object)
		if err != nil {
			return err
		}
		e, err := prepare(replacement, g.Clock)
		if err != nil {
			return err
		}
		result.Episode = e.Episode.ID
		return c.write(retraction, e)
	})
}

// replacement returns an episode that makes the first claim behind f, about another object, and is dated like it.
func (c *Commit) replacement(f *graph.Fact, object string) (graph.Episode, error) {
	_, old, err := c.Log.Claim(f.Sources[0].Claim)
	if err != nil {
		return graph.Episode{}, err
	}
	claim := graph.Claim{
		Subject: f.Subject, Predicate: f.Predicate, Object: strings.TrimSpace(object), Context: f.Context,
		Role: old.Role, From: old.From, Since: old.Since, Until: old.Until, Exclusive: old.Exclusive,
		Importance: old.Importance,
	}
	if (derive.Identity{}).Predicate(old.Predicate).Reversed { // exclusivity stays on the side on which it was stated
		claim.Subject, claim.Predicate, claim.Object = claim.Object, old.Predicate, claim.Subject
	}
	return graph.Episode{
		ID: "correction-" + graph.FormatID(graph.KeyOf(f.ID, graph.KeyBytes(c.Now))), Scope: f.Scope, At: f.Sources[0].Said.Time(),
		Origin: graph.OriginCorrection, Facts: []graph.Claim{claim},
	}, nil
}
