package briefing

import (
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/query"
)

const turnsAhead = 12 // in which the outcome of a turn is looked for

var (
	trouble = lazy.Regexp(`\bE[A-Z]{4,}\b|` +
		`(?i)\b(error|fail(s|ed|ing|ure)?|exception|panic|crash(es|ed)?|refused|denied|broken|timed out)\b`)
	remedy = lazy.Regexp(
		`(?i)\b(fix(ed)?|solved|resolved|cause[sd]?|because|culprit|works|worked|pass(es|ing)?|green|had to|workaround)\b`)
)

// withOutcomes follows each turn that asks for something or reports trouble with what came of it: the symptom is
// what a prompt resembles, and the fix is what it needs. With onlySolved, nothing is kept that has no remedy.
func withOutcomes(
	ctx context.Context, g *read.Graph, view graph.View, results []query.Result, onlySolved bool,
) (all []query.Result, err error) {
	if len(results) == 0 {
		return nil, nil
	}
	err = g.Read(ctx, view, func(s *read.Snapshot) error {
		for _, r := range results {
			outcome, err := outcomeOf(s, r)
			if err != nil {
				return err
			}
			story := append([]query.Result{r}, outcome...)
			if onlySolved && len(outcome) == 0 && !isRemedy(r) {
				continue
			}
			for _, part := range story {
				if !slices.ContainsFunc(all, func(told query.Result) bool { return told.ID == part.ID && told.Scope == part.Scope }) {
					all = append(all, part)
				}
			}
		}
		return nil
	})
	return all, err
}

func isRemedy(r query.Result) bool {
	return r.Speaker != graph.SpeakerTool && remedy().MatchString(r.Text) || r.Fact != nil && r.Fact.Kind == graph.Lesson
}

// outcomeOf returns the assistant's turn that settles r, if there is one. Trouble may take an exchange or two to solve.
func outcomeOf(s *read.Snapshot, r query.Result) ([]query.Result, error) {
	troubled := trouble().MatchString(r.Text)
	if r.Speaker == "" || r.Speaker == graph.SpeakerAssistant && (!troubled || isRemedy(r)) {
		return nil, nil
	}
	x, err := s.Excerpt(r.ID, graph.Extent{Context: turnsAhead})
	if errors.Is(err, graph.ErrNotFound) || err == nil && x.Scope != r.Scope {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var answer []graph.Ref
	for _, p := range x.Passages[slices.IndexFunc(x.Passages, func(p graph.Piece) bool { return p.Focus })+1:] {
		turn := query.Result{Speaker: p.Speaker, Text: p.Text}
		switch {
		case p.Speaker != graph.SpeakerAssistant || isNarration(turn):
		case troubled && isRemedy(turn):
			return standingOf(s, []graph.Ref{p.Ref})
		case p.Episode == x.Episode:
			answer = []graph.Ref{p.Ref}
		}
	}
	return standingOf(s, answer)
}
