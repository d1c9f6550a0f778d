package server

import (
	"bytes"
	"fmt"
	"net/http"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

const metricsType = "text/plain; version=0.0.4; charset=utf-8"

// bounds are those of the histogram's buckets, in seconds.
var bounds = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 60}

// A series has only labels that the server chose, so there are few, and none tells of a scope, a holder or a text.
type series struct {
	route  string
	status int
}

type measures struct {
	set             *metrics.Set
	inFlight        *metrics.Gauge
	limited, faults *metrics.Counter
}

func newMeasures() measures {
	metrics.ExposeMetadata(true) // or a scraper cannot tell a histogram's lines from counters
	set := metrics.NewSet()
	return measures{
		set: set, inFlight: set.NewGauge("yore_http_requests_in_flight", nil),
		limited: set.NewCounter("yore_http_rate_limited_total"), faults: set.NewCounter("yore_background_faults_total"),
	}
}

func (m measures) observe(s series, took time.Duration) {
	labels := fmt.Sprintf(`{route=%q,status="%d"}`, s.route, s.status)
	m.set.GetOrCreatePrometheusHistogramExt("yore_http_request_duration_seconds"+labels, bounds).Update(took.Seconds())
	m.set.GetOrCreateCounter("yore_http_requests_total" + labels).Inc()
	if s.status == http.StatusTooManyRequests {
		m.limited.Inc()
	}
}

// exposition returns the metrics in Prometheus's text format.
func (m measures) exposition() file {
	var out bytes.Buffer
	m.set.WritePrometheus(&out)
	return file{metricsType, out.Bytes()}
}
