package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// Overview returns up to limit facts, nearest first, around an entity or, given none, around those of which the latest
// facts say most. It reads a bounded number of edges whatever the size of the store, and reports whether it left any
// out.
func Overview(
	ctx context.Context, g *read.Graph, view graph.View, around string, limit int,
) (facts []graph.Fact, partial bool, err error) {
	facts, err = readFacts(ctx, g, view, func(snapshot *read.Snapshot) ([]graph.Ref, error) {
		s := survey{snapshot: snapshot, limit: limit, taken: map[graph.Ref]bool{}, reached: map[graph.Key]bool{}}
		err := s.walk(ctx, around)
		partial = s.partial
		return s.refs, err
	})
	return facts, partial, err
}

// A survey is a breadth-first search that takes a share of each entity's edges, so that no hub fills the picture.
type survey struct {
	snapshot *read.Snapshot
	limit    int
	refs     []graph.Ref
	taken    map[graph.Ref]bool
	reached  map[graph.Key]bool
	partial  bool
}

func (s *survey) walk(ctx context.Context, around string) error {
	if around != "" {
		return s.spread(ctx, s.snapshot.Key(around), s.limit)
	}
	const sample = 1000
	latest, err := s.snapshot.LatestFacts(sample)
	if err != nil {
		return err
	}
	for _, origin := range mostMentioned(latest) {
		if err := s.spread(ctx, origin, s.share()); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) share() int { return max(s.limit/5, 1) }

// spread takes up to first edges of origin, and then a share of those of each entity that it reaches.
func (s *survey) spread(ctx context.Context, origin graph.Key, first int) error {
	for queue, share := []graph.Key{origin}, first; len(queue) > 0; queue, share = queue[1:], s.share() {
		entity := queue[0]
		if s.reached[entity] {
			continue
		}
		if err := ctx.Err(); err != nil || s.partial && len(s.refs) == s.limit {
			return err
		}
		s.reached[entity] = true
		edges, err := s.snapshot.Edges(graph.EdgeQuery{Entities: []graph.Key{entity}, PerEntity: share + 1})
		if err != nil {
			return err
		}
		for i, edge := range edges {
			switch {
			case s.taken[edge.Fact]:
			case i >= share || len(s.refs) == s.limit:
				s.partial = true
			default:
				s.taken[edge.Fact], s.refs, queue = true, append(s.refs, edge.Fact), append(queue, edge.Other)
			}
		}
	}
	return nil
}

func mostMentioned(facts []graph.Fact) []graph.Key {
	mentions, names := map[graph.Key]int{}, map[graph.Key]string{}
	for _, f := range facts {
		mentions[f.SubjectKey]++
		mentions[f.ObjectKey]++
		names[f.SubjectKey], names[f.ObjectKey] = f.Subject, f.Object
	}
	return slices.SortedFunc(maps.Keys(mentions), func(a, b graph.Key) int {
		return cmp.Or(cmp.Compare(mentions[b], mentions[a]), cmp.Compare(names[a], names[b]))
	})
}
