package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// An Explanation says where a fact came from, and why it stands as it does.
type Explanation struct {
	Fact     graph.Fact `json:"fact"`
	Reason   string     `json:"reason"`
	Evidence []Evidence `json:"evidence"`
	EndedBy  *Evidence  `json:"ended_by,omitempty"`
	Verdicts []Verdict  `json:"verdicts,omitempty"` // in which one of its claims is a party
}

// Evidence is one claim, and who made it of what.
type Evidence struct {
	graph.Source
	Statement string    `json:"statement"`
	SaidAt    time.Time `json:"said_at"`
	Extractor string    `json:"extractor"` // "given" for a fact that was stated outright
	Author    string    `json:"author,omitempty"`
	Verdict   string    `json:"verdict,omitempty"` // its id, if the claim is a verdict's
}

// Fact returns the fact with the given id, whatever its valid time. One that is no longer believed, because it was
// retracted or joined with another, is returned as it last stood, deprecated.
func (s *Snapshot) Fact(id string) (graph.Fact, error) { return s.finishedFact(id, cited) }

func (s *Snapshot) finishedFact(id string, finish finisher) (graph.Fact, error) {
	key, ok := graph.ParseID(id)
	for _, scope := range s.Scopes {
		if !ok {
			break
		}
		tagged, err := s.Store.Tagged(scope.Scope, []graph.Key{key})
		if err != nil {
			return graph.Fact{}, err
		}
		for _, num := range tagged[0] {
			rows, err := s.Store.Facts(scope.Scope, []uint32{uint32(num)})
			if err != nil {
				return graph.Fact{}, err
			}
			if len(rows) == 1 && rows[0].ID == key {
				return s.lastKnown(scope.Scope, &rows[0], finish)
			}
		}
	}
	return graph.Fact{}, graph.NotFoundf("nothing has the id %.80q in the scopes read: copy one whole from recall or facts", id)
}

func (s *Snapshot) lastKnown(scope graph.Scope, row *graph.FactRow, finish finisher) (graph.Fact, error) {
	then := s.WithAll()
	for _, v := range slices.Backward(row.Versions) {
		if row.Version(then.view) == nil && v.Known.Until <= s.view.KnownAt {
			then.view.KnownAt = v.Known.Until - 1
		}
	}
	if row.Version(then.view) == nil {
		return graph.Fact{}, graph.NotFoundf("the fact %s was not known at the time asked about", graph.FormatID(row.ID))
	}
	facts := []graph.Fact{row.Fact(scope, then.view)}
	if then.view.KnownAt != s.view.KnownAt {
		facts[0].Status = graph.Deprecated
	}
	_, err := finish(then, facts)
	return facts[0], err
}

// Why explains the fact with the given id. For the id of a verdict, it explains the earlier of its two claims.
func (g *Graph) Why(ctx context.Context, view graph.View, id string) (x Explanation, err error) {
	err = g.Read(ctx, view, func(s *Snapshot) error {
		f, err := s.factOrParty(id)
		if err == nil {
			x, err = s.Explain(f)
		}
		return err
	})
	return x, err
}

// Explain explains a fact whose sources are cited.
func (s *Snapshot) Explain(f graph.Fact) (x Explanation, err error) {
	x.Fact = f
	if x.Verdicts, err = s.verdictsOn(&f); err != nil {
		return x, err
	}
	for i := range x.Verdicts {
		if err := s.Word(&x.Verdicts[i]); err != nil {
			return x, err
		}
	}
	for _, source := range f.Sources {
		evidence, err := s.evidence(source.Claim)
		if err != nil {
			return x, err
		}
		x.Evidence = append(x.Evidence, evidence)
	}
	if by := f.Ending().By; by != (graph.ClaimRef{}) {
		evidence, err := s.evidence(by)
		if x.EndedBy = &evidence; err != nil {
			return x, err
		}
	}
	x.Reason, err = s.reason(&x)
	return x, err
}

func (s *Snapshot) evidence(ref graph.ClaimRef) (Evidence, error) {
	e, claim, err := s.Log.Claim(ref)
	if err != nil {
		return Evidence{}, err
	}
	names := graph.Names{
		Subject: cmp.Or(claim.Subject, "something"), Object: claim.Object, Context: claim.Context, Role: claim.Role,
	}
	evidence := Evidence{
		Source:    graph.Source{Episode: e.Name().ID, Turn: claim.Turn, Quote: claim.Quote, Claim: ref},
		Statement: cmp.Or(claim.Statement, names.Sentence(claim.Predicate)), Extractor: "given", Author: e.Author,
	}
	switch {
	case e.Verdict != nil:
		evidence.Extractor, evidence.Verdict = cmp.Or(e.Verdict.By, evidence.Extractor), e.Verdict.ID()
		evidence.SaidAt = e.Verdict.Later.Said.Time()
		return evidence, nil
	case e.Reading != nil:
		evidence.Extractor = e.Reading.Extractor
	}
	episode, err := s.episodeOf(e)
	if err != nil {
		return Evidence{}, err
	}
	evidence.SaidAt = episode.At.UTC()
	return evidence, nil
}

