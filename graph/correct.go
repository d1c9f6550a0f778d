package graph

import (
	"context"
	"slices"
	"strings"

	"github.com/yore/yore/temporal"
)

// A Correction says what a correction was about, and what it changed.
type Correction struct {
	Scope   Scope  `json:"scope"`
	Episode string `json:"episode,omitempty"` // the episode that it named, or that it added
	Fact    *Fact  `json:"fact,omitempty"`    // the fact that it named, as that last stood
	Difference
	Object string `json:"object,omitempty"` // the value that a corrected fact was given, as stored
}

// A Difference is the facts that hold on one side of a change only.
type Difference struct {
	Added   []Fact `json:"added"`
	Retired []Fact `json:"retired"`
}

// Retract records that an episode or a fact in one of the scopes was wrong. What it displaced comes back. Reading its
// episodes again does not bring a fact back; another episode may.
func (g *Graph) Retract(ctx context.Context, scopes []Scope, id string) (Correction, error) {
	return g.judge(ctx, TypeRetract, scopes, id)
}

// Restore undoes Retract.
func (g *Graph) Restore(ctx context.Context, scopes []Scope, id string) (Correction, error) {
	return g.judge(ctx, TypeRestore, scopes, id)
}

// Confirm gives the claims behind a weak or doubtful fact the user's authority.
func (g *Graph) Confirm(ctx context.Context, scopes []Scope, id string) (Correction, error) {
	return g.judge(ctx, TypeConfirm, scopes, id)
}

func (g *Graph) judge(ctx context.Context, kind RecordType, scopes []Scope, id string) (Correction, error) {
	if _, err := g.Find(ctx, scopes, id); err != nil { // so that a mistyped id creates no store
		return Correction{}, err
	}
	return g.correct(ctx, false, func(c *commit, result *Correction) error {
		v, err := c.verdictOn(scopes, id, result)
		if err != nil {
			return err
		}
		e, err := newEntry(kind, result.Scope, v)
		if err != nil {
			return err
		}
		return c.write(e)
	})
}

// Find returns what id names in the scopes: an episode, the episode of a passage, or a fact, even a retracted one.
func (g *Graph) Find(ctx context.Context, scopes []Scope, id string) (found Correction, err error) {
	err = g.Read(ctx, everything(scopes, temporal.At(g.Clock())), func(s *Slice) (err error) {
		found, err = s.find(id)
		return err
	})
	return found, err
}

// everything is the view of all that is believed in some scopes, with statuses as of now.
func everything(scopes []Scope, now temporal.Instant) View {
	return View{Scopes: scopes, AsOf: now, KnownAt: temporal.Forever, All: true}
}

func (s *Slice) find(id string) (Correction, error) {
	ids := []string{id}
	if episode, _, ok := parsePassageID(id); ok {
		ids = append(ids, episode)
	}
	for _, scope := range s.scopes {
		rows, err := s.store.Episodes(scope.Scope, ids)
		if err != nil {
			return Correction{}, err
		}
		if at := slices.IndexFunc(rows, func(row EpisodeRow) bool { return len(row.Revisions) > 0 }); at >= 0 {
			return Correction{Scope: scope.Scope, Episode: rows[at].ID}, nil
		}
	}
	fact, err := s.Fact(id)
	return Correction{Scope: fact.Scope, Fact: &fact}, err
}

// verdictOn returns a verdict whose targets are the episode that id names, or the claims behind the fact.
func (c *commit) verdictOn(scopes []Scope, id string, found *Correction) (verdict, error) {
	s, err := newSlice(c.store, c.log, everything(scopes, c.now))
	if err != nil {
		return verdict{}, err
	}
	if *found, err = s.find(id); err != nil || found.Fact == nil {
		return verdict{Targets: []target{{Episode: found.Episode}}}, err
	}
	var v verdict
	seen := map[[2]Key]bool{}
	for _, source := range found.Fact.Sources {
		_, claim, err := c.log.claim(source.Claim)
		if err != nil {
			return verdict{}, err
		}
		if pair := [2]Key{keyOf(source.Episode), claim.triple().key()}; !seen[pair] {
			v.Targets, seen[pair] = append(v.Targets, target{source.Episode, claim.triple()}), true
		}
	}
	return v, nil
}

// Correct retracts a fact and, in the same commit, states it again with another object. The new fact takes the old
// one's place in time.
func (g *Graph) Correct(ctx context.Context, scopes []Scope, id, object string) (Correction, error) {
	if found, err := g.Find(ctx, scopes, id); err != nil {
		return Correction{}, err
	} else if found.Fact == nil {
		return Correction{}, invalidf("%.80q is an episode: give the id of a fact, or retract the episode", id)
	} else if !found.Fact.Known.Open() {
		return Correction{}, invalidf("the fact %s is no longer believed: restore it, or correct what replaced it", id)
	}
	return g.correct(ctx, false, func(c *commit, result *Correction) error {
		v, err := c.verdictOn(scopes, id, result)
		if err != nil {
			return err
		}
		retraction, err := newEntry(TypeRetract, result.Scope, v)
		if err != nil {
			return err
		}
		replacement, err := c.replacement(result.Fact, object)
		if err != nil {
			return err
		}
		e, err := g.prepare(replacement)
		if err != nil {
			return err
		}
		result.Episode = e.episode.ID
		return c.write(retraction, e)
	})
}

// replacement returns an episode that makes the first claim behind f, about another object, and is dated like it.
func (c *commit) replacement(f *Fact, object string) (Episode, error) {
	_, old, err := c.log.claim(f.Sources[0].Claim)
	if err != nil {
		return Episode{}, err
	}
	claim := Claim{
		Subject: f.Subject, Predicate: f.Predicate, Object: strings.TrimSpace(object), Context: f.Context,
		Role: old.Role, From: old.From, Since: old.Since, Until: old.Until, Exclusive: old.Exclusive,
		Importance: old.Importance,
	}
	if (identity{}).predicate(old.Predicate).Reversed { // exclusivity stays on the side on which it was stated
		claim.Subject, claim.Predicate, claim.Object = claim.Object, old.Predicate, claim.Subject
	}
	return Episode{
		ID: "correction-" + formatID(keyOf(f.ID, keyBytes(c.now))), Scope: f.Scope, At: f.Sources[0].Said.Time(),
		Origin: "correction", Facts: []Claim{claim},
	}, nil
}
