package yore

import (
	"context"

	"github.com/yore/yore/query"
)

// A Profile is one page on an entity.
type Profile = query.Profile

// About returns what holds of an entity, what changed and what is disputed, with its community, lessons and passages.
// It needs no model and no consolidation. The page on an unknown entity is empty.
func (m *Memory) About(ctx context.Context, view View, entity string) (Profile, error) {
	if m.server != nil {
		return get[Profile](ctx, m, "about", view, args{"entity": entity})
	}
	return query.About(ctx, m.graph.Graph, m.resolve(view), entity)
}
