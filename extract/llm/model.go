package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/lazy"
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

// Sizes in tokens.
const (
	Window       = 4096   // what a model on a laptop can be assumed to have
	HostedWindow = 64_000 // what any hosted model has
	defaultReply = 1024
)

// MaxReplyBytes is the most that is read of a reply.
const MaxReplyBytes = 1 << 20

// ErrTooLong is what a [Chat] returns when the prompt or the reply did not fit. Less text may succeed.
var ErrTooLong = errors.New("the reply was cut off or the text did not fit the model's window")

// ErrRefused is what a [Chat] returns when the model or a content filter declined the text. It would do so again.
var ErrRefused = errors.New("the model declined to read the text")

// A Chat answers one request. Errors that wrap [ErrRefused], [extract.ErrUnavailable] or [context.DeadlineExceeded]
// are final; others are retried.
type Chat interface {
	Reply(ctx context.Context, req Request) (string, error)
	// Window is how many tokens one request and its reply may take together.
	Window() int
}

// A Request asks for one reply: JSON if it has a Schema, else free text.
type Request struct {
	Messages    []Message
	Schema      json.RawMessage
	Temperature float64
	MaxReply    int // in tokens, or 0 for a default
}

// ReplyLimit returns the most tokens that the reply may take.
func (r Request) ReplyLimit() int { return cmp.Or(r.MaxReply, defaultReply) }

// A Message is one turn of a request. Its Role is "system", "user" or "assistant".
type Message struct {
	Role, Content string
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

// SaysTooLong reports whether a server's error is about its window. Servers have no code for that, only wordings.
func SaysTooLong(message string) bool { return tooLong().MatchString(message) }

var tooLong = lazy.Regexp(`(?i)context[ _](length|size|window)|prompt is too long`)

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
	if !config.IsLoopback(net.JoinHostPort(host, "0")) {
		return RefuseRemote("the server " + host)
	}
	i := strings.LastIndexByte(model, ':')
	tag := strings.ToLower(strings.TrimSpace(model[i+1:]))
	if i >= 0 && (tag == "cloud" || strings.HasSuffix(tag, "-cloud")) {
		return RefuseRemote("the cloud model " + model)
	}
	return nil
}

var transport = &http.Transport{Proxy: config.Proxy, IdleConnTimeout: time.Minute}

// NewHTTPClient returns a client that follows no redirect, which would carry text to an address never checked.
func NewHTTPClient() *http.Client {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, CheckRedirect: stay}
}
