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

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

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
	// Token, if set, must come with every request for memory, as "Authorization: Bearer TOKEN".
	Token string
	// Warn, if set, hears of faults that fail no request.
	Warn func(error)
}

type server struct {
	memory *yore.Memory
	Options
	anyHost bool // other machines may call, by names that we cannot know
}

// Listen opens addr, a HOST:PORT. Without a token it refuses an address that other machines could reach.
func Listen(ctx context.Context, addr, token string) (net.Listener, error) {
	if err := checkAddress(addr, token); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --addr", err)
	}
	if err := checkAddress(listener.Addr().String(), token); err != nil { // localhost may be mapped to anything
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Serve answers requests until ctx ends, and then gives those in progress some time to finish.
func Serve(ctx context.Context, listener net.Listener, memory *yore.Memory, opts Options) error {
	s := &server{memory, opts, opts.Token != "" && !isLoopback(listener.Addr().String())}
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
	mux, routes := http.NewServeMux(), s.routes()
	for _, r := range routes {
		mux.Handle(r.path, s.admit(r.access, only(r.method, r.serve)))
	}
	tools := mcp.NewServer(s.memory, s.Options.Options)
	streamable := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools },
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	mux.Handle("/mcp", s.admit(private, only(http.MethodPost, func(w http.ResponseWriter, r *http.Request) error {
		streamable.ServeHTTP(w, r)
		return nil
	})))
	mux.Handle("/{$}", s.admit(public, only(http.MethodGet, serveViewer)))
	mux.Handle("/", s.admit(public, func(_ http.ResponseWriter, r *http.Request) error {
		return refuse(http.StatusNotFound, "there is no route %.100q: /openapi.json lists them", r.URL.Path)
	}))
	return mux
}

// A handler leaves the writing of its error to the caller.
type handler func(http.ResponseWriter, *http.Request) error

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
		err := cmp.Or(s.checkSite(r, level), s.checkToken(r, level), checkSize(r))
		if err == nil {
			err = next(w, r)
		}
		if err != nil {
			writeError(w, err)
		}
	})
}

func only(method string, next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if r.Method == method || r.Method == http.MethodHead && method == http.MethodGet {
			return next(w, r)
		}
		w.Header().Set("Allow", method)
		return refuse(http.StatusMethodNotAllowed, "%s takes %s only", r.URL.Path, method)
	}
}
