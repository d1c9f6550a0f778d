package briefing

import (
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

const (
	clearlyRelevant = 0.6
	promptBudget    = 600 // tokens
	promptResults   = 5
	promptShortlist = 12 // before what the session knows is left out
	exchangesInPlay = 3  // a session's last, whose tool calls say which files it works on
)

// AtPrompt returns what a prompt calls for and is new to the session, which most often is nothing: reminders, notes on
// the files in play, and what is clearly relevant. The briefing is good to use even if there is an error.
func AtPrompt(
	ctx context.Context, g *read.Graph, view graph.View, choice models.Choice, in ops.RemindIn,
) (ops.Briefing, error) {
	state := session{in.SessionState, g, view}
	now := occasion{Prompt: in.Prompt, Files: append(filesIn(in.Prompt), state.touched(ctx)...)}
	due, bound, triggerErr := triggered(ctx, g, view, now)
	due, bound = slices.DeleteFunc(due, state.shown), slices.DeleteFunc(bound, state.shown)
	relevant, err := state.relevant(ctx, choice, in.Prompt)
	relevant = slices.DeleteFunc(relevant, func(r query.Result) bool {
		return slices.ContainsFunc(slices.Concat(due, bound), func(note query.Result) bool { return states(note, r) })
	})
	last := section{reason: "relevant to the prompt", results: relevant}
	if len(due)+len(bound) > 0 {
		last.heading = "Relevant to the prompt"
	}
	reminder := frame(promptBudget, remindersSection(due), boundSection(bound), last)
	return reminder, errors.Join(triggerErr, err)
}

// states reports whether r is a note, or a fact that was read from it.
func states(note, r query.Result) bool {
	from := func(source graph.Source) bool { return source.Episode == note.Sources[0].Episode }
	return r.Scope == note.Scope && (r.ID == note.ID || r.Fact != nil && slices.ContainsFunc(r.Sources, from))
}

// A session is what an agent has in its context, and what it can read.
type session struct {
	ops.SessionState
	graph *read.Graph
	view  graph.View
}

func (s session) shown(r query.Result) bool {
	return slices.Contains(s.Shown, ops.ShownKey(r.Scope, r.ID))
}

func (s session) said(r query.Result) bool {
	return slices.ContainsFunc(r.Sources, func(source graph.Source) bool { return slices.Contains(s.Said, source.Episode) })
}

// relevant returns what clearly bears on a prompt, and the session does not know.
func (s session) relevant(ctx context.Context, choice models.Choice, prompt string) ([]query.Result, error) {
	request := query.Request{Query: topicOf(prompt), Limit: promptShortlist}
	if request.Query == "" {
		return nil, nil
	}
	results, err := query.Recall(ctx, s.graph, s.view, request, choice.ForPrompt())
	results = slices.DeleteFunc(results, func(r query.Result) bool {
		return r.Relevance < clearlyRelevant || s.said(r) || isNarration(r)
	})
	// The cut comes first, or to repeat a prompt would dig ever deeper.
	results = slices.DeleteFunc(results[:min(len(results), promptResults)], s.shown)
	for i := range results {
		results[i].Text = focus(results[i].Text, request.Query, ops.MaxQuoteBytes)
	}
	return results, err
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
