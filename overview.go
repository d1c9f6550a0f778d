package yore

import (
	"cmp"
	"context"
	"fmt"

	"github.com/yore/yore/graph/export/viewer"
	"github.com/yore/yore/query"
)

// The number of facts in an [Overview].
const (
	DefaultOverviewFacts = 100
	MaxOverviewFacts     = 2000
)

// An Overview is a part of the graph that is small enough to draw.
type Overview struct {
	Facts    []Fact          `json:"facts"`
	Entities []viewer.Entity `json:"entities"`
	Partial  bool            `json:"partial"` // the neighbourhood goes on past these facts
}

// Overview returns up to limit past, present and upcoming facts around an entity or, given none, around those of which
// most was said lately. A limit of 0 is [DefaultOverviewFacts].
func (m *Memory) Overview(ctx context.Context, view View, around string, limit int) (Overview, error) {
	if m.server != nil {
		return get[Overview](ctx, m, "graph", view, args{"around": around, "limit": limit})
	}
	if limit < 0 || limit > MaxOverviewFacts {
		return Overview{}, fmt.Errorf("%w: limit is %d; give 1 to %d", ErrInvalid, limit, MaxOverviewFacts)
	}
	limit = cmp.Or(limit, DefaultOverviewFacts)
	facts, partial, err := query.Overview(ctx, m.graph.Graph, m.resolve(view).WithAll(), around, limit)
	if err != nil {
		return Overview{}, err
	}
	return Overview{Facts: facts, Entities: viewer.Entities(facts), Partial: partial}, nil
}
