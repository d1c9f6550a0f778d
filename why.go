package yore

import (
	"context"
	"fmt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

type (
	// An Explanation says where a fact came from, and why it stands as it does.
	Explanation = read.Explanation
	// Evidence is one claim, and who made it of what.
	Evidence = read.Evidence
	// A Difference is the facts that hold on one side of a change only.
	Difference = graph.Difference
)

// Why explains the fact with the given id, even one that has ended or was retracted.
func (m *Memory) Why(ctx context.Context, view View, id string) (Explanation, error) {
	if m.server != nil {
		return get[Explanation](ctx, m, "why", view, args{"id": id})
	}
	return m.graph.Why(ctx, m.resolve(view), id)
}

// Diff returns what holds at the view's time and did not at from, and the reverse. It reads from as a view reads AsOf.
func (m *Memory) Diff(ctx context.Context, view View, filter Filter, from Date) (Difference, error) {
	if from.IsZero() {
		return Difference{}, fmt.Errorf("%w: a diff needs a time to start from", ErrInvalid)
	}
	if m.server != nil {
		return get[Difference](ctx, m, "diff", view, filterArgs(filter).With(args{"from": from}))
	}
	v := m.resolve(view)
	diff, err := m.graph.Diff(ctx, v, filter, from.Last(), v.AsOf)
	diff.Added, diff.Retired = read.SortFacts(diff.Added), read.SortFacts(diff.Retired)
	return diff, err
}