// reason says in a sentence why a fact stands as it does.
func (s *Snapshot) reason(x *Explanation) (string, error) {
	f := &x.Fact
	if !s.view.Knows(f.Known) {
		return s.withdrawal(f)
	}
	var standing string
	switch f.Status {
	case graph.Upcoming:
		standing = fmt.Sprintf("It does not hold until %s.", f.Valid.From.Day())
	case graph.Current:
		standing = fmt.Sprintf("It has held since %s.", f.Valid.From.Day())
	case graph.Disputed:
		rivals, err := s.Rivals(*f)
		if err != nil {
			return "", err
		}
		standing = "It is disputed: a rival starts at the same instant, and nothing says which was said later."
		for _, rival := range rivals {
			standing += fmt.Sprintf(" Also claimed: %q (%s).", rival.Text(), rival.ID)
		}
	}
	if f.Valid.Open() {
		return standing, nil
	}
	next, _, err := s.Successor(*f)
	if standing != "" {
		standing += " "
	}
	return standing + endingSentence(x, next), err
}

// endingSentence names the rule that ends a fact, and the claim that it acted on.
func endingSentence(x *Explanation, next graph.Fact) string {
	f := &x.Fact
	end := "It ends on " + f.Valid.Until.Day()
	if f.Valid.Empty() {
		end = "It never held"
	} else if f.Status == graph.Deprecated {
		end = "It ended on " + f.Valid.Until.Day()
	}
	var by Evidence
	if x.EndedBy != nil {
		by = *x.EndedBy
	}
	says := fmt.Sprintf("episode %s says %q", by.Episode, by.Statement)
	switch f.Rule {
	case temporal.Stated:
		return end + ", as its own source says, or because an edit removed it from that source."
	case temporal.Expired:
		return end + ": it is a passing state, which expires unless it is stated again."
	case temporal.Ended:
		if by.Verdict != "" {
			return fmt.Sprintf("%s: episode %s replaces it%s. If that is wrong: yore retract %s",
				end, by.Episode, withText(next), by.Verdict)
		}
		if next.ID != "" {
			return fmt.Sprintf("%s: episode %s says that it gave way to %q.", end, by.Episode, next.Text())
		}
		return fmt.Sprintf("%s: episode %s says that it ended.", end, by.Episode)
	case temporal.Displaced:
		return fmt.Sprintf("%s: %s, and only one of them can hold at a time.", end, says)
	case temporal.Upgraded:
		return fmt.Sprintf("%s: %s, which is another version of the same thing.", end, says)
	case temporal.Recast:
		return fmt.Sprintf("%s: %s, which takes over its role.", end, says)
	case temporal.Outvoted:
		return fmt.Sprintf("%s: %s from the same instant, and said so later.", end, says)
	case temporal.Corrected:
		return fmt.Sprintf("%s: %s, later, and that it had been so all along.", end, says)
	case temporal.Overruled:
		if x.EndedBy != nil {
			return fmt.Sprintf("%s: it is a weak claim, and cannot overturn episode %s (%q).",
				end, by.Episode, by.Statement)
		}
		return end + ": it is a weak claim, and cannot revive what had ended."
	}
	return end + ": its extractor doubted it, and it awaits confirmation in the review queue."
}

func withText(successor graph.Fact) string {
	if successor.ID == "" {
		return ""
	}
	return fmt.Sprintf(" with %q", successor.Text())
}

// withdrawal says why a fact is no longer believed.
func (s *Snapshot) withdrawal(f *graph.Fact) (string, error) {
	on := f.Known.Until.Day()
	for _, source := range f.Sources {
		entries, err := s.episodeEntries(f.Scope, source.Episode)
		if err != nil {
			return "", err
		}
		for _, e := range entries {
			switch {
			case e.Known != f.Known.Until:
			case e.Type == graph.TypeRetract && e.Judgement.Targets[0].Triple == nil:
				return fmt.Sprintf("Its episode %s was retracted on %s.", source.Episode, on), nil
			case e.Type == graph.TypeRetract:
				return fmt.Sprintf("It was retracted on %s.", on), nil
			case e.Type == graph.TypeEpisode, e.Type == graph.TypeReading:
				return fmt.Sprintf("Its episode %s was revised or read again on %s.", source.Episode, on), nil
			}
		}
	}
	return fmt.Sprintf("On %s its claims became part of another fact, with an earlier start or another name.", on), nil
}

// Rivals returns the facts that a disputed one is tied with.
func (s *Snapshot) Rivals(f graph.Fact) ([]graph.Fact, error) {
	const mostShown = 8
	var rivals []graph.Fact
	for _, query := range []graph.EdgeQuery{
		{
			Entities: []graph.Key{f.SubjectKey}, Direction: graph.Out,
		}, {Entities: []graph.Key{f.ObjectKey}, Direction: graph.In},
	} {
		found, err := s.neighbours(f.Scope, query, func(e graph.Edge) bool {
			related := (derive.Identity{}).Predicate(e.Predicate).Use && (derive.Identity{}).Predicate(f.Predicate).Use
			return e.Fact != f.Ref && e.Valid.Contains(s.view.AsOf) && (related || e.Predicate == f.Predicate)
		})
		if err != nil {
			return nil, err
		}
		for _, other := range found {
			tied := func(v temporal.Interval) bool {
				return slices.ContainsFunc(f.Disputes(), func(w temporal.Interval) bool { return v.From == w.From })
			}
			if other.Context == f.Context && slices.ContainsFunc(other.Disputes(), tied) {
				rivals = append(rivals, other)
			}
		}
		if len(rivals) > 0 {
			break
		}
	}
	return rivals[:min(len(rivals), mostShown)], nil
}
