// Package server offers a memory over HTTP: a JSON API under /v1, its OpenAPI description, MCP, and the viewer.
//
// One table of routes yields both the handlers and the description. The store is held for one read or one commit at a
// time, so the command line can use it beside the server.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/mcp"
)

const (
	maxBodyBytes   = 32 << 20
	maxHeaderBytes = 64 << 10
	headerTimeout  = 10 * time.Second
	requestTimeout = time.Minute // to send a request, again to work on it, and again to take the answer
	shutdownGrace  = 10 * time.Second
)

// Options set up a server. The zero value serves this machine alone.
type Options struct {
	// The MCP tools take these as they are. For the API, Scopes stand in where a request names none.
	mcp.Options
	// Token, if set, is the operator's. Every request for memory must then have it, or one of the database's.
	Token string
	// Warn, if set, hears of faults that fail no request.
	Warn func(error)
}

type server struct {
	Options
	gate *gate
}

func newServer(memory *yore.Memory, opts Options, exposed bool) *server {
	s := &server{Options: opts, gate: &gate{memory: memory, secret: opts.Token}}
	s.gate.closed.Store(exposed || opts.Token != "")
	return s
}

// Listen opens addr, a HOST:PORT. Unless a token guards the memory, it refuses an address that other machines could reach.
func Listen(ctx context.Context, addr string, guarded bool) (net.Listener, error) {
	if err := checkAddress(addr, guarded); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --addr", err)
	}
	if err := checkAddress(listener.Addr().String(), guarded); err != nil { // localhost may be mapped to anything
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Serve answers requests until ctx ends, and then gives those in progress some time to finish.
func Serve(ctx context.Context, listener net.Listener, memory *yore.Memory, opts Options) error {
	s := newServer(memory, opts, !isLoopback(listener.Addr().String()))
	srv := &http.Server{
		Handler: s.handler(), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout,
	}
	failed := make(chan error, 1)
	go func() { failed <- srv.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if srv.Shutdown(grace) != nil {
		return srv.Close()
	}
	return nil
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, r := range s.allRoutes() {
		mux.Handle(r.path, s.admit(r.access, only(r.method, r.serve)))
	}
	mux.Handle("/mcp", s.admit(private, only(http.MethodPost, serveTools(s.Options.Options))))
	mux.Handle("/{$}", s.admit(public, only(http.MethodGet, serveViewer)))
	mux.Handle("/", s.admit(public, func(_ *caller, _ http.ResponseWriter, r *http.Request) error {
		return refuse(http.StatusNotFound, "there is no route %.100q: /openapi.json lists them", r.URL.Path)
	}))
	return mux
}

// A handler leaves the writing of its error to the caller.
type handler func(*caller, http.ResponseWriter, *http.Request) error

// admit runs next for the requests that pass the guards, within the limits of size and time.
func (s *server) admit(level access, next handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")

		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		r = r.WithContext(ctx)
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		c := &caller{Options: s.Options.Options, Warn: s.Warn}
		err := cmp.Or(checkSite(r, level), checkSize(r))
		if err == nil && level == private {
			err = s.gate.admit(c, r)
		} else if err == nil && !s.gate.takesTokens() {
			err = checkHost(r)
		}
		if err == nil {
			err = next(c, w, r)
		}
		if err != nil {
			c.writeError(w, err)
		}
	})
}

func only(method string, next handler) handler {
	return func(c *caller, w http.ResponseWriter, r *http.Request) error {
		if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
			return next(c, w, r)
		}
		w.Header().Set("Allow", method)
		return refuse(http.StatusMethodNotAllowed, "%s takes %s only", r.URL.Path, method)
	}
}
