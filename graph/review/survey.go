package review

import (
	"context"
	"iter"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/read"
)

// A survey looks for the items of one scope. It holds a batch of them at a time.
type survey struct {
	graph    *read.Graph
	view     graph.View
	answered bool // whether it wants those too that the user has answered
	take     func(Item)
}

// gather passes on the items of every source, with or without those that were answered.
func gather(ctx context.Context, g *read.Graph, view graph.View, answered bool, take func(Item)) error {
	for _, view.Scopes = range read.EachAlone(view.Scopes) {
		if err := (survey{g, view, answered, take}).run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (v survey) run(ctx context.Context) error {
	var mentioned census
	defer mentioned.close()
	predicates := predicateCensus{}
	examine := func(s *read.Snapshot, facts []graph.Fact) ([]graph.Fact, error) {
		mentioned.count(facts)
		predicates.count(facts)
		items, err := unsettled(s, facts, v.answered)
		if err != nil {
			return nil, err
		}
		return nil, v.offer(s, items)
	}
	for _, err := range v.graph.ScanFacts(ctx, v.view.WithAll(), graph.Filter{}, examine) {
		return err // no facts are passed on, so only a failure arrives here
	}
	if len(predicates) == 0 {
		return nil
	}
	folds, err := predicates.duplicates(ctx, v.view.Scopes[0])
	if err != nil {
		return err
	}
	if err := v.graph.Read(ctx, v.view, func(s *read.Snapshot) error { return v.offer(s, folds) }); err != nil {
		return err
	}
	if err := inBatches(ctx, v, mentioned.oppositions(ctx), contradictions); err != nil {
		return err
	}
	return v.overEntities(ctx, &mentioned)
}

// overEntities looks for ambiguous ends and for duplicates, in one reading of the census.
func (v survey) overEntities(ctx context.Context, mentioned *census) error {
	var matcher names.Matcher
	defer matcher.Close()
	sharedObjects := func(yield func(graph.Key, error) bool) {
		for e, err := range mentioned.entities(ctx) {
			matcher.Add(e.entry())
			if (err != nil || e.holders > 1) && !yield(e.key, err) {
				return
			}
		}
		mentioned.close() // to make room for the pairs
	}
	if err := inBatches(ctx, v, sharedObjects, ambiguousEnds); err != nil {
		return err
	}
	v.view = v.view.WithAll() // a fact that has ended still tells two entities apart
	return inBatches(ctx, v, matcher.Pairs(ctx), func(s *read.Snapshot, pairs []names.Pair) ([]Item, error) {
		return duplicates(s, v.view.Scopes[0], pairs)
	})
}

// inBatches offers the items that some leads give. It lets go of the store between batches.
func inBatches[T any](
	ctx context.Context, v survey, leads iter.Seq2[T, error], follow func(*read.Snapshot, []T) ([]Item, error),
) error {
	var batch []T
	flush := func(s *read.Snapshot) error {
		items, err := follow(s, batch)
		if batch = batch[:0]; err != nil {
			return err
		}
		return v.offer(s, items)
	}
	for lead, err := range leads {
		if batch = append(batch, lead); err == nil && len(batch) == read.BatchSize {
			err = v.graph.Read(ctx, v.view, flush)
		}
		if err != nil {
			return err
		}
	}
	if len(batch) == 0 {
		return nil
	}
	return v.graph.Read(ctx, v.view, flush)
}

func (v survey) offer(s *read.Snapshot, items []Item) (err error) {
	if !v.answered {
		items, err = stillOpen(s, items)
	}
	for _, item := range items {
		v.take(item)
	}
	return err
}

// stillOpen leaves out the items that the user has answered, by a dismissal, a split or an unfolding. s has one scope.
func stillOpen(s *read.Snapshot, items []Item) ([]Item, error) {
	if len(items) == 0 || len(s.Scopes) == 0 {
		return nil, nil
	}
	scope, questions := s.Scopes[0], make([]string, len(items))
	for i := range items {
		questions[i] = items[i].question
	}
	dismissed, err := s.Dismissed(scope.Scope, questions)
	if err != nil {
		return nil, err
	}
	var open []Item
	for i, item := range items {
		parted := slices.ContainsFunc(item.Names, scope.WasSplit) ||
			slices.ContainsFunc(item.Predicates, scope.WasUnfolded)
		if !dismissed[i] && !parted {
			open = append(open, item)
		}
	}
	return open, nil
}
