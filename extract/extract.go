// Package extract turns an episode into claims that can be trusted. An [Extractor] proposes claims, and [Read] puts
// them through one set of checks, preferring no fact to a wrong one: the text stays searchable either way. A model
// then holds the new claims against older and newer ones, in [Settle].
package extract

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	Claims []graph.Claim
	// Details are claims that a model read and found not worth keeping, since the code shows them. None is stored.
	Details []graph.Claim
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
	readings, err := ReadSession(ctx, x, []graph.Episode{in.Episode}, in.Before)
	if err != nil {
		return graph.Reading{}, err
	}
	return readings[0], nil
}

// ReadSession has x read successive exchanges of one conversation as a whole, and returns a reading of each. The last
// one has the summary.
func ReadSession(
	ctx context.Context, x Extractor, exchanges []graph.Episode, before []graph.Turn,
) ([]graph.Reading, error) {
	whole := Input{Episode: join(exchanges), Before: before}
	proposed, err := x.Propose(ctx, whole)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", x.Name(), err)
	}
	var shown *grounds // only a model can invent a name
	if x.IsModel() {
		shown = newGrounds(whole)
		proposed.Summary = shown.keepOf(proposed.Summary)
	}
	checkers := make([]*checker, len(exchanges))
	for i, e := range exchanges {
		checkers[i] = newChecker(e, shown)
	}
	for _, c := range proposed.Claims {
		checkerOf(checkers, c).take(c)
	}
	readings := make([]graph.Reading, len(exchanges))
	for i, k := range checkers {
		readings[i] = graph.Reading{
			Episode: k.episode.ID, Extractor: x.Name(), Model: x.IsModel(), Claims: k.kept, Rejected: k.rejected,
		}
		if x.IsModel() {
			readings[i].Proposed = len(k.kept) + len(k.rejected)
		}
	}
	last := &readings[len(readings)-1]
	last.Summary, last.Doubts = proposed.Summary, proposed.Doubts
	if both, ok := x.(withRules); ok {
		err = both.addRules(ctx, readings, proposed.Details, exchanges, before)
	}
	return readings, err
}

// join returns the exchanges as one episode, dated like the first.
func join(exchanges []graph.Episode) graph.Episode {
	whole := exchanges[0]
	whole.Turns = slices.Clip(whole.Turns)
	for _, e := range exchanges[1:] {
		whole.Turns = append(whole.Turns, Sources(e)...)
	}
	return whole
}

// checkerOf returns the checker of the first exchange that holds c's quote. If none does, the last will reject it.
func checkerOf(checkers []*checker, c graph.Claim) *checker {
	last := len(checkers) - 1
	for _, k := range checkers[:last] {
		if _, ok := k.quotes.find(c.Quote, c.Turn); ok {
			return k
		}
	}
	return checkers[last]
}
