// Package briefing composes what agents are told without asking: at the start of a session, and at each prompt.
package briefing

import (
	"cmp"
	"context"
	"fmt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

const (
	shortestLine   = 10  // tokens
	tokensPerOrder = 100 // of the budget, for each standing order that goes first: they may take about half
	handoffShare   = 9   // each part of the last session's summary may take one in so many bytes
)

// AtStart returns the briefing for the start of a session: what is pinned or due, where work stopped, and then
// standing orders, decisions, lessons and the rest.
func AtStart(ctx context.Context, g *read.Graph, view graph.View, opts ops.ContextIn) (ops.Briefing, error) {
	if opts.Budget < 0 || opts.Budget > ops.MaxContextBudget {
		return ops.Briefing{}, fmt.Errorf("%w: budget is %d; give 1 to %d", graph.ErrInvalid, opts.Budget, ops.MaxContextBudget)
	}
	budget := cmp.Or(opts.Budget, ops.DefaultContextBudget)
	b, err := gather(ctx, g, view, opts.Files, budget/shortestLine+1)
	if err != nil {
		return ops.Briefing{}, err
	}
	lines := func(results []query.Result) []line { return linesOf(results, ops.MaxQuoteBytes) }
	var last []line
	for _, h := range b.Handoffs {
		last = append(last, h.line(min(max(budget*bytesPerToken/handoffShare, headlineBytes/2), ops.MaxQuoteBytes)))
	}
	return frame(budget,
		section{heading: "Pinned", reason: "pinned", lines: wholeLines(b.Pins, ops.MaxPinBytes), leads: len(b.Pins)},
		remindersSection(b.Reminders),
		section{heading: "Where work stopped", reason: "the last session", lines: last, leads: 1},
		boundSection(b.Bound),
		section{
			heading: "Standing orders and preferences", reason: "a preference", lines: lines(b.Preferences),
			leads: budget / tokensPerOrder,
		},
		section{heading: "Decisions", reason: "a decision", lines: lines(b.Decisions)},
		section{heading: "Lessons", reason: "a lesson", lines: lines(b.Lessons)},
		section{heading: "Recent changes", reason: "a recent change", lines: lines(b.Changes), minor: true},
		section{heading: "Key facts", reason: "a key fact", lines: lines(b.Facts), minor: true},
		section{heading: "Open disputes", reason: "an open dispute", lines: lines(b.Disputes), minor: true},
		section{heading: "Lately", reason: "a recent session", lines: lines(b.Lately), minor: true},
	), nil
}

func remindersSection(due []query.Result) section {
	return section{heading: "Reminders", reason: "a reminder", lines: wholeLines(due, ops.MaxQuoteBytes), leads: len(due)}
}

func boundSection(notes []query.Result) section {
	return section{heading: "About the files in play", reason: "about a file in play", lines: wholeLines(notes, ops.MaxQuoteBytes)}
}
