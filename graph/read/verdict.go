package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// A Verdict is a [graph.Verdict] as one view sees it.
type Verdict struct {
	ID    string      `json:"id"`
	Scope graph.Scope `json:"scope"`
	graph.Verdict
	Text       string    `json:"text"`
	InForce    bool      `json:"in_force"` // it was not retracted, and nor was what gave rise to it
	RecordedAt time.Time `json:"recorded_at"`

	// These are filled in by [Snapshot.Word].
	Sides     []Saying `json:"sides,omitempty"`     // the later and the earlier, as a reader knows them
	Confirmed bool     `json:"confirmed,omitempty"` // the user has checked it
}

// Word fills in what a reader needs to judge a verdict.
func (s *Snapshot) Word(v *Verdict) error {
	confirmed, err := s.Dismissed(v.Scope, []string{v.ID})
	if err != nil {
		return err
	}
	v.Sides, v.Confirmed = make([]Saying, 2), confirmed[0]
	for i, p := range []graph.Party{v.Later, v.Earlier} {
		if v.Finding == graph.SameEntity {
			v.Sides[i].Text = p.Name
		} else if p.Triple != (graph.Triple{}) {
			v.Sides[i], err = s.Said(v.Scope, p.Episode, p.Triple)
		} else {
			v.Sides[i].Text, err = s.Caption(v.Scope, p.Episode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// describe says what a verdict found, and on whose word.
func describe(v *graph.Verdict) string {
	side := func(p graph.Party) string {
		switch {
		case v.Finding == graph.SameEntity:
			return fmt.Sprintf("%q", p.Name)
		case p.Triple != graph.Triple{}:
			names := graph.Names{Subject: p.Subject, Object: p.Object, Context: p.Context}
			return fmt.Sprintf("%q", names.Sentence(p.Predicate))
		case p.Passage != 0:
			return "passage " + graph.PassageID(p.Episode, p.Passage)
		}
		return "episode " + p.Episode
	}
	text := side(v.Later) + " " + v.Finding.Verb() + " " + side(v.Earlier)
	if v.By == "" {
		return text + ", as was given with it"
	}
	return fmt.Sprintf("%s, as %s found from the words %q", text, v.By, v.Quote)
}

// verdicts returns each verdict that entries are about, once.
func (s *Snapshot) verdicts(scope graph.Scope, entries []*derive.Entry) ([]Verdict, error) {
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.Verdict.Later.Episode)
	}
	if len(ids) == 0 {
		return nil, nil
	}
	states, err := s.states(scope, ids)
	if err != nil {
		return nil, err
	}
	var verdicts []Verdict
	seen := map[string]bool{}
	for _, e := range entries {
		if v, id := e.Verdict, e.Verdict.ID(); !seen[id] {
			same := func(other *derive.Entry) bool { return other.Verdict.ID() == id }
			inForce := slices.ContainsFunc(states[v.Later.Episode].InForce(v.Finding), same)
			seen[id], verdicts = true, append(verdicts, Verdict{
				ID: id, Scope: scope, Verdict: *v, Text: describe(v), InForce: inForce, RecordedAt: e.Known.Time(),
			})
		}
	}
	return verdicts, nil
}

// Verdict returns the verdict with the given id, or nil.
func (s *Snapshot) Verdict(id string) (*Verdict, error) {
	for _, scope := range s.Scopes {
		entries, err := s.tagged(scope.Scope, derive.VerdictTag(id))
		if err != nil {
			return nil, err
		}
		if verdicts, err := s.verdicts(scope.Scope, entries); err != nil {
			return nil, err
		} else if len(verdicts) > 0 {
			return &verdicts[0], nil
		}
	}
	return nil, nil
}

// Verdicts returns up to limit verdicts of each scope in view, the last recorded first.
func (g *Graph) Verdicts(ctx context.Context, view graph.View, limit int) (all []Verdict, err error) {
	return all, g.Read(ctx, view, func(s *Snapshot) error {
		for _, scope := range s.Scopes {
			tagged, err := s.Store.Tagged(scope.Scope, []graph.Key{derive.AnyVerdictTag})
			if err != nil {
				return err
			}
			entries, err := s.Log.Load(tagged[0][max(0, len(tagged[0])-limit):]...)
			if err != nil {
				return err
			}
			verdicts, err := s.verdicts(scope.Scope, slices.DeleteFunc(entries, s.isUnknown))
			if err != nil {
				return err
			}
			slices.Reverse(verdicts)
			all = append(all, verdicts...)
		}
		return nil
	})
}

// verdictsOn returns the verdicts in which a claim behind f is a party. Its sources must be cited.
func (s *Snapshot) verdictsOn(f *graph.Fact) ([]Verdict, error) {
	var ids []string
	for _, source := range f.Sources {
		ids = append(ids, source.Episode)
	}
	states, err := s.states(f.Scope, ids)
	if err != nil {
		return nil, err
	}
	var entries []*derive.Entry
	for _, source := range f.Sources {
		_, claim, err := s.Log.Claim(source.Claim)
		if err != nil {
			return nil, err
		}
		for _, r := range states[source.Episode].Verdicts {
			if slices.ContainsFunc([]graph.Party{r.Verdict.Later, r.Verdict.Earlier}, func(p graph.Party) bool {
				whole := p == r.Verdict.Later && p.Triple == graph.Triple{}
				return p.Episode == source.Episode && (whole || derive.TripleKey(p.Triple) == derive.TripleKey(claim.Triple()))
			}) {
				entries = append(entries, r.Entry)
			}
		}
	}
	return s.verdicts(f.Scope, entries)
}

// factOrParty returns the fact with the given id, or the fact of the earlier claim in the verdict with that id.
func (s *Snapshot) factOrParty(id string) (graph.Fact, error) {
	v, err := s.Verdict(id)
	if err != nil || v == nil {
		f, notFound := s.Fact(id)
		return f, cmp.Or(err, notFound)
	}
	first, err := s.firstSaid(v.Scope, v.Earlier)
	if err != nil {
		return graph.Fact{}, err
	}
	query := graph.EdgeQuery{Entities: s.Entities(first.Subject), StartedBy: &v.Earlier.Said}
	objects := s.Entities(first.Object)
	facts, err := s.neighbours(v.Scope, query, func(e graph.Edge) bool { return slices.Contains(objects, e.Other) })
	if err != nil || len(facts) == 0 {
		return graph.Fact{}, cmp.Or(err, graph.NotFoundf("verdict %s is about no fact that stands. It says: %s", id, v.Text))
	}
	return s.Fact(facts[0].ID)
}
