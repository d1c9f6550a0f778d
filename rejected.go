package yore

import (
	"context"

	"github.com/yore/yore/graph/read"
)

// A Rejected is a claim that an extractor proposed and a check refused.
type Rejected = read.Rejected

// DefaultRejectedLimit is how many claims [Memory.Rejected] lists unless told otherwise.
const DefaultRejectedLimit = 100

// Rejected lists what the checks refused, and why, oldest first: in one episode, or in all if episode is empty.
func (m *Memory) Rejected(ctx context.Context, view View, episode string, limit int) ([]Rejected, error) {
	if limit < 1 {
		limit = DefaultRejectedLimit
	}
	if m.server != nil {
		found, err := get[struct{ Rejected []Rejected }](ctx, m, "rejected", view, args{
			"episode": episode, "limit": limit,
		})
		return found.Rejected, err
	}
	view.All = true
	return m.graph.Rejected(ctx, m.resolve(view), episode, limit)
}
