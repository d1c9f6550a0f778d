// Package server offers a memory over HTTP: a JSON API under /v1, its OpenAPI description, MCP, and the viewer.
//
// The handlers and the description derive from package ops. The store is held for one read or one commit at a
// time, so the command line can use it beside the server.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/mcp"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

const (
	maxHeaderBytes = 64 << 10
	headerTimeout  = 10 * time.Second
	shutdownGrace  = 10 * time.Second
	maxExports     = 2 // at once, since each holds a connection to the database for as long as it takes
)

// Options set up a server. The zero value serves this machine alone.
type Options struct {
	// The MCP tools take these as they are. For the API, Scopes stand in where a request names none.
	mcp.Options
	// Token, if set, is the operator's. Every request for memory must then have it, or one of the database's.
	Token string
	// Rate is how many requests a second each of the database's tokens may send. 0 is no limit.
	Rate float64
	// Monitor, if set, hears of every request and fault.
	Monitor *Monitor
	// Metrics, if set, is where anyone may read them.
	Metrics net.Listener
	// TLS, if set, has the server's certificate.
	TLS *tls.Config
	// Drain is how long to go on answering once told to stop, while /readyz sends a load balancer elsewhere.
	Drain time.Duration
}

type server struct {
	Options
	gate   *gate
	common *common
}

// common is what all callers share. No memory is in it.
type common struct {
	monitor   *Monitor
	readiness *readiness
	exports   chan struct{} // holds a place for each that is under way
}

func newServer(memory *memory.Memory, opts Options, exposed bool) *server {
	if opts.Monitor == nil {
		opts.Monitor = NewMonitor(nil, nil)
	}
	g := &gate{memory: memory, secret: opts.Token, limiter: newLimiter(opts.Rate)}
	g.closed.Store(exposed || opts.Token != "")
	return &server{opts, g, &common{opts.Monitor, &readiness{probe: g.probe}, make(chan struct{}, maxExports)}}
}

// Listen opens addr, a HOST:PORT. Only if a token guards it may it be one that other machines can reach.
func Listen(ctx context.Context, addr string, guarded bool) (net.Listener, error) {
	if err := checkAddress(addr, guarded); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address", err)
	}
	if err := checkAddress(listener.Addr().String(), guarded); err != nil { // localhost may be mapped to anything
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Serve answers requests until ctx ends, and then gives those in progress some time to finish. For a database it also
// does the background work.
func Serve(ctx context.Context, listener net.Listener, memory *memory.Memory, opts Options) error {
	s := newServer(memory, opts, !config.IsLoopback(listener.Addr().String()))
	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if store, err := memory.Store("serving"); err == nil && memory.IsDatabase() {
		working.Go(func() { store.RunWorker(ctx, ops.Observer{Warn: s.Monitor.Warn}) })
	}
	failed := make(chan error, 2)
	srv := s.start(listener, s.handler(), s.TLS, failed)
	defer func() { _ = srv.Close() }()
	if s.Metrics != nil {
		metrics := s.start(s.Metrics, s.Monitor.alone(), nil, failed)
		defer func() { _ = metrics.Close() }()
	}
	s.Monitor.record(slog.LevelInfo, "started",
		slog.String("address", listener.Addr().String()), slog.String("version", s.Version))
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.common.readiness.stopping.Store(true)
	s.Monitor.record(slog.LevelInfo, "stopping")
	time.Sleep(s.Drain)
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	_ = srv.Shutdown(grace) // what has not finished by then is cut off
	return nil
}

func (s *server) start(listener net.Listener, h http.Handler, secure *tls.Config, failed chan<- error) *http.Server {
	srv := &http.Server{
		Handler: h, TLSConfig: secure, ErrorLog: s.Monitor.errorLog(), MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout,
	}
	go func() {
		if secure != nil {
			failed <- srv.ServeTLS(listener, "", "")
		} else {
			failed <- srv.Serve(listener)
		}
	}()
	return srv
}
