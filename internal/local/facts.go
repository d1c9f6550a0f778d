package local

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

func (s *Store) facts(ctx context.Context, view ops.View, filter graph.Filter) ([]graph.Fact, error) {
	facts, err := collect(s.Graph.Facts(ctx, s.Resolve(view), filter))
	return read.SortFacts(facts), err
}

func (s *Store) eachFact(ctx context.Context, view ops.View, filter graph.Filter) iter.Seq2[graph.Fact, error] {
	return s.Graph.SortedFacts(ctx, s.Resolve(view), filter)
}

// history lists past, present and upcoming facts, oldest first. Their status is judged at the view's time.
func (s *Store) history(ctx context.Context, view ops.View, filter graph.Filter) ([]graph.Fact, error) {
	view.All = true
	predicate := vocab.Lookup(filter.Predicate)
	if predicate.Use {
		filter.Predicate = "" // a new version may have been recorded under another predicate of use
	}
	facts, err := s.facts(ctx, view, filter)
	if predicate.Use {
		facts = lineage(facts, predicate.Name)
	}
	slices.SortStableFunc(facts, func(a, b graph.Fact) int { return cmp.Compare(a.Valid.From, b.Valid.From) })
	return facts, err
}

// lineage keeps the facts that have a predicate, and those that took their place in turn.
func lineage(facts []graph.Fact, predicate string) []graph.Fact {
	successors := make(map[string]string, len(facts))
	for _, f := range facts {
		successors[f.ID] = f.SupersededBy
	}
	kept := map[string]bool{}
	for _, f := range facts {
		if f.Predicate == predicate {
			for id := f.ID; id != "" && !kept[id]; id = successors[id] {
				kept[id] = true
			}
		}
	}
	return slices.DeleteFunc(facts, func(f graph.Fact) bool { return !kept[f.ID] })
}

func (s *Store) neighbors(ctx context.Context, view ops.View, in ops.NeighborsIn) ([]graph.Fact, error) {
	facts, err := collect(s.eachNeighbor(ctx, view, in))
	return ops.OrEmpty(facts), err
}

func (s *Store) eachNeighbor(ctx context.Context, view ops.View, in ops.NeighborsIn) iter.Seq2[graph.Fact, error] {
	return query.Neighbors(ctx, s.Graph.Graph, s.Resolve(view), in.Entity, cmp.Or(in.Depth, 1))
}

func (s *Store) mentionedWith(ctx context.Context, view ops.View, in ops.AboutIn) ([]mention.Companion, error) {
	return mention.With(ctx, s.Graph.Graph, s.Resolve(view), in.Entity)
}

func (s *Store) path(ctx context.Context, view ops.View, in ops.PathIn) ([]graph.Fact, error) {
	return query.Path(ctx, s.Graph.Graph, s.Resolve(view), in.From, in.To)
}

func (s *Store) diff(ctx context.Context, view ops.View, in ops.DiffIn) (graph.Difference, error) {
	from, err := ops.ParseDate(in.From)
	if err != nil {
		return graph.Difference{}, graph.Invalidf("from: %v", err)
	} else if from.IsZero() {
		return graph.Difference{}, graph.Invalidf("a diff needs a time to start from")
	}
	to, err := ops.ParseDate(in.To)
	if err != nil {
		return graph.Difference{}, graph.Invalidf("to: %v", err)
	}
	view.AsOf = cmp.Or(to, view.AsOf)
	v := s.Resolve(view)
	diff, err := s.Graph.Diff(ctx, v, in.Filter, from.Last(), v.AsOf)
	diff.Added, diff.Retired = read.SortFacts(diff.Added), read.SortFacts(diff.Retired)
	return diff, err
}

func (s *Store) why(ctx context.Context, view ops.View, in ops.ID) (read.Explanation, error) {
	return s.Graph.Why(ctx, s.Resolve(view), in.ID)
}

func (s *Store) about(ctx context.Context, view ops.View, in ops.AboutIn) (query.Profile, error) {
	return query.About(ctx, s.Graph.Graph, s.Resolve(view), in.Entity)
}

func (s *Store) rejected(ctx context.Context, view ops.View, in ops.RejectedIn) ([]read.Rejected, error) {
	view.All = true
	return s.Graph.Rejected(ctx, s.Resolve(view), in.Episode, cmp.Or(max(in.Limit, 0), ops.DefaultRejectedLimit))
}
