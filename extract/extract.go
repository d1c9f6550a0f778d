// Package extract turns an episode into claims that can be trusted. An [Extractor] proposes claims, and [Read] puts
// them through one set of checks, preferring no fact to a wrong one: the text stays searchable either way.
package extract

import (
	"context"
	"errors"
	"fmt"

	"github.com/yore/yore/graph"
)

// ErrUnavailable marks a failure that every further episode would meet too, such as a server that is down.
var ErrUnavailable = errors.New("model unavailable")

// An Extractor proposes the claims of an episode.
type Extractor interface {
	// Name identifies the extractor in readings, such as "rules" or "ollama:qwen3:4b".
	Name() string
	// IsModel reports whether a language model writes the claims. They outrank the rules', and get more checks.
	IsModel() bool
	// Propose reads an episode.
	Propose(ctx context.Context, in Input) (Proposal, error)
}

// A Proposal is what an extractor makes of an episode, before the checks.
type Proposal struct {
	// Claims are in the order of the text, each with the Quote that it came from. A name may be left as "I" or "we".
	// Turn may be set, to say which of several turns holds the quote.
	Claims  []graph.Claim
	Summary graph.Summary
	Doubts  []graph.Doubt
}

// Input is all that an extractor sees. It never includes the state of the graph, so that arrival order cannot matter.
type Input struct {
	Episode graph.Episode
	Before  []graph.Turn // earlier turns of the conversation: they explain names, and are no source of claims
}

// Read has x read an episode, and checks what it proposes. The caller sets the reading's Revision.
func Read(ctx context.Context, x Extractor, in Input) (graph.Reading, error) {
	proposed, err := x.Propose(ctx, in)
	if err != nil {
		return graph.Reading{}, fmt.Errorf("%s: %w", x.Name(), err)
	}
	reading := graph.Reading{Episode: in.Episode.ID, Extractor: x.Name(), Model: x.IsModel()}
	reading.Summary, reading.Doubts = proposed.Summary, proposed.Doubts
	reading.Claims, reading.Rejected = newChecker(in, x.IsModel()).checkAll(proposed.Claims)
	if both, ok := x.(withRules); ok {
		byRules, err := Read(ctx, both.rules, in)
		if err != nil {
			return graph.Reading{}, err
		}
		reading.Claims = merge(in.Episode, byRules.Claims, reading.Claims)
		reading.Rejected = append(reading.Rejected, byRules.Rejected...)
	}
	return reading, nil
}
