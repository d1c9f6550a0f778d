package llm

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

// DefaultTimeout is the limit for one request, unless the user sets another.
const DefaultTimeout = 90 * time.Second

// A Model is a language model that the user has chosen. It is safe for concurrent use.
type Model interface {
	// Name identifies the back end and the model, such as "ollama:qwen3:4b".
	Name() string
	// Open checks that the model can be used, as far as that is possible without sending text.
	Open(ctx context.Context) (Chat, error)
}

// NewExtractor returns the extractor that reads with m.
func NewExtractor(m Model) extract.Extractor { return extractor{m} }

type extractor struct{ Model }

func (extractor) IsModel() bool { return true }

// Propose opens the model for each episode, since a model's name can be reassigned to a remote one at any time.
func (x extractor) Propose(ctx context.Context, in extract.Input) ([]graph.Claim, error) {
	chat, err := x.Open(ctx)
	if err != nil {
		return nil, err
	}
	return propose(ctx, chat, in)
}

// Timeout returns the limit for one request, given the user's setting or zero.
func Timeout(set time.Duration) (time.Duration, error) {
	switch {
	case set < 0:
		return 0, fmt.Errorf("the model timeout %v is negative: set YORE_MODEL_TIMEOUT to, say, 90s", set)
	case set == 0:
		return DefaultTimeout, nil
	}
	return set, nil
}

// TimedOut returns the error for a request that ran past its limit.
func TimedOut(limit time.Duration) error {
	return fmt.Errorf("no answer within %v: raise YORE_MODEL_TIMEOUT or choose a smaller model (%w)",
		limit, context.DeadlineExceeded)
}

// Unavailable returns an error that wraps [extract.ErrUnavailable].
func Unavailable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", extract.ErrUnavailable, fmt.Sprintf(format, args...))
}

// RefuseRemote returns the error for a server or a model that needs the user's opt-in.
func RefuseRemote(what string) error {
	return Unavailable("%s would take text off this machine: choose a local model, or set YORE_ALLOW_REMOTE_MODEL=true",
		what)
}

// RequireLocal refuses a host other than this machine, and a model that a local Ollama would run in its cloud.
func RequireLocal(host, model string) error {
	if ip, err := netip.ParseAddr(host); !strings.EqualFold(host, "localhost") && (err != nil || !ip.IsLoopback()) {
		return RefuseRemote("the server " + host)
	}
	i := strings.LastIndexByte(model, ':')
	tag := strings.ToLower(strings.TrimSpace(model[i+1:]))
	if i >= 0 && (tag == "cloud" || strings.HasSuffix(tag, "-cloud")) {
		return RefuseRemote("the cloud model " + model)
	}
	return nil
}

// NewHTTPClient returns a client that follows no redirect, which would carry text to an address never checked.
func NewHTTPClient() *http.Client {
	return &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}
