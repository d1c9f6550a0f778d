package browse

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/temporal"
)

// A LatestRequest chooses facts.
type LatestRequest struct {
	Kind  string        `json:"kind,omitempty"  jsonschema:"only facts of this kind, such as decision"`
	Ended bool          `json:"ended,omitempty" jsonschema:"the facts that have ended, in place of those that hold"`
	Since temporal.Date `json:"since,omitzero" jsonschema:"all that began or ended from this date on, whether or not they still hold"`
	Limit int           `json:"limit,omitempty" jsonschema:"the most facts; 20 by default"`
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
	when := func(f graph.Fact) temporal.Instant { return f.Valid.From }
	if req.Ended {
		when = func(f graph.Fact) temporal.Instant { return f.Valid.Until }
	}
	order := func(a, b graph.Fact) int { return cmp.Or(cmp.Compare(when(b), when(a)), cmp.Compare(a.ID, b.ID)) }
	view.All, some.Facts = req.Ended || !req.Since.IsZero(), []graph.Fact{}
	keep := func(_ *read.Snapshot, facts []graph.Fact) ([]graph.Fact, error) {
		facts = slices.DeleteFunc(facts, func(f graph.Fact) bool {
			outside := f.Valid.Empty() || when(f) > view.AsOf || !req.Since.IsZero() && when(f) < req.Since.Start()
			return outside || req.Kind != "" && f.Kind != req.Kind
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
