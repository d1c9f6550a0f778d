package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/yore/yore/internal/ops"
)

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for addr, open := range map[string]bool{
		"127.0.0.1:0": true, "[::1]:80": true, "LocalHost:80": true,
		":80": false, "0.0.0.0:80": false, "[::]:80": false, "192.0.2.1:80": false, "localhost.example:80": false,
	} {
		if err := checkAddress(addr, false); (err == nil) != open {
			t.Errorf("%s without a token: %v", addr, err)
		}
		if err := checkAddress(addr, true); err != nil {
			t.Errorf("%s with a token: %v", addr, err)
		}
	}
	if checkAddress("8080", true) == nil {
		t.Error("a bare port passed for an address")
	}
}

// TestGuards calls the handler directly, so that nothing is bound or dialled.
func TestGuards(t *testing.T) {
	memory := openMemory(t, ops.None)
	local := newServer(memory, Options{}, false).handler()
	locked := newServer(memory, Options{Token: "secret"}, false).handler()
	for _, test := range []struct {
		handler            http.Handler
		url, header, value string
		status             int
	}{
		{local, "localhost:1/v1/facts", "", "", 200},
		{local, "[::1]:1/v1/facts", "Origin", "http://[::1]:1", 200},
		{local, "other.example/v1/facts", "", "", 403},
		{local, "other.example/", "", "", 403},
		{local, "127.0.0.1.other.example/mcp", "", "", 403},
		{local, "localhost:1/v1/facts", "Origin", "http://localhost:2", 403},
		{local, "localhost:1/mcp", "Origin", "null", 403},
		{local, "localhost:1/v1/facts", "Sec-Fetch-Site", "cross-site", 403},
		{local, "localhost:1/", "Sec-Fetch-Site", "cross-site", 200},
		{locked, "box.example/v1/facts", "Authorization", "Bearer secret", 200},
		{locked, "box.example/v1/facts", "Authorization", "Bearer secre", 401},
		{locked, "box.example/v1/facts", "Authorization", "Basic secret", 401},
		{locked, "localhost/mcp", "", "", 401},
		{locked, "box.example/v1/facts", "Origin", "https://other.example", 403},
		{locked, "box.example/healthz", "", "", 200},
		{locked, "box.example/", "", "", 200},
	} {
		req, got := httptest.NewRequest(http.MethodGet, "http://"+test.url, nil), httptest.NewRecorder()
		if test.header != "" {
			req.Header.Set(test.header, test.value)
		}
		if test.handler.ServeHTTP(got, req); got.Code != test.status {
			t.Errorf("%s with %s %q: status %d, want %d", test.url, test.header, test.value, got.Code, test.status)
		}
	}
}

func TestEveryRouteToMemoryNeedsTheToken(t *testing.T) {
	s := newServer(openMemory(t, ops.None), Options{Token: "secret"}, false)
	handler := s.handler()
	for _, r := range s.allRoutes() {
		got := httptest.NewRecorder()
		handler.ServeHTTP(got, httptest.NewRequest(r.method, "http://localhost"+r.path, nil))
		if (got.Code == http.StatusUnauthorized) != (strings.HasPrefix(r.path, "/v1/") || r.path == "/metrics") {
			t.Errorf("%s without the token: status %d", r.path, got.Code)
		}
	}
}

func TestABodyOverTheLimitIsRefused(t *testing.T) {
	handler, body := newServer(openMemory(t, ops.None), Options{}, false).handler(), strings.Repeat(" ", maxBodyBytes+1)
	for name, reader := range map[string]io.Reader{
		"of known length": strings.NewReader(body), "in chunks": io.MultiReader(strings.NewReader(body)),
	} {
		got := httptest.NewRecorder()
		handler.ServeHTTP(got, httptest.NewRequest(http.MethodPost, "http://localhost/v1/episodes", reader))
		if got.Code != http.StatusRequestEntityTooLarge {
			t.Errorf("a body %s: status %d", name, got.Code)
		}
	}
}
