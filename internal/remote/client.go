// Package remote runs operations at a yore server, through its JSON API.
package remote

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
	"strconv"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ops"
)

const (
	connectTimeout = 5 * time.Second
	answerTimeout  = 70 * time.Second // a server gives up on a request after a minute
	longestWait    = 2 * time.Minute  // in all, for one request that a rate limit holds back
)

// A Client is an [ops.Service] at one server, with one token. It is safe for concurrent use.
type Client struct {
	base, token   string
	http, lengthy *http.Client
	unusable      error
	settings      ops.Settings
}

// New returns a client of the server at base. It touches nothing: what is wrong with base fails each call.
func New(base string, settings ops.Settings) *Client {
	base = strings.TrimRight(base, "/")
	return &Client{
		base: base, token: settings.Token, settings: settings,
		unusable: cmp.Or(CheckScheme(base), check(base, settings.Token, settings.AllowHTTP)),
		http:     newHTTP(answerTimeout), lengthy: newHTTP(ops.LengthyTimeout + time.Minute),
	}
}

func newHTTP(timeout time.Duration) *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: config.Proxy, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout, ResponseHeaderTimeout: timeout, IdleConnTimeout: time.Minute,
		},
	}
}

// CheckScheme refuses a URL that cannot be a server's.
func CheckScheme(location string) error {
	if config.IsServer(location) {
		return nil
	}
	scheme, _, _ := strings.Cut(location, "://")
	return fmt.Errorf("%w: a store cannot be at a %.20s URL: give a path, a postgres URL, or a server's https URL",
		graph.ErrInvalid, scheme)
}

func check(base, token string, allowHTTP bool) error {
	u, err := url.Parse(base)
	switch {
	case err != nil || u.Hostname() == "":
		return failf(graph.ErrInvalid, "the server's URL cannot be read: give one such as https://yore.example.com")
	case u.User != nil || strings.ContainsAny(base, "?#"):
		return failf(graph.ErrInvalid, "a server's URL takes no user, password or query: set YORE_TOKEN or token_file")
	case u.Scheme == "http" && !allowHTTP && !config.IsLoopback(u.Host):
		return failf(graph.ErrInvalid, "%s would carry the token and the text unencrypted to another machine: "+
			"use https, or set allow_http = true on a network that you trust", base)
	case strings.ContainsFunc(token, func(r rune) bool { return r < ' ' }):
		return failf(graph.ErrInvalid, "the token is more than one line: give only the secret that yore token printed")
	}
	return nil
}

// Close ends the idle connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	c.lengthy.CloseIdleConnections()
	return nil
}

// send waits out a rate limit, as long as the server asks and ctx allows.
func (c *Client) send(ctx context.Context, op *ops.Spec, args args, read func(io.Reader) error) (err error) {
	target, body := op.Name, []byte(nil)
	if op.Method == http.MethodGet {
		target += args.query()
	} else if body, err = json.Marshal(args); err != nil {
		return failf(graph.ErrInvalid, "the request cannot be sent: %v", err)
	}
	giveUp := time.Now().Add(longestWait)
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(giveUp) {
		giveUp = deadline
	}
	for {
		wait, err := c.attempt(ctx, op, target, body, read)
		if wait == 0 || time.Until(giveUp) < wait {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (c *Client) attempt(
	ctx context.Context, op *ops.Spec, target string, body []byte, read func(io.Reader) error,
) (retryAfter time.Duration, _ error) {
	if c.unusable != nil {
		return 0, c.unusable
	}
	request, err := http.NewRequestWithContext(ctx, op.Method, c.base+"/v1/"+target, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	client := c.http
	if op.Lengthy {
		client = c.lengthy
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, c.unreachable(err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return 0, read(arriving{response.Body, c})
	case http.StatusTooManyRequests:
		seconds, _ := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32)
		retryAfter = time.Duration(max(seconds, 1)) * time.Second
	}
	return retryAfter, c.refusal(response)
}

// arriving tells an answer that breaks off from a fault of whoever takes it.
type arriving struct {
	body   io.Reader
	client *Client
}

func (a arriving) Read(p []byte) (int, error) {
	n, err := a.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = a.client.unreachable(err)
	}
	return n, err
}
