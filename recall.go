package yore

import (
	"context"

	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

type (
	// A Request is a question for [Memory.Recall].
	Request = query.Request
	// A Result is a fact or a passage that answers a [Request].
	Result = query.Result
	// A Profile is one page on an entity.
	Profile = query.Profile
)

// Recall returns the facts and passages that bear on a question, best first, and nothing if none does.
func (m *Memory) Recall(ctx context.Context, view View, req Request) ([]Result, error) {
	return ops.Recall.Call(ctx, m.m, view, ops.RecallIn(req))
}

// About returns what holds of an entity, what changed and what is disputed, with its community, lessons and passages.
// It needs no model and no consolidation. The page on an unknown entity is empty.
func (m *Memory) About(ctx context.Context, view View, entity string) (Profile, error) {
	return ops.About.Call(ctx, m.m, view, ops.AboutIn{Entity: entity})
}
