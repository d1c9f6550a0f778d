package briefing

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

const (
	promptBudget    = 600 // tokens
	promptResults   = 5
	promptShortlist = 12 // before what the session knows is left out
	exchangesInPlay = 3  // a session's last, whose tool calls say which files it works on
)

// AtPrompt returns what a prompt calls for and is new to the session, which most often is nothing: reminders, notes on
// the files in play, standing orders that apply, and what is clearly relevant. For a failed tool call it returns only
// what solved that before. The briefing is good to use even if there is an error.
func AtPrompt(
	ctx context.Context, g *read.Graph, view graph.View, choice models.Choice, in ops.RemindIn,
) (ops.Briefing, error) {
	state := session{in.SessionState, g, view}
	relevant, err := state.relevant(ctx, choice, in)
	if in.Failed {
		lines := wholeLines(relevant, ops.MaxQuoteBytes)
		return frame(promptBudget, state.unseen(section{heading: "This went wrong before", reason: "an error met before", lines: lines})), err
	}
	now := occasion{Prompt: in.Prompt, Files: append(filesIn(in.Prompt), state.touched(ctx)...)}
	due, bound, triggerErr := triggered(ctx, g, view, now)
	orders, ordersErr := applying(ctx, g, view, in.Prompt)
	orders = slices.DeleteFunc(orders, state.said)
	relevant = slices.DeleteFunc(relevant, func(r query.Result) bool {
		return slices.ContainsFunc(slices.Concat(due, bound, orders), func(told query.Result) bool {
			return states(told, r) || told.Fact != nil && r.Text == told.Text
		})
	})
	sections := []section{
		state.unseen(remindersSection(due)),
		state.unseen(section{heading: "Standing orders", reason: ops.Applies, lines: linesOf(orders, ops.MaxQuoteBytes)}),
		state.unseen(boundSection(bound)),
	}
	last := state.unseen(section{reason: "relevant to the prompt", lines: wholeLines(relevant, ops.MaxQuoteBytes)})
	if slices.ContainsFunc(sections, func(s section) bool { return len(s.lines) > 0 }) {
		last.heading = "Relevant to the prompt"
	}
	return frame(promptBudget, append(sections, last)...), errors.Join(triggerErr, ordersErr, err)
}

// states reports whether r is a note, or a fact that was read from it.
func states(note, r query.Result) bool {
	from := func(source graph.Source) bool { return source.Episode == note.Sources[0].Episode }
	return r.Scope == note.Scope && (r.ID == note.ID || note.Fact == nil && r.Fact != nil && slices.ContainsFunc(r.Sources, from))
}

// A session is what an agent has in its context, and what it can read.
type session struct {
	ops.SessionState
	graph *read.Graph
	view  graph.View
}

// unseen returns a section without the lines that the session was shown before.
func (s session) unseen(of section) section {
	of.lines = slices.DeleteFunc(of.lines, func(l line) bool {
		l.Reason = of.reason
		return slices.Contains(s.Shown, l.Key())
	})
	return of
}

func (s session) said(r query.Result) bool {
	return slices.ContainsFunc(r.Sources, func(source graph.Source) bool { return slices.Contains(s.Said, source.Episode) })
}

// relevant returns what clearly bears on a prompt, and was not said in the session itself. What it was shown counts
// towards the limit, or to repeat a prompt would dig ever deeper.
func (s session) relevant(ctx context.Context, choice models.Choice, in ops.RemindIn) ([]query.Result, error) {
	request := query.Request{Query: topicOf(in.Prompt), Limit: promptShortlist, Explain: true}
	if request.Query == "" {
		return nil, nil
	}
	results, err := query.Recall(ctx, s.graph, s.view, request, choice.ForPrompt())
	results = slices.DeleteFunc(results, func(r query.Result) bool {
		return !bearsOn(r, request.Query) || s.said(r) || isNarration(r) || isPassing(r, s.view) || isWithdrawn(r)
	})
	results, outcomeErr := withOutcomes(ctx, s.graph, s.view, results[:min(len(results), promptResults)], in.Failed)
	for i := range results {
		results[i].Text = focus(results[i].Text, request.Query, ops.MaxQuoteBytes)
	}
	return slices.DeleteFunc(results, s.said), errors.Join(err, outcomeErr)
}

// isWithdrawn reports whether a passage was rewound, or most of it retracted.
func isWithdrawn(r query.Result) bool {
	return r.Rewound || 2*len(strings.Join(r.Retracted, "")) > len(r.Text)
}

// touched returns the files that the tool calls of a session's last exchanges named, the latest first.
func (s session) touched(ctx context.Context) (files []string) {
	for _, id := range slices.Backward(s.Said[max(len(s.Said)-exchangesInPlay, 0):]) {
		episode, _ := s.graph.Episode(ctx, s.view, id) // it may still be in the inbox, or purged
		for _, turn := range slices.Backward(episode.Turns) {
			if turn.Speaker == graph.SpeakerTool {
				files = append(files, filesIn(turn.Text)...)
			}
		}
	}
	return files
}
