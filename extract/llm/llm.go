// Package llm reads episodes with a language model. It holds what every model back end shares: the prompt, the
// schema, fitting text to the window, parsing replies, and retrying. A back end only implements [Model].
package llm

import (
	"context"
	"errors"
	"fmt"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

const (
	maxAttempts      = 3   // along any one line of retries and splits
	retryTemperature = 0.3 // at 0 a retry would get the same reply
)

// NewExtractor returns the extractor that reads with m.
func NewExtractor(m Model) extract.Extractor { return extractor{m} }

type extractor struct{ Model }

func (extractor) IsModel() bool { return true }

// Propose opens the model for each episode, since a model's name can be reassigned to a remote one at any time.
func (x extractor) Propose(ctx context.Context, in extract.Input) (extract.Proposal, error) {
	chat, err := x.Open(ctx)
	if err != nil {
		return extract.Proposal{}, err
	}
	claims, err := propose(ctx, chat, in)
	return extract.Proposal{Claims: claims}, err
}

// propose returns the unchecked claims of a whole episode, or an error if any piece of it could not be read.
func propose(ctx context.Context, chat Chat, in extract.Input) ([]graph.Claim, error) {
	whole := piece{title: in.Episode.Title, before: in.Before, turns: extract.Sources(in.Episode)}
	return readAll(ctx, chat, whole.cut(pieceChars), 1)
}

func readAll(ctx context.Context, chat Chat, pieces []piece, attempt int) ([]graph.Claim, error) {
	var all []graph.Claim
	for _, p := range pieces {
		claims, err := read(ctx, chat, p, attempt)
		if err != nil {
			return nil, err
		}
		all = append(all, claims...)
	}
	return all, nil
}

func read(ctx context.Context, chat Chat, p piece, attempt int) ([]graph.Claim, error) {
	claims, err := ask(ctx, chat, p, retryTemperature*float64(attempt-1))
	switch {
	case err == nil:
		return claims, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, extract.ErrUnavailable), errors.Is(err, context.DeadlineExceeded):
		return nil, err
	case attempt == maxAttempts:
		return nil, fmt.Errorf("gave up after %d attempts: %w", maxAttempts, err)
	case errors.Is(err, ErrTooLong):
		return readAll(ctx, chat, p.cut(max(p.chars()*2/3, minPieceChars)), attempt+1)
	}
	return read(ctx, chat, p, attempt+1)
}

func ask(ctx context.Context, chat Chat, p piece, temperature float64) ([]graph.Claim, error) {
	reply, err := chat.Reply(ctx, Request{Messages: prompt(p), Schema: schemaFor(p), Temperature: temperature})
	if err != nil {
		return nil, err
	}
	claims, err := parse(reply)
	for i := range claims {
		claims[i].Turn = p.turnOf(claims[i].Quote)
	}
	return claims, err
}
