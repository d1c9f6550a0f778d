// Package llm reads episodes with a language model. It holds what every model back end shares: the prompt, the
// schema, fitting text to the window, parsing replies, and retrying. A back end only implements [Model].
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

// Every request, with its reply, is meant to fit these sizes in tokens. One that does not is split.
const (
	Window   = 4096
	MaxReply = 1024
)

const (
	maxAttempts      = 3   // along any one line of retries and splits
	retryTemperature = 0.3 // at 0 a retry would get the same reply
)

// MaxReplyBytes is the most that is read of a reply.
const MaxReplyBytes = 1 << 20

// ErrTooLong is what a [Chat] returns when the prompt or the reply did not fit. Less text may succeed.
var ErrTooLong = errors.New("the reply was cut off or the text did not fit the model's window")

// A Chat answers one request. Errors that wrap [extract.ErrUnavailable] or [context.DeadlineExceeded] are final;
// others are retried.
type Chat interface {
	Reply(ctx context.Context, req Request) (string, error)
}

// A Request asks for one reply: JSON if it has a Schema, else free text.
type Request struct {
	Messages    []Message
	Schema      json.RawMessage
	Temperature float64
}

// A Message is one turn of a request. Its Role is "system", "user" or "assistant".
type Message struct {
	Role, Content string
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
