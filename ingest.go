package yore

import (
	"context"
	"io"

	"github.com/yore/yore/internal/ingest"
)

// An Input is something that [Memory.Ingest] reads episodes from. Its format is detected.
type Input = ingest.Input

// FromPath is the file at path, or the files in the folder there.
func FromPath(path string) Input { return ingest.FromPath(path) }

// FromReader is the content of r. Messages call it name.
func FromReader(r io.Reader, name string) Input { return ingest.FromReader(r, name) }

// Ingest saves the episodes of inputs, and then reads facts out of their text. Episodes that the store already has
// change nothing. A bad line or file is not an error: it goes to the observer's Warn and counts as Skipped, and the
// rest is kept. An exported log is taken as it is, and no extractor reads it. Unless opts has a scope, a
// transcript goes to the [ScopeOf] its working directory, or at a server to the private scope beside that.
func (m *Memory) Ingest(ctx context.Context, opts WriteOptions, inputs ...Input) (Receipt, error) {
	return m.m.Ingest(ctx, opts, inputs...)
}
