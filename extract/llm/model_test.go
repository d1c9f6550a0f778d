package llm

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// The standard library reads the proxy's address once, so no other test of this package may send a request.
func TestLocalHostsAvoidTheProxy(t *testing.T) {
	serve := func(name string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, name)
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	direct := serve("server")
	t.Setenv("HTTP_PROXY", serve("proxy"))
	t.Setenv("NO_PROXY", "")
	t.Setenv("no_proxy", "")
	for host, want := range map[string]string{"localhost": "server", "Localhost": "server", "gpu.example": "proxy"} {
		resp, err := NewHTTPClient().Get(strings.Replace(direct, "127.0.0.1", host, 1))
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(resp.Body)
		_ = resp.Body.Close()
		if string(got) != want {
			t.Errorf("a request for %s reached the %s", host, got)
		}
	}
}
