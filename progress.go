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
	// A Stage is a part of a call.
	Stage = ops.Stage
)

// The stages of a write. All text is saved before any is embedded or read.
const (
	Saving    = ops.Saving    // counts bytes of input
	Embedding = ops.Embedding // counts passages
	Reading   = ops.Reading   // counts episodes
)

// WithProgress returns a context under which the calls that go through the whole store, such as [Memory.Sync], tell
// hear how far they have come.
func WithProgress(ctx context.Context, hear func(Progress)) context.Context {
	return ops.WithProgress(ctx, hear)
}
