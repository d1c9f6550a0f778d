package undo

import (
	"context"
	"fmt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/review"
)

var verbs = map[graph.RecordType]string{
	graph.TypeRetract: "Retracted", graph.TypeRestore: "Restored",
	graph.TypeConfirm: "Confirmed", graph.TypeUnconfirm: "Took back the confirmation of",
	graph.TypeOverturn: "Overturned the verdict that", graph.TypeUphold: "Restored the verdict that",
}

// describe says in a sentence what c did, and to which fact or name. Of a dismissal it can tell only a verdict.
func describe(s *read.Snapshot, c *Change) (err error) {
	switch e := c.records[0]; {
	case e.Ruling != nil:
		c.Text = rulingText(e)
		if isAboutName(e) {
			c.Name = e.Ruling.Name
		}
	case e.Verdict != nil:
		c.Text, c.Fact, err = verdictText(s, c.Scope, verbs[e.Type], e.Verdict)
	case e.Episode != nil:
		c.Text, c.Fact, err = decisionText(s, c.Scope, e.Episode)
	case e.Judgement != nil:
		err = describeJudgement(s, c)
	default:
		var v *read.Verdict
		if v, err = s.Verdict(e.Dismissal.Item); v != nil && e.Type == graph.TypeDismiss {
			c.Text, c.Fact, err = verdictText(s, c.Scope, "Confirmed the verdict that", &v.Verdict)
		} else if v != nil {
			c.Text, c.Fact, err = verdictText(s, c.Scope, "Took back the confirmation that", &v.Verdict)
		}
	}
	return err
}

func rulingText(e *derive.Entry) string {
	switch r := e.Ruling; {
	case e.Type == graph.TypeMerge:
		return fmt.Sprintf("Merged “%s” into “%s”", r.Name, r.Into)
	case e.Type == graph.TypeSplit:
		return fmt.Sprintf("Made “%s” a name of its own again", r.Name)
	case e.Type == graph.TypeLift:
		return fmt.Sprintf("Gave “%s” its former meaning", r.Name)
	case e.Type == graph.TypeDeclare && r.Single:
		return fmt.Sprintf("Declared that “%s” has one value at a time", r.Name)
	case e.Type == graph.TypeDeclare:
		return fmt.Sprintf("Declared that “%s” has many values", r.Name)
	case r.Into == "":
		return fmt.Sprintf("Made “%s” a predicate of its own again", r.Name)
	default:
		return fmt.Sprintf("Folded “%s” into “%s”", r.Name, r.Into)
	}
}

func verdictText(s *read.Snapshot, scope graph.Scope, verb string, v *graph.Verdict) (text, fact string, _ error) {
	worded := read.Verdict{Scope: scope, Verdict: *v}
	if err := s.Word(&worded); err != nil {
		return "", "", err
	}
	later, earlier := worded.Sides[0], worded.Sides[1]
	return fmt.Sprintf("%s “%s” %s “%s”", verb, later.Text, v.Finding.Verb(), earlier.Text), earlier.Fact, nil
}

// decisionText describes the episode by which an item of the review queue was accepted.
func decisionText(s *read.Snapshot, scope graph.Scope, e *graph.Episode) (text, fact string, _ error) {
	if len(e.Facts) == 0 {
		return "Added " + e.ID, "", nil
	}
	claim, verb := &e.Facts[0], "Kept"
	if claim.Ended {
		verb = "Ended"
	}
	said, err := s.Said(scope, e.ID, claim.Triple())
	return fmt.Sprintf("%s “%s”", verb, said.Text), said.Fact, err
}

func describeJudgement(s *read.Snapshot, c *Change) error {
	e, last := c.records[0], c.records[len(c.records)-1]
	target := e.Judgement.Targets[0]
	if target.Triple == nil {
		return describeEpisode(s, c, target.Episode)
	}
	then, err := read.NewSnapshot(s.Store, s.Log, believing(s.View(), e))
	if err != nil {
		return err
	}
	said, err := then.Said(c.Scope, target.Episode, *target.Triple)
	c.Text, c.Fact = fmt.Sprintf("%s “%s”", verbs[e.Type], said.Text), said.Fact
	switch {
	case last.Episode != nil && len(last.Claims()) > 0:
		c.Text = fmt.Sprintf("Corrected “%s” to “%s”", said.Text, last.Claims()[0].Text())
	case last != e && last.Type != e.Type && e.Type == graph.TypeRestore:
		c.Text += ", in place of its correction"
	case last != e && last.Type != e.Type:
		c.Text = fmt.Sprintf("Corrected “%s” again", said.Text)
	case last != e:
		c.Text += fmt.Sprintf(" and %d more", len(c.records)-1)
	}
	return err
}

// believing returns the view at a time when the target of a judgement was believed.
func believing(view graph.View, e *derive.Entry) graph.View {
	if view.KnownAt = e.Known; e.Type == graph.TypeRetract {
		view.KnownAt--
	}
	return view
}

func describeEpisode(s *read.Snapshot, c *Change, id string) error {
	name := derive.EpisodeName{Scope: c.Scope, ID: id}
	states, err := derive.LoadStates(s.Store, s.Log, []derive.EpisodeName{name})
	if err != nil {
		return err
	}
	c.Text = verbs[c.Type] + " " + id
	switch r := states[name].Current(); {
	case r == nil:
	case r.Episode.Origin == graph.OriginReview:
		c.Text, c.Fact, err = decisionText(s, c.Scope, r.Episode)
		c.Text = verbs[c.Type] + " the decision: " + c.Text
	default:
		c.Text = fmt.Sprintf("%s all of “%s”", verbs[c.Type], r.Episode.Caption())
	}
	return err
}

// describeDismissals finds what was proposed, which the log does not hold, so that a purge has nothing to miss.
func describeDismissals(ctx context.Context, g *read.Graph, view graph.View, changes []Change) error {
	var questions []string
	for _, c := range changes {
		if c.Text == "" {
			questions = append(questions, c.records[0].Dismissal.Item)
		}
	}
	if len(questions) == 0 {
		return nil
	}
	items, err := review.Questions(ctx, g, view, questions)
	for i := range changes {
		if c := &changes[i]; c.Text == "" {
			verb := "Dismissed"
			if c.Type == graph.TypeReopen {
				verb = "Put back in Review"
			}
			item, asked := items[c.records[0].Dismissal.Item]
			if c.Text = verb + " a proposal that no longer applies"; asked {
				c.Text = verb + " the proposal to " + item.Proposal
			}
			if len(item.Facts) > 0 {
				c.Fact = item.Facts[0]
			}
		}
	}
	return err
}
