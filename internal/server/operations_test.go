package server

import (
	"context"
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

func TestPrometheusReadsTheMetrics(t *testing.T) {
	open, err := Listen(t.Context(), "127.0.0.1:0", false)
	if err != nil {
		t.Fatal(err)
	}
	c := start(t, openMemory(t, ops.None), Options{Token: "secret", Metrics: open})
	c.call(401, "/metrics", "")
	c.with("secret").call(200, "/v1/facts?entity=a", "")
	c.with("secret").call(200, "/v1/facts?entity=b", "")
	scraper := c.with("")
	scraper.url = "http://" + open.Addr().String()
	if resp, _ := scraper.send("/v1/facts", ""); resp.StatusCode != http.StatusNotFound {
		t.Errorf("the address of the metrics answered for memory with %d", resp.StatusCode)
	}
	for _, reader := range []*client{scraper, c.with("secret")} {
		var text string
		c.await("the count", func() bool {
			_, text = reader.send("/metrics", "")
			return strings.Contains(text, `yore_http_requests_total{route="/v1/facts",status="200"} 2`)
		})
		parser := expfmt.NewTextParser(model.LegacyValidation)
		families, err := parser.TextToMetricFamilies(strings.NewReader(text))
		c.must(err)
		latencies := families["yore_http_request_duration_seconds"].GetMetric()
		facts := latencies[len(latencies)-1].GetHistogram()
		if len(families) != 5 || facts.GetSampleCount() != 2 || facts.GetSampleSum() <= 0 ||
			facts.GetBucket()[len(bounds)-1].GetCumulativeCount() != 2 {
			t.Errorf("the metrics are\n%s", text)
		}
	}
}

func TestAStoppingServerIsAliveButNotReady(t *testing.T) {
	c := start(t, openMemory(t, ops.None), Options{Drain: 2 * time.Second})
	c.call(200, "/readyz", "")
	stopped := make(chan error)
	go func() { stopped <- c.stop() }()
	c.awaitStatus(503, "/readyz")
	c.call(200, "/v1/facts", "")
	c.must(<-stopped)
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate, and a client that trusts it
	defer lender.Close()
	c := &client{T: t}
	listener, err := Listen(t.Context(), "127.0.0.1:0", false)
	c.must(err)
	ctx, stop := context.WithCancel(t.Context())
	done, opts := make(chan error), Options{TLS: &tls.Config{Certificates: lender.TLS.Certificates}}
	go func() { done <- Serve(ctx, listener, openMemory(t, ops.None), opts) }()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+listener.Addr().String()+"/v1/facts", nil)
	c.must(err)
	resp, err := lender.Client().Do(req)
	c.must(err)
	if c.must(resp.Body.Close()); resp.StatusCode != http.StatusOK {
		t.Errorf("the status is %d", resp.StatusCode)
	}
	stop()
	c.must(<-done)
}

func TestUnknownTokensHoldUpOnlyUnknownTokens(t *testing.T) {
	const here, there = "192.0.2.1:1", "192.0.2.2:1"
	l, now := newLimiter(0), time.Now()
	allowed := func(secret, address string, after time.Duration) bool {
		_, err := l.allow(secret, address, now.Add(after))
		return err == nil
	}
	l.passed("good", &graph.Token{}, now)
	l.passed("revoked", &graph.Token{}, now)
	for range failureBurst {
		l.failed("revoked", here, now)
	}
	if allowed("revoked", here, 0) || allowed("new", here, 0) {
		t.Error("failures go on reaching the database")
	}
	if !allowed("good", here, 0) || !allowed("new", there, 0) || !allowed("new", here, time.Second) {
		t.Error("failures hold up too much")
	}
	for i := range maxKnown + 1 {
		l.passed(strconv.Itoa(i), nil, now)
	}
	if len(l.known) > maxKnown {
		t.Errorf("%d tokens are kept", len(l.known))
	}
}
