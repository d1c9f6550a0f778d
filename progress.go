package yore

import (
	"context"

	"github.com/yore/yore/internal/ops"
)

type (
	// An Observer follows a write. Its functions may be nil, and are called on the caller's goroutine.
	Observer = ops.Observer
	// Progress says how far one stage of a call has come.
	Progress = ops.Progress
)

// WithProgress returns a context under which the calls that go through the whole store, such as [Memory.Sync], tell
// hear how far they have come.
func WithProgress(ctx context.Context, hear func(Progress)) context.Context {
	return ops.WithProgress(ctx, hear)
}
