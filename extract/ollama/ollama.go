// Package ollama talks to a model that an Ollama server runs.
package ollama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/llm"
)

// DefaultModel is used unless [Config] names another.
const DefaultModel = "qwen3:4b-instruct-2507-q4_K_M"

// Config chooses a server and a model. The zero value means the default model on this machine.
type Config struct {
	Host        string        // spelled as in OLLAMA_HOST
	Model       string        // spelled as in `ollama list`
	Timeout     time.Duration // for one request
	AllowRemote bool          // permits a server on another machine, and models that run in Ollama's cloud
}

// Model is an [llm.Model].
type Model struct {
	config  Config
	client  *api.Client
	setting string // the variable that names the model
}

// New checks the configuration. It does not contact the server.
func New(c Config) (*Model, error) {
	base, err := parseHost(c.Host)
	if err != nil {
		return nil, err
	}
	if c.Timeout, err = llm.Timeout(c.Timeout); err != nil {
		return nil, err
	}
	c.Host, c.Model = base.String(), cmp.Or(c.Model, DefaultModel)
	if !c.AllowRemote {
		if err := llm.RequireLocal(base.Hostname(), c.Model); err != nil {
			return nil, err
		}
	}
	return &Model{config: c, client: api.NewClient(base, llm.NewHTTPClient()), setting: "YORE_MODEL"}, nil
}

// Name returns "ollama:" and the model's name.
func (x *Model) Name() string { return "ollama:" + x.config.Model }

// Open asks whether the server has the model, and where it runs.
func (x *Model) Open(ctx context.Context) (llm.Chat, error) {
	shown, err := x.show(ctx)
	if err != nil {
		return nil, err
	}
	if lacks(shown, model.CapabilityCompletion) {
		return nil, llm.Unavailable("%s cannot chat: set YORE_MODEL to an instruction model", x.config.Model)
	}
	return x.newChat(ctx, shown), nil
}

// lacks is false for any capability if the server is too old to list them.
func lacks(shown *api.ShowResponse, capability model.Capability) bool {
	return len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, capability)
}

// show looks the model up, and refuses one that runs elsewhere unless that is allowed.
func (x *Model) show(ctx context.Context) (*api.ShowResponse, error) {
	limited, cancel := context.WithTimeout(ctx, x.config.Timeout)
	defer cancel()
	shown, err := x.client.Show(limited, &api.ShowRequest{Model: x.config.Model})
	if err != nil {
		if err = cmp.Or(ctx.Err(), x.explain(err)); ctx.Err() == nil && !errors.Is(err, extract.ErrUnavailable) {
			err = llm.Unavailable("cannot look up %s at %s: %v", x.config.Model, x.config.Host, err)
		}
		return nil, err
	}
	if shown.RemoteHost != "" && !x.config.AllowRemote {
		return nil, llm.RefuseRemote(fmt.Sprintf("the model %s, which runs at %s,", x.config.Model, shown.RemoteHost))
	}
	return shown, nil
}

// explain gives an error of the client its cause and its way out.
func (x *Model) explain(err error) error {
	status, _ := errors.AsType[api.StatusError](err)
	_, signedOut := errors.AsType[api.AuthorizationError](err)
	switch dial, _ := errors.AsType[*net.OpError](err); {
	case errors.Is(err, context.DeadlineExceeded):
		return llm.TimedOut(x.config.Timeout)
	case dial != nil && dial.Op == "dial":
		return llm.Unavailable("no Ollama answers at %s: run `ollama serve`, or set OLLAMA_HOST (%v)",
			x.config.Host, dial.Err)
	case status.StatusCode == http.StatusNotFound:
		return llm.Unavailable("%s has no model %s: run `ollama pull %[2]s`, or set %[3]s",
			x.config.Host, x.config.Model, x.setting)
	case signedOut || status.StatusCode == http.StatusForbidden:
		return llm.Unavailable("%s refuses %s: run `ollama signin`, or choose a local model (%v)",
			x.config.Host, x.config.Model, err)
	case status.StatusCode == http.StatusServiceUnavailable || status.StatusCode == http.StatusTooManyRequests:
		return llm.Unavailable("%s is too busy: try again later (%v)", x.config.Host, err)
	case llm.SaysTooLong(status.ErrorMessage):
		return llm.ErrTooLong
	}
	return err
}
