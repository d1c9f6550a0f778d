// Package llm reads episodes and settles their claims with a language model. It holds what every model back end
// shares: the prompts, the schemas, fitting text to the window, parsing replies, and retrying. A back end only
// implements [Model].
package llm

import (
	"context"
	"errors"
	"fmt"

	"github.com/yore/yore/extract"
)

const (
	maxAttempts      = 3   // along any one line of retries and splits
	retryTemperature = 0.3 // at 0 a retry would get the same reply
	bytesPerToken    = 3   // code and most scripts other than Latin take about this many
	maxReply         = 8192
)

// NewExtractor returns the extractor that works with m. It opens the model for each call, since a model's name can be
// reassigned to a remote one at any time.
func NewExtractor(m Model) extract.Model { return extractor{m} }

type extractor struct{ Model }

func (extractor) IsModel() bool { return true }

// A job is what one request is about.
type job[T any] interface {
	// size returns the bytes that it adds to a prompt.
	size() int
	// cut divides it into jobs of about limit bytes.
	cut(limit int) []job[T]
	// request returns a request whose reply may take so many tokens.
	request(replyTokens int) Request
	// parse takes the reply's JSON value, and reports whether it is an answer.
	parse(value any) (T, bool)
}

// replyRoom returns how many tokens of a window are kept for the reply.
func replyRoom(chat Chat) int { return min(chat.Window()/3, maxReply) }

// askAll returns the answers to a whole job, which it cuts up only as far as the model's window demands. The prompt's
// own words take overhead bytes.
func askAll[T any](ctx context.Context, m Model, whole job[T], overhead int) ([]T, error) {
	chat, err := m.Open(ctx)
	if err != nil {
		return nil, err
	}
	// A reply may be as long as the text that it is about, and must fit too.
	room := min(chat.Window()-replyRoom(chat)-overhead/bytesPerToken, replyRoom(chat)) * bytesPerToken
	return askEach(ctx, chat, whole.cut(max(room, minPieceBytes)), 1)
}

func askEach[T any](ctx context.Context, chat Chat, jobs []job[T], attempt int) ([]T, error) {
	var all []T
	for _, j := range jobs {
		answers, err := ask(ctx, chat, j, attempt)
		if err != nil {
			return nil, err
		}
		all = append(all, answers...)
	}
	return all, nil
}

func ask[T any](ctx context.Context, chat Chat, j job[T], attempt int) ([]T, error) {
	req := j.request(replyRoom(chat))
	req.Temperature, req.MaxReply = retryTemperature*float64(attempt-1), replyRoom(chat)
	var answer T
	reply, err := chat.Reply(ctx, req)
	if err == nil {
		answer, err = findAnswer(reply, j.parse)
	}
	switch {
	case err == nil:
		return []T{answer}, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, ErrRefused):
		return nil, nil // asking again would cost the same, and end the same
	case errors.Is(err, extract.ErrUnavailable), errors.Is(err, context.DeadlineExceeded):
		return nil, err
	case attempt == maxAttempts:
		return nil, fmt.Errorf("gave up after %d attempts: %w", maxAttempts, err)
	case errors.Is(err, ErrTooLong):
		return askEach(ctx, chat, j.cut(max(j.size()*2/3, minPieceBytes)), attempt+1)
	}
	return ask(ctx, chat, j, attempt+1)
}
