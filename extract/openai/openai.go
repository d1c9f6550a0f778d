// Package openai talks to any server that has OpenAI's chat completions API.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/yore/yore/extract/llm"
)

// How patient one request is with a busy server.
const (
	maxWaits    = 4
	longestWait = time.Minute
)

// Config chooses a server and a model.
type Config struct {
	BaseURL     string // what comes before /chat/completions, such as http://127.0.0.1:8080/v1
	Model       string
	Key         string        // optional; it appears in no error
	Timeout     time.Duration // for one request
	AllowRemote bool          // permits a server on another machine
}

// Model is an [llm.Model].
type Model struct {
	config  Config
	base    *url.URL
	client  *http.Client
	setting string // the variable that names the model

	mu      sync.Mutex
	dialect dialect // what the server last accepted
}

// New checks the configuration. It does not contact the server.
func New(c Config) (*Model, error) {
	base, err := url.Parse(strings.TrimSpace(c.BaseURL))
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("set OPENAI_BASE_URL to the server's address, such as http://127.0.0.1:8080/v1")
	case base.User != nil:
		return nil, errors.New("OPENAI_BASE_URL holds a login: put the key in OPENAI_API_KEY instead")
	case c.Model == "":
		return nil, errors.New("no model is named: set YORE_MODEL or --model")
	}
	if !c.AllowRemote {
		if err := llm.RequireLocal(base.Hostname(), c.Model); err != nil {
			return nil, err
		}
	}
	if c.Timeout, err = llm.Timeout(c.Timeout); err != nil {
		return nil, err
	}
	c.Key = strings.TrimSpace(c.Key)
	return &Model{config: c, base: base, client: llm.NewHTTPClient(), setting: "YORE_MODEL"}, nil
}

// Name returns "openai:" and the model's name.
func (m *Model) Name() string { return "openai:" + m.config.Model }

// Open returns m. Servers have no common way to say whether they have a model, short of asking it something.
func (m *Model) Open(context.Context) (llm.Chat, error) { return m, nil }

// Window is a guess, since the API does not tell: small for a model on this machine, and large for any other.
func (m *Model) Window() int {
	if llm.RequireLocal(m.base.Hostname(), m.config.Model) == nil {
		return llm.Window
	}
	return llm.HostedWindow
}

// Probe reports whether the server answers and takes the key. It sends no text.
func (m *Model) Probe(ctx context.Context) error {
	_, err := m.send(ctx, http.MethodGet, "models", nil)
	if r, ok := errors.AsType[refusal](err); ok {
		if r.status == http.StatusNotFound { // not every server lists its models
			return nil
		}
		return m.explain(r)
	}
	return err
}

// Reply asks in the dialect that last worked, and in plainer ones if the server refuses that.
func (m *Model) Reply(ctx context.Context, req llm.Request) (string, error) {
	m.mu.Lock()
	d := m.dialect
	m.mu.Unlock()
	for {
		body, err := json.Marshal(d.request(m.config.Model, req))
		if err != nil {
			return "", err
		}
		answer, err := m.post(ctx, "chat/completions", body)
		if r, refused := errors.AsType[refusal](err); refused {
			if d.yield(r, req) {
				continue
			}
			err = m.explain(r)
		}
		if err != nil {
			return "", err
		}
		m.mu.Lock()
		m.dialect = d
		m.mu.Unlock()
		return contentOf(answer)
	}
}

// post sends a request, and sends it again while the server says that it is busy for a moment.
func (m *Model) post(ctx context.Context, path string, body []byte) ([]byte, error) {
	for try := 0; ; try++ {
		answer, err := m.send(ctx, http.MethodPost, path, body)
		r, _ := errors.AsType[refusal](err)
		wait := cmp.Or(r.retryAfter, time.Second<<try)
		if !r.isBusy() || try == maxWaits || wait > longestWait {
			return answer, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (m *Model) send(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, m.config.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, m.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, m.explainTransport(err)
	}
	req.Header.Set("Content-Type", "application/json")
	if m.config.Key != "" {
		req.Header.Set("Authorization", "Bearer "+m.config.Key)
	}
	resp, err := m.client.Do(req)
	if err != nil {
		return nil, m.explainTransport(err)
	}
	defer func() { _ = resp.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(resp.Body, llm.MaxReplyBytes+1))
	switch {
	case err != nil:
		return nil, m.explainTransport(err)
	case len(answer) > llm.MaxReplyBytes:
		return nil, fmt.Errorf("the reply is over %d bytes", llm.MaxReplyBytes)
	case resp.StatusCode == http.StatusOK:
		return answer, nil
	case m.config.Key != "": // an error may echo the key
		answer = bytes.ReplaceAll(answer, []byte(m.config.Key), []byte("[key]"))
	}
	return nil, refusal{resp.StatusCode, string(answer), retryAfter(resp.Header)}
}

func (m *Model) explainTransport(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err // the wrapper repeats the URL, whose query may be secret
	}
	switch dial, _ := errors.AsType[*net.OpError](err); {
	case errors.Is(err, context.DeadlineExceeded):
		return llm.TimedOut(m.config.Timeout)
	case dial != nil && dial.Op == "dial":
		return llm.Unavailable("nothing answers at %s: start the server, or set OPENAI_BASE_URL (%v)",
			m.base.Host, dial.Err)
	}
	return err
}

// explain gives a refusal its cause and its way out.
func (m *Model) explain(r refusal) error {
	switch {
	case r.status/100 == 3:
		return llm.Unavailable("%s redirects, which is never followed: set OPENAI_BASE_URL to the final address",
			m.base.Host)
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return llm.Unavailable("%s refuses access (status %d): check OPENAI_API_KEY", m.base.Host, r.status)
	case r.status == http.StatusNotFound:
		return llm.Unavailable("%s has no model %s: check %s, and the /v1 of OPENAI_BASE_URL (%v)",
			m.base.Host, m.config.Model, m.setting, r)
	case r.isOutOfQuota():
		return llm.Unavailable("the quota at %s is used up: check the account's billing (%v)", m.base.Host, r)
	case r.isBusy():
		return llm.Unavailable("%s is busy or at its rate limit: try again in %v (%v)",
			m.base.Host, max(r.retryAfter, longestWait).Round(time.Second), r)
	case r.isFiltered():
		return fmt.Errorf("%w: %w", llm.ErrRefused, r)
	case r.isTooLong():
		return llm.ErrTooLong
	}
	return r
}
