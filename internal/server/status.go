package server

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

const (
	probeTimeout = 2 * time.Second
	probeLife    = 250 * time.Millisecond // anyone may ask, and that must not load the database
)

// routes lists the API of the memory.
func routes() (all []route) {
	for _, op := range ops.All {
		all = append(all, operationRoute(op))
	}
	return all
}

// allRoutes adds the routes about the server itself.
func (s *server) allRoutes() []route {
	var all []route
	description := sync.OnceValue(func() object { return describe(all) })
	all = append(routes(),
		get("/healthz", "Say that the server is up", (*caller).health).public(),
		get("/readyz", "Say that the database answers, and the server is not stopping", (*caller).ready).public(),
		get("/metrics", "Give the operator the server's metrics, for Prometheus", (*caller).metrics),
		get("/openapi.json", "Describe this API", func(*caller, context.Context) (object, error) {
			return description(), nil
		}).public(),
	)
	return all
}

type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}

func (c *caller) health(context.Context) (health, error) {
	return health{"ok", c.Version}, nil
}

func (c *caller) ready(ctx context.Context) (health, error) {
	return health{"ok", c.Version}, c.readiness.check(ctx)
}

type readiness struct {
	probe    func(context.Context) error
	stopping atomic.Bool

	mu     sync.Mutex
	probed time.Time
	down   bool
}

func (r *readiness) check(ctx context.Context) error {
	if r.stopping.Load() {
		return refuse(http.StatusServiceUnavailable, "the server is stopping")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.probed) > probeLife {
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout) // others share the answer
		defer cancel()
		r.down = r.probe(limited) != nil
		r.probed = time.Now()
	}
	if r.down {
		return graph.ErrUnreachable
	}
	return nil
}

func (c *caller) metrics(context.Context) (file, error) {
	if !c.isOperator() {
		return file{}, refuse(http.StatusForbidden, "metrics are the operator's: send the server's YORE_TOKEN")
	}
	return c.monitor.exposition(), nil
}

// alone serves the metrics and nothing else, to anyone.
func (m *Monitor) alone() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		write(w, http.StatusOK, m.exposition())
	})
	return mux
}
