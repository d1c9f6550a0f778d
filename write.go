package yore

import (
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

type (
	// An Episode is something that was said: text, turns of a conversation, or facts given outright.
	Episode = graph.Episode
	// A Turn is what one speaker said without interruption.
	Turn = graph.Turn
	// A Trigger is the date or the cue at which an episode comes up by itself.
	Trigger = graph.Trigger
	// A Claim is one statement of an episode.
	Claim = graph.Claim
	// An Assertion is a claim given outright, as an episode of its own.
	Assertion = ops.Assertion
	// WriteOptions apply to one write. The zero value is ready to use.
	WriteOptions = ops.WriteOptions
	// A Receipt counts what a write committed, even if the write then failed.
	Receipt = ops.Receipt
)

// Remember saves one episode and then reads facts out of its text. If the extractor fails, that is a warning: the text
// is searchable, and yore extract can try again.
func (m *Memory) Remember(ctx context.Context, episode Episode, opts WriteOptions) (Receipt, error) {
	return m.m.Remember(ctx, episode, opts)
}

// Assert records one fact. It needs no extractor.
func (m *Memory) Assert(ctx context.Context, a Assertion, opts WriteOptions) (Receipt, error) {
	return m.m.Assert(ctx, a, opts)
}

// End records that a fact stopped being so at a.At. The fact stays in history.
func (m *Memory) End(ctx context.Context, a Assertion, opts WriteOptions) (Receipt, error) {
	return m.m.End(ctx, a, opts)
}
