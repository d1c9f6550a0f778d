package graph

import "context"

// A Task is a part of some long work.
type Task string

// The tasks.
const (
	Scanning  Task = "scanning"  // counts facts or records, in the store's order
	Listing   Task = "listing"   // counts facts, once they are sorted
	Replaying Task = "replaying" // counts records
	Comparing Task = "comparing" // counts passages or facts
)

// A Step says how far a task has come.
type Step struct {
	Task        Task
	Done, Total int64
}

type progressKey struct{}

// WithProgress returns a context under which work that goes through the whole store reports its steps.
func WithProgress(ctx context.Context, hear func(Step)) context.Context {
	return context.WithValue(ctx, progressKey{}, hear)
}

// Report tells whoever listens under ctx.
func (s Step) Report(ctx context.Context) {
	if hear, ok := ctx.Value(progressKey{}).(func(Step)); ok {
		hear(s)
	}
}
