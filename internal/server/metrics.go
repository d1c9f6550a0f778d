package server

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const metricsType = "text/plain; version=0.0.4; charset=utf-8"

// bounds are those of the histogram's buckets, in seconds.
var bounds = [...]float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 60}

// A series has only labels that the server chose, so there are few, and none tells of a scope, a holder or a text.
type series struct {
	route  string
	status int
}

func (s series) String() string { return fmt.Sprintf(`route=%q,status="%d"`, s.route, s.status) }

type histogram struct {
	atMost  [len(bounds)]int64
	count   int64
	seconds float64
}

// metrics are written by hand, since Prometheus's client would be set up at the start of every command and hook.
type metrics struct {
	inFlight, faults atomic.Int64

	mu       sync.Mutex
	requests map[series]histogram
}

func (m *metrics) observe(s series, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	h := m.requests[s]
	h.count++
	h.seconds += took.Seconds()
	for i, bound := range bounds {
		if took.Seconds() <= bound {
			h.atMost[i]++
		}
	}
	m.requests[s] = h
}

// exposition returns the metrics in Prometheus's text format.
func (m *metrics) exposition() file {
	m.mu.Lock()
	requests := maps.Clone(m.requests)
	m.mu.Unlock()
	order := slices.SortedFunc(maps.Keys(requests), func(a, b series) int {
		return cmp.Or(cmp.Compare(a.route, b.route), cmp.Compare(a.status, b.status))
	})
	var (
		out     bytes.Buffer
		name    string
		limited int64
	)
	begin := func(family, kind, help string) {
		name = "yore_" + family
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
	}
	begin("http_requests_total", "counter", "Requests that were answered.")
	for _, s := range order {
		fmt.Fprintf(&out, "%s{%s} %d\n", name, s, requests[s].count)
		if s.status == http.StatusTooManyRequests {
			limited += requests[s].count
		}
	}
	begin("http_request_duration_seconds", "histogram", "How long requests took.")
	for _, s := range order {
		h := requests[s]
		for i, bound := range bounds {
			fmt.Fprintf(&out, "%s_bucket{%s,le=\"%g\"} %d\n", name, s, bound, h.atMost[i])
		}
		fmt.Fprintf(&out, "%s_bucket{%s,le=\"+Inf\"} %d\n", name, s, h.count)
		fmt.Fprintf(&out, "%s_sum{%s} %g\n%[1]s_count{%[2]s} %[4]d\n", name, s, h.seconds, h.count)
	}
	begin("http_rate_limited_total", "counter", "Requests that were refused for coming too fast.")
	fmt.Fprintln(&out, name, limited)
	begin("http_requests_in_flight", "gauge", "Requests that are being answered.")
	fmt.Fprintln(&out, name, m.inFlight.Load())
	begin("background_faults_total", "counter", "Faults that failed no request, such as a model's.")
	fmt.Fprintln(&out, name, m.faults.Load())
	return file{metricsType, out.Bytes()}
}
