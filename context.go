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
	Budget int // the most tokens of its whole text, at four bytes each; 0 for DefaultContextBudget
}

// Context returns the briefing for the start of a session: preferences, key facts, recent changes and open disputes.
func (m *Memory) Context(ctx context.Context, view View, opts ContextOptions) (Reminder, error) {
	if opts.Budget < 0 || opts.Budget > MaxContextBudget {
		return Reminder{}, fmt.Errorf("%w: budget is %d; give 1 to %d", ErrInvalid, opts.Budget, MaxContextBudget)
	}
	budget := cmp.Or(opts.Budget, DefaultContextBudget)
	b, err := query.Brief(ctx, m.graph, m.resolve(view), budget/shortestLine+1)
	if err != nil {
		return Reminder{}, err
	}
	return frame(budget,
		section{"Preferences and feedback", "a preference", b.Preferences},
		section{"Key facts", "a key fact", b.Facts},
		section{"Recent changes", "a recent change", b.Changes},
		section{"Open disputes", "an open dispute", b.Disputes},
	), nil
}
