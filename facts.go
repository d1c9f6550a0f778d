package yore

import (
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

type (
	// A Fact is a triple with the time for which it holds.
	Fact = graph.Fact
	// A Source is where a fact or a passage was said.
	Source = graph.Source
	// Status is how a fact stands at the time asked about.
	Status = graph.Status
	// A Filter narrows a list of facts to an entity, a predicate or both.
	Filter = graph.Filter
)

// The statuses of a fact.
const (
	Current    = graph.Current
	Disputed   = graph.Disputed
	Deprecated = graph.Deprecated
	Upcoming   = graph.Upcoming
)

// Facts lists the facts in view by subject, predicate and start. The filter's entity may stand on either side.
func (m *Memory) Facts(ctx context.Context, view View, filter Filter) ([]Fact, error) {
	return ops.Facts.Call(ctx, m.m, view, filter)
}

// History lists past, present and upcoming facts, oldest first. Their status is judged at the view's time.
func (m *Memory) History(ctx context.Context, view View, filter Filter) ([]Fact, error) {
	return ops.History.Call(ctx, m.m, view, filter)
}

// Neighbors returns the facts within depth edges of entity, in either direction.
func (m *Memory) Neighbors(ctx context.Context, view View, entity string, depth int) ([]Fact, error) {
	return ops.Neighbors.Call(ctx, m.m, view, ops.NeighborsIn{Entity: entity, Depth: depth})
}

// Path returns a shortest chain of facts between two entities, in order, or nothing if there is none.
func (m *Memory) Path(ctx context.Context, view View, from, to string) ([]Fact, error) {
	return ops.Path.Call(ctx, m.m, view, ops.PathIn{From: from, To: to})
}
