package yore

import (
	"context"

	"github.com/yore/yore/graph"
)

type (
	// An Excerpt is a passage, a fact or an episode in its surroundings.
	Excerpt = graph.Excerpt
	// A Piece is one passage of an [Excerpt].
	Piece = graph.Piece
	// An Extent says how much [Memory.Show] takes in. The zero value is the thing alone.
	Extent = graph.Extent
)

// DefaultContext is enough passages on each side to make sense of one.
const DefaultContext = 2

// Show returns the passage, fact or episode with the given id, in its surroundings. A fact's are those of the first
// time that it was said. Text outside the view is left out, and an id outside it is [ErrNotFound].
func (m *Memory) Show(ctx context.Context, view View, id string, extent Extent) (Excerpt, error) {
	if m.server != nil {
		return get[Excerpt](ctx, m, "show", view, args{"id": id, "context": &extent.Context, "full": extent.Full})
	}
	return m.graph.Excerpt(ctx, m.resolve(view), id, extent)
}

// Episode returns the episode with the given id, as it stood at the view's time.
func (m *Memory) Episode(ctx context.Context, view View, id string) (Episode, error) {
	if m.server != nil {
		return get[Episode](ctx, m, "episode", view, args{"id": id})
	}
	return m.graph.Episode(ctx, m.resolve(view), id)
}
