package local

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

func (s *Store) retract(ctx context.Context, view ops.View, in ops.ID) (graph.Correction, error) {
	return s.Graph.Retract(ctx, s.ScopesIn(view), in.ID)
}

func (s *Store) restore(ctx context.Context, view ops.View, in ops.ID) (graph.Correction, error) {
	return s.Graph.Restore(ctx, s.ScopesIn(view), in.ID)
}

func (s *Store) correct(ctx context.Context, view ops.View, in ops.CorrectIn) (graph.Correction, error) {
	scopes, object := s.ScopesIn(view), in.Value
	found, err := s.Graph.Find(ctx, scopes, in.ID)
	if err != nil {
		return graph.Correction{}, err
	}
	if fact := found.Fact; fact != nil {
		object = s.Redaction().Object(fact.Subject, fact.Predicate, object)
	}
	c, err := s.Graph.Correct(ctx, scopes, in.ID, object)
	if err != nil {
		return graph.Correction{}, err
	}
	c.Object = object
	return c, nil
}

func (s *Store) merge(ctx context.Context, view ops.View, in ops.MergeIn) (graph.Correction, error) {
	return s.rule(view, func(scope graph.Scope) (graph.Correction, error) {
		return s.Graph.Merge(ctx, scope, in.Alias, in.Into, in.DryRun)
	})
}

func (s *Store) split(ctx context.Context, view ops.View, in ops.SplitIn) (graph.Correction, error) {
	return s.rule(view, func(scope graph.Scope) (graph.Correction, error) {
		return s.Graph.Split(ctx, scope, in.Alias, in.DryRun)
	})
}

func (s *Store) declare(ctx context.Context, view ops.View, in ops.DeclareIn) (graph.Correction, error) {
	return s.rule(view, func(scope graph.Scope) (graph.Correction, error) {
		return s.Graph.Declare(ctx, scope, in.Predicate, in.Single, in.DryRun)
	})
}

func (s *Store) fold(ctx context.Context, view ops.View, in ops.FoldIn) (graph.Correction, error) {
	return s.rule(view, func(scope graph.Scope) (graph.Correction, error) {
		return s.Graph.Fold(ctx, scope, in.Predicate, in.Into, in.DryRun)
	})
}

// rule makes a ruling in the one scope of view.
func (s *Store) rule(view ops.View, do func(graph.Scope) (graph.Correction, error)) (graph.Correction, error) {
	scope, err := s.OneScope(view)
	if err != nil {
		return graph.Correction{}, err
	}
	return do(scope)
}

func (s *Store) predicates(ctx context.Context, view ops.View, _ ops.Nothing) ([]ops.Predicate, error) {
	entries, err := s.Graph.Predicates(ctx, s.ScopesIn(view)[0], temporal.Forever)
	predicates := make([]ops.Predicate, len(entries))
	for i, entry := range entries {
		predicates[i] = ops.PredicateOf(entry)
	}
	return predicates, err
}

func (s *Store) review(ctx context.Context, view ops.View, page ops.Page) (ops.ReviewPage, error) {
	limit := math.MaxInt // a cursor's item may have moved anywhere
	if page.Cursor == "" && page.Limit > 0 && page.Limit <= ops.MaxPage {
		limit = page.Limit + 1
	}
	queue, err := review.List(ctx, s.Graph.Graph, s.Resolve(view), limit)
	if err != nil {
		return ops.ReviewPage{}, err
	}
	start, end, next, err := page.Cut(len(queue.Items), func(i int) string { return queue.Items[i].ID })
	queue.Items = ops.OrEmpty(queue.Items[start:end])
	return ops.ReviewPage{Queue: queue, Sequel: ops.Sequel{Next: next}}, err
}

func (s *Store) accept(ctx context.Context, view ops.View, in ops.ID) (ops.Acceptance, error) {
	item, correction, err := review.Accept(ctx, s.Graph, s.ScopesIn(view), in.ID)
	return ops.Acceptance{Item: item, Correction: correction}, err
}

func (s *Store) dismiss(ctx context.Context, view ops.View, in ops.ID) (review.Item, error) {
	return review.Dismiss(ctx, s.Graph, s.ScopesIn(view), in.ID)
}

// purge takes the view's scopes as they are, so that no default is ever erased whole.
func (s *Store) purge(ctx context.Context, view ops.View, in ops.PurgeIn) (ops.Erasure, error) {
	purge, err := s.Graph.Purge(ctx, in.Selection(view.Scopes), !in.Yes)
	if errors.Is(err, graph.ErrNotFound) { // an item of the review queue stands for its own fact
		in.Episodes = slices.Clone(in.Episodes)
		for i, id := range in.Episodes {
			if item, err := review.Find(ctx, s.Graph.Graph, view.Scopes, id); err == nil && len(item.Facts) > 0 {
				in.Episodes[i] = item.Facts[0]
			} else if err == nil {
				return ops.Erasure{}, graph.Invalidf("%s is only a proposal (%s): dismiss it, or purge a name with --entity", id, item.Proposal)
			}
		}
		purge, err = s.Graph.Purge(ctx, in.Selection(view.Scopes), !in.Yes)
	}
	return ops.Erasure{Purge: purge, Erased: in.Yes && len(purge.Episodes)+purge.Rulings > 0}, err
}
