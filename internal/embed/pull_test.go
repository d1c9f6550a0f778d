package embed

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const weights = "made-up weights"

var tiny = Model{Name: "tiny", Repository: "acme/tiny", files: []file{
	{"model.safetensors", int64(len(weights)), fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))},
}}

func pull(ctx context.Context, dir string, hub http.HandlerFunc) (fetched bool, done int64, err error) {
	mux := http.NewServeMux()
	mux.Handle("GET /acme/tiny/resolve/main/model.safetensors", hub)
	server := httptest.NewServer(mux)
	defer server.Close()
	fetched, err = tiny.Pull(ctx, server.URL+"/", dir, func(n int64) { done += n })
	return fetched, done, err
}

func serve(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) }
}

func TestPullFetchesOnlyWhatIsMissingOrDamaged(t *testing.T) {
	dir := t.TempDir()
	expect := func(hub http.HandlerFunc, want bool) {
		t.Helper()
		fetched, done, err := pull(t.Context(), dir, hub)
		if err != nil || fetched != want || done != tiny.Size() || !tiny.Installed(dir) {
			t.Fatalf("fetched %t, with progress %d: %v", fetched, done, err)
		}
	}
	expect(serve(weights), true)
	expect(http.NotFound, false)
	if err := os.WriteFile(filepath.Join(dir, "tiny/model.safetensors"), []byte("made-up WEIGHTS"), 0o644); err != nil {
		t.Fatal(err)
	}
	expect(serve(weights), true)
	expect(http.NotFound, false)
}

func TestFailedPullLeavesNothing(t *testing.T) {
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	half := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
		_, _ = io.WriteString(w, weights[:7])
		w.(http.Flusher).Flush()
	}
	for _, fault := range []struct {
		want string
		hub  http.HandlerFunc
	}{
		{"status 404", http.NotFound},
		{"checksum", serve(strings.ToUpper(weights))},
		{"checksum", serve(weights + "!")},
		{"checksum", serve("")},
		{"unexpected EOF", half},
		{"canceled", func(w http.ResponseWriter, r *http.Request) { half(w, r); interrupt(); <-r.Context().Done() }},
	} {
		dir := t.TempDir()
		if _, _, err := pull(interrupted, dir, fault.hub); err == nil || !strings.Contains(err.Error(), fault.want) {
			t.Errorf("got %v, want %s", err, fault.want)
		}
		if left, err := os.ReadDir(filepath.Join(dir, "tiny")); err != nil || len(left) > 0 {
			t.Errorf("%s left %v (%v)", fault.want, left, err)
		}
	}
}
