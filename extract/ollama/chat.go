package ollama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"github.com/yore/yore/extract/llm"
)

// thinkingRoom is in tokens. Thinking is left on, since some servers drop the schema when it is turned off.
const thinkingRoom = 4096

// chat is the [llm.Chat] of a model that has been looked up.
type chat struct {
	*Model
	numCtx   int // the context to ask for
	window   int
	thinking int // the tokens set aside for it
}

// newChat keeps the context that the model is loaded with, if that will do. Any other would make the server reload the
// model at each turn between yore and a user who chats with it.
func (x *Model) newChat(ctx context.Context, shown *api.ShowResponse) chat {
	c := chat{Model: x}
	if slices.Contains(shown.Capabilities, model.CapabilityThinking) {
		c.thinking = thinkingRoom
	}
	c.numCtx = max(x.loadedContext(ctx), llm.Window+c.thinking)
	c.window = min(c.numCtx-c.thinking, llm.HostedWindow)
	architecture := shown.ModelInfo["general.architecture"]
	if trained, ok := shown.ModelInfo[fmt.Sprint(architecture, ".context_length")].(float64); ok {
		c.window = min(c.window, int(trained))
	}
	return c
}

// loadedContext returns the tokens that the model is loaded with, or 0 if it is not or the server does not say.
func (x *Model) loadedContext(ctx context.Context) int {
	ctx, cancel := context.WithTimeout(ctx, x.config.Timeout)
	defer cancel()
	running, err := x.client.ListRunning(ctx)
	if err != nil {
		return 0
	}
	for _, m := range running.Models {
		if model.ParseName(m.Name).EqualFold(model.ParseName(x.config.Model)) {
			return m.ContextLength
		}
	}
	return 0
}

func (c chat) Window() int { return c.window }

func (c chat) Reply(ctx context.Context, req llm.Request) (string, error) {
	reply, err := c.send(ctx, req)
	if status, _ := errors.AsType[api.StatusError](err); status.StatusCode == http.StatusInternalServerError {
		// This text may be the cause, or the model. A request without messages only loads it, and so tells which.
		if _, loadErr := c.send(ctx, llm.Request{Schema: req.Schema}); loadErr != nil {
			return "", cmp.Or(ctx.Err(), llm.Unavailable("%s cannot load %s: free some memory, or choose another model (%v)",
				c.config.Host, c.config.Model, err))
		}
	}
	switch {
	case err != nil:
		return "", err
	case !reply.Done:
		return "", errors.New("the server broke off the reply, as it does when a model repeats itself")
	case reply.DoneReason == "length" || c.overflowed(ctx, reply):
		return "", llm.ErrTooLong
	}
	return reply.Message.Content, nil
}

// overflowed reports whether the reply pushed the start of the prompt out of the context. The server could be told not
// to let it, but would reload the model for that.
func (c chat) overflowed(ctx context.Context, reply api.ChatResponse) bool {
	size := c.loadedContext(ctx)
	return size > 0 && reply.PromptEvalCount+reply.EvalCount > size
}

func (c chat) send(ctx context.Context, req llm.Request) (reply api.ChatResponse, _ error) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	var content strings.Builder
	err := c.client.Chat(ctx, c.request(req), func(r api.ChatResponse) error {
		content.WriteString(r.Message.Content)
		reply = r
		return nil
	})
	reply.Message.Content = content.String()
	return reply, c.explain(err)
}

func (c chat) request(req llm.Request) *api.ChatRequest {
	r := &api.ChatRequest{
		Model:  c.config.Model,
		Format: req.Schema,
		Stream: new(false),
		// By default the server silently drops the start of what does not fit, instructions included.
		Truncate: new(false),
		// A reply repeats its quote and its keys by design, so repetition must not be penalised.
		Options: map[string]any{
			"num_ctx": c.numCtx, "num_predict": req.ReplyLimit() + c.thinking,
			"temperature": req.Temperature, "repeat_penalty": 1,
		},
	}
	for _, m := range req.Messages {
		r.Messages = append(r.Messages, api.Message{Role: m.Role, Content: m.Content})
	}
	return r
}
