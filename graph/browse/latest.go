package browse

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// A LatestRequest chooses facts.
type LatestRequest struct {
	Kind  string `json:"kind,omitempty"  jsonschema:"only facts of this kind, such as decision"`
	Ended bool   `json:"ended,omitempty" jsonschema:"the facts that have ended, in place of those that hold"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most facts; 20 by default"`
}

// Some is the first of some facts.
type Some struct {
	Facts []graph.Fact `json:"facts"`
	Total int          `json:"total"`
}

// Latest returns the facts that began last, or that ended last, by the time in view.
func Latest(ctx context.Context, g *read.Graph, view graph.View, req LatestRequest) (some Some, _ error) {
	limit, err := limitOr(req.Limit, 20)
	if err != nil {
		return some, err
	} else if req.Kind != "" && !slices.Contains(graph.Kinds, req.Kind) {
		return some, graph.Invalidf("kind is %.40q; give one of %v", req.Kind, graph.Kinds)
	}
	order := func(a, b graph.Fact) int {
		if req.Ended {
			return cmp.Or(cmp.Compare(b.Valid.Until, a.Valid.Until), cmp.Compare(a.ID, b.ID))
		}
		return cmp.Or(cmp.Compare(b.Valid.From, a.Valid.From), cmp.Compare(a.ID, b.ID))
	}
	view.All, some.Facts = req.Ended, []graph.Fact{}
	keep := func(_ *read.Snapshot, facts []graph.Fact) ([]graph.Fact, error) {
		facts = slices.DeleteFunc(facts, func(f graph.Fact) bool {
			return req.Kind != "" && f.Kind != req.Kind || req.Ended && (f.Valid.Empty() || f.Valid.Until > view.AsOf)
		})
		some.Total, some.Facts = some.Total+len(facts), append(some.Facts, facts...)
		slices.SortFunc(some.Facts, order)
		some.Facts = some.Facts[:min(len(some.Facts), limit)]
		return nil, nil
	}
	for _, err := range g.ScanFacts(ctx, view, graph.Filter{}, keep) {
		return some, err // no facts are passed on, so only a failure arrives here
	}
	return some, g.Read(ctx, view, func(s *read.Snapshot) error { return s.Cite(some.Facts) })
}
