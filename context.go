package yore

import (
	"cmp"
	"context"
	"fmt"

	"github.com/yore/yore/query"
)

// The default and the limit of a briefing's budget, in tokens.
const (
	DefaultContextBudget = 1000
	MaxContextBudget     = 100_000
)

const shortestLine = 10 // tokens

// ContextOptions shape a briefing.
type ContextOptions struct {
	Budget int      // the most tokens of its whole text, at four bytes each; 0 for DefaultContextBudget
	Files  []string // the files in play, which bring up the memories whose paths match
}

// Context returns the briefing for the start of a session: what is pinned, due or bound to the files in play, and then
// preferences, lessons, key facts, recent changes and open disputes.
func (m *Memory) Context(ctx context.Context, view View, opts ContextOptions) (Reminder, error) {
	if m.server != nil {
		return get[Reminder](ctx, m, "context", view, args{"budget": opts.Budget, "file": opts.Files})
	}
	if opts.Budget < 0 || opts.Budget > MaxContextBudget {
		return Reminder{}, fmt.Errorf("%w: budget is %d; give 1 to %d", ErrInvalid, opts.Budget, MaxContextBudget)
	}
	budget := cmp.Or(opts.Budget, DefaultContextBudget)
	b, err := query.Brief(ctx, m.graph.Graph, m.resolve(view), opts.Files, budget/shortestLine+1)
	if err != nil {
		return Reminder{}, err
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

func remindersSection(due []Result) section {
	return section{heading: "Reminders", reason: "a reminder", results: due, leads: true}
}

func boundSection(bound []Result) section {
	return section{heading: "About the files in play", reason: "about a file in play", results: bound}
}
