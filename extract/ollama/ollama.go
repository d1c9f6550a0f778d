// Package ollama extracts claims with a model that an Ollama server runs.
package ollama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/graph"
)

// The defaults of [Config].
const (
	DefaultModel   = "qwen3:4b-instruct-2507-q4_K_M"
	DefaultTimeout = 90 * time.Second
)

// Config chooses a server and a model. The zero value means the default model on this machine.
type Config struct {
	Host        string        // spelled as in OLLAMA_HOST
	Model       string        // spelled as in `ollama list`
	Timeout     time.Duration // for one request
	AllowRemote bool          // permits a server on another machine, and models that run in Ollama's cloud
}

// Extractor is an [extract.Extractor]. It is safe for concurrent use.
type Extractor struct {
	config Config
	client *api.Client
}

// New checks the configuration. It does not contact the server.
func New(c Config) (*Extractor, error) {
	base, err := parseHost(c.Host)
	if err != nil {
		return nil, err
	}
	if c.Timeout < 0 {
		return nil, fmt.Errorf("the model timeout %v is negative: set YORE_MODEL_TIMEOUT to, say, 90s", c.Timeout)
	}
	c.Host, c.Model, c.Timeout = base.String(), cmp.Or(c.Model, DefaultModel), cmp.Or(c.Timeout, DefaultTimeout)
	switch {
	case c.AllowRemote:
	case !isLoopback(base.Hostname()):
		return nil, refuseRemote("the server " + c.Host)
	case isCloudName(c.Model):
		return nil, refuseRemote("the cloud model " + c.Model)
	}
	// A redirect would carry the text to an address that was never checked.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Extractor{config: c, client: api.NewClient(base, client)}, nil
}

func refuseRemote(what string) error {
	return unavailable("%s would take text off this machine: choose a local model, or allow remote models", what)
}

func unavailable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", extract.ErrUnavailable, fmt.Sprintf(format, args...))
}

// Name returns "ollama:" and the model's name.
func (x *Extractor) Name() string { return "ollama:" + x.config.Model }

// IsModel returns true.
func (x *Extractor) IsModel() bool { return true }

// Ready reports whether the server is up and has the model. It sends no text.
func (x *Extractor) Ready(ctx context.Context) error {
	_, err := x.open(ctx)
	return err
}

// Propose reads an episode. It first asks the server where the model runs, since a name can be reassigned at any time.
func (x *Extractor) Propose(ctx context.Context, in extract.Input) ([]graph.Claim, error) {
	c, err := x.open(ctx)
	if err != nil {
		return nil, err
	}
	return llm.Propose(ctx, c, in)
}

func (x *Extractor) open(ctx context.Context) (chat, error) {
	limited, cancel := context.WithTimeout(ctx, x.config.Timeout)
	defer cancel()
	shown, err := x.client.Show(limited, &api.ShowRequest{Model: x.config.Model})
	if err != nil {
		if err = cmp.Or(ctx.Err(), x.explain(err)); ctx.Err() == nil && !errors.Is(err, extract.ErrUnavailable) {
			err = unavailable("cannot look up %s at %s: %v", x.config.Model, x.config.Host, err)
		}
		return chat{}, err
	}
	switch {
	case shown.RemoteHost != "" && !x.config.AllowRemote:
		return chat{}, refuseRemote(fmt.Sprintf("the model %s, which runs at %s,", x.config.Model, shown.RemoteHost))
	case len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, model.CapabilityCompletion):
		return chat{}, unavailable("%s cannot chat: set YORE_MODEL to an instruction model", x.config.Model)
	}
	return chat{x, slices.Contains(shown.Capabilities, model.CapabilityThinking)}, nil
}

// explain gives an error of the client its cause and its way out.
func (x *Extractor) explain(err error) error {
	status, _ := errors.AsType[api.StatusError](err)
	_, signedOut := errors.AsType[api.AuthorizationError](err)
	switch dial, _ := errors.AsType[*net.OpError](err); {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no answer within %v: raise YORE_MODEL_TIMEOUT or choose a smaller model (%w)",
			x.config.Timeout, context.DeadlineExceeded)
	case dial != nil && dial.Op == "dial":
		return unavailable("no Ollama answers at %s: run `ollama serve`, or set OLLAMA_HOST (%v)",
			x.config.Host, dial.Err)
	case status.StatusCode == http.StatusNotFound:
		return unavailable("%s has no model %s: run `ollama pull %[2]s`, or set YORE_MODEL",
			x.config.Host, x.config.Model)
	case signedOut || status.StatusCode == http.StatusForbidden:
		return unavailable("%s refuses %s: run `ollama signin`, or choose a local model (%v)",
			x.config.Host, x.config.Model, err)
	case status.StatusCode == http.StatusBadRequest && strings.Contains(status.ErrorMessage, "context length"):
		return llm.ErrTooLong
	}
	return err
}

// chat is the [llm.Chat] of a model that has been looked up.
type chat struct {
	*Extractor
	thinks bool
}

func (c chat) Reply(ctx context.Context, req llm.Request) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	var content strings.Builder
	var last api.ChatResponse
	err := c.client.Chat(ctx, c.request(req), func(r api.ChatResponse) error {
		content.WriteString(r.Message.Content)
		last = r
		return nil
	})
	switch {
	case err != nil:
		return "", c.explain(err)
	case last.DoneReason == "length":
		return "", llm.ErrTooLong
	case !last.Done:
		return "", errors.New("the server broke off the reply, as it does when a model repeats itself")
	}
	return content.String(), nil
}

func (c chat) request(req llm.Request) *api.ChatRequest {
	// Thinking is left on, with room for it: some servers drop the schema when it is turned off.
	window, reply := llm.Window, llm.MaxReply
	if c.thinks {
		window, reply = 2*window, reply+window
	}
	r := &api.ChatRequest{
		Model:  c.config.Model,
		Format: req.Schema,
		Stream: new(false),
		// By default the server silently drops the start of what does not fit, instructions included.
		Truncate: new(false),
		Shift:    new(false),
		// A reply repeats its quote and its keys by design, so repetition must not be penalised.
		Options: map[string]any{
			"num_ctx": window, "num_predict": reply, "temperature": req.Temperature, "repeat_penalty": 1,
		},
	}
	for _, m := range req.Messages {
		r.Messages = append(r.Messages, api.Message{Role: m.Role, Content: m.Content})
	}
	return r
}
