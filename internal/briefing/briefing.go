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

const shortestLine = 10 // tokens

// AtStart returns the briefing for the start of a session: what is pinned, due or bound to the files in play, and then
// preferences, lessons, key facts, recent changes and open disputes.
func AtStart(ctx context.Context, g *read.Graph, view graph.View, opts ops.ContextIn) (ops.Briefing, error) {
	if opts.Budget < 0 || opts.Budget > ops.MaxContextBudget {
		return ops.Briefing{}, fmt.Errorf("%w: budget is %d; give 1 to %d", graph.ErrInvalid, opts.Budget, ops.MaxContextBudget)
	}
	budget := cmp.Or(opts.Budget, ops.DefaultContextBudget)
	b, err := gather(ctx, g, view, opts.Files, budget/shortestLine+1)
	if err != nil {
		return ops.Briefing{}, err
	}
	return frame(budget,
		section{heading: "Pinned", reason: "pinned", results: b.Pins, leads: true, whole: true},
		remindersSection(b.Reminders),
		boundSection(b.Bound),
		section{heading: "Preferences and feedback", reason: "a preference", results: b.Preferences},
		section{heading: "Lessons", reason: "a lesson", results: b.Lessons},
		section{heading: "Key facts", reason: "a key fact", results: b.Facts},
		section{heading: "Recent changes", reason: "a recent change", results: b.Changes},
		section{heading: "Open disputes", reason: "an open dispute", results: b.Disputes},
		section{heading: "Lately", reason: "a recent session", results: b.Lately},
	), nil
}

func remindersSection(due []query.Result) section {
	return section{heading: "Reminders", reason: "a reminder", results: due, leads: true}
}

func boundSection(bound []query.Result) section {
	return section{heading: "About the files in play", reason: "about a file in play", results: bound}
}
