// Package remote calls the JSON API of a yore server.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/yore/yore/graph"
)

const (
	connectTimeout = 5 * time.Second
	answerTimeout  = 70 * time.Second // a server gives up on a request after a minute
	longestWait    = 2 * time.Minute  // in all, for one request that a rate limit holds back
)

// LengthyTimeout is how long a server works on a route that [IsLengthy].
const LengthyTimeout = time.Hour

// IsLengthy reports whether the cost of a route such as "purge" grows with a whole scope.
func IsLengthy(route string) bool {
	return route == "export" || route == "purge" || route == "scopes/move"
}

// A Client calls one server with one token. It is safe for concurrent use.
type Client struct {
	base, token   string
	http, lengthy *http.Client
	unusable      error
}

// IsURL reports whether a store's location is a server's.
func IsURL(location string) bool {
	return strings.HasPrefix(location, "https://") || strings.HasPrefix(location, "http://")
}

// New returns a client of the server at base. It touches nothing: what is wrong with base fails each call.
func New(base, token string, allowHTTP bool) *Client {
	base = strings.TrimRight(base, "/")
	return &Client{
		base: base, token: token, unusable: check(base, token, allowHTTP),
		http: newHTTP(answerTimeout), lengthy: newHTTP(LengthyTimeout + time.Minute),
	}
}

func newHTTP(timeout time.Duration) *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout, ResponseHeaderTimeout: timeout, IdleConnTimeout: time.Minute,
		},
	}
}

func check(base, token string, allowHTTP bool) error {
	u, err := url.Parse(base)
	switch {
	case err != nil || u.Hostname() == "":
		return failf(graph.ErrInvalid, "the server's URL cannot be read: give one such as https://yore.example.com")
	case u.User != nil || strings.ContainsAny(base, "?#"):
		return failf(graph.ErrInvalid, "a server's URL takes no user, password or query: set YORE_TOKEN or token_file")
	case u.Scheme == "http" && !allowHTTP && !isLoopback(u.Hostname()):
		return failf(graph.ErrInvalid, "%s would carry the token and the text unencrypted to another machine: "+
			"use https, or set allow_http = true on a network that you trust", base)
	case strings.ContainsFunc(token, func(r rune) bool { return r < ' ' }):
		return failf(graph.ErrInvalid, "the token is more than one line: give only the secret that yore token printed")
	}
	return nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Close ends the idle connections.
func (c *Client) Close() {
	c.http.CloseIdleConnections()
	c.lengthy.CloseIdleConnections()
}

// Get returns the answer of a route such as "stats".
func Get[T any](ctx context.Context, c *Client, route string, args Args) (answer T, _ error) {
	err := c.call(ctx, http.MethodGet, route+args.query(), nil, decodeInto(&answer))
	return answer, err
}

// Post is [Get] for a route that takes its arguments in the body.
func Post[T any](ctx context.Context, c *Client, route string, args Args) (answer T, _ error) {
	body, err := json.Marshal(args.given())
	if err != nil {
		return answer, failf(graph.ErrInvalid, "the request cannot be sent: %v", err)
	}
	err = c.call(ctx, http.MethodPost, route, body, decodeInto(&answer))
	return answer, err
}

// Download copies the answer of a route to w.
func (c *Client) Download(ctx context.Context, route string, args Args, w io.Writer) error {
	return c.call(ctx, http.MethodGet, route+args.query(), nil, func(body io.Reader) error {
		_, err := io.Copy(w, body)
		return err
	})
}

func decodeInto(answer any) func(io.Reader) error {
	return func(body io.Reader) error {
		data, err := io.ReadAll(body)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(data, answer); err != nil {
			return fmt.Errorf("the answer is not that of a yore server: check the URL (%w)", err)
		}
		return nil
	}
}

// call waits out a rate limit, as long as the server asks and ctx allows.
func (c *Client) call(ctx context.Context, method, route string, body []byte, read func(io.Reader) error) error {
	giveUp := time.Now().Add(longestWait)
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(giveUp) {
		giveUp = deadline
	}
	for {
		wait, err := c.attempt(ctx, method, route, body, read)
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
	ctx context.Context, method, route string, body []byte, read func(io.Reader) error,
) (retryAfter time.Duration, _ error) {
	if c.unusable != nil {
		return 0, c.unusable
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+"/v1/"+route, bytes.NewReader(body))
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
	if name, _, _ := strings.Cut(route, "?"); IsLengthy(name) {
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
