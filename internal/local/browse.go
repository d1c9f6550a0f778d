package local

import (
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/undo"
	"github.com/yore/yore/internal/ops"
)

// onGraph adapts a read that needs only the graph.
func onGraph[In, Out any](
	do func(context.Context, *read.Graph, graph.View, In) (Out, error),
) func(*Store, context.Context, ops.View, In) (Out, error) {
	return func(s *Store, ctx context.Context, view ops.View, in In) (Out, error) {
		return do(ctx, s.Graph.Graph, s.Resolve(view), in)
	}
}

func (*Store) date(_ context.Context, _ ops.View, in ops.DateIn) (ops.Period, error) {
	date, err := ops.ParseDate(in.Text)
	if err != nil {
		return ops.Period{}, graph.Invalidf("%v", err)
	}
	return ops.Period{First: date.Start().Time(), Last: date.Last().Time()}, nil
}

func (s *Store) retractSession(ctx context.Context, view ops.View, in ops.ID) (graph.Correction, error) {
	view.All = true
	session, err := browse.ReadSession(ctx, s.Graph.Graph, s.Resolve(view), browse.SessionRequest{ID: in.ID, Whole: true})
	if err != nil {
		return graph.Correction{}, err
	}
	return s.Graph.RetractAll(ctx, session.Scope, session.Episodes())
}

func (s *Store) changes(ctx context.Context, view ops.View, in undo.Request) ([]undo.Change, error) {
	return undo.List(ctx, s.Graph, s.ScopesIn(view), in)
}

func (s *Store) undo(ctx context.Context, view ops.View, in ops.ID) (graph.Correction, error) {
	return undo.Undo(ctx, s.Graph, s.ScopesIn(view), in.ID)
}

func (s *Store) verdicts(ctx context.Context, view ops.View, in ops.Limit) (review.Checklist, error) {
	return review.Verdicts(ctx, s.Graph.Graph, s.Resolve(view), in.Limit)
}

func (s *Store) confirmVerdict(ctx context.Context, view ops.View, in ops.ID) (graph.Correction, error) {
	return review.Confirm(ctx, s.Graph, s.ScopesIn(view), in.ID)
}
