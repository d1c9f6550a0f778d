package ollama

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/testenv"
)

var note = extract.Input{Episode: graph.Episode{
	At: time.Date(2025, 6, 18, 0, 0, 0, 0, time.UTC), Text: "The mailer uses Postfix.",
}}

func mustNew(t *testing.T, c Config) *Model {
	t.Helper()
	x, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestRealServer(t *testing.T) {
	name := os.Getenv("YORE_TEST_OLLAMA_MODEL")
	if name == "" {
		testenv.Missing(t, "Ollama", `run eval "$(scripts/ollama.sh)"`)
	}
	config := Config{Host: os.Getenv("OLLAMA_HOST"), Model: name, Timeout: 5 * time.Minute}
	reading, err := extract.Read(t.Context(), llm.NewExtractor(mustNew(t, config)), note)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(reading.Claims, func(c graph.Claim) bool {
		return strings.Contains(c.Subject, "mailer") && c.Object == "Postfix"
	}) {
		t.Errorf("no fact joins the mailer and Postfix: %+v", reading)
	}

	config.Model = "not-installed"
	_, err = mustNew(t, config).Open(t.Context())
	if !errors.Is(err, extract.ErrUnavailable) || !strings.Contains(err.Error(), "ollama pull not-installed") {
		t.Errorf("a missing model gave %v", err)
	}
}

func TestHostSpellings(t *testing.T) {
	for given, want := range map[string]string{
		"":                        "http://127.0.0.1:11434",
		":8080":                   "http://127.0.0.1:8080",
		` "0.0.0.0" `:             "http://127.0.0.1:11434",
		"[::]:9":                  "http://[::1]:9",
		"::1":                     "http://[::1]:11434",
		"http://localhost":        "http://localhost:80",
		"https://gpu.example/llm": "https://gpu.example:443/llm",
		"localhost:99999":         "",
		"ftp://localhost:1":       "",
	} {
		got, err := parseHost(given)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("parseHost(%q) = %v, %v; want %q", given, got, err, want)
		}
	}
}

// New makes no connection, so none of these addresses is contacted.
func TestRemoteNeedsOptIn(t *testing.T) {
	for _, c := range []Config{{Host: "gpu.example"}, {Model: "big:cloud"}, {Model: "big:120b-CLOUD"}} {
		if _, err := New(c); !errors.Is(err, extract.ErrUnavailable) {
			t.Errorf("%+v gave %v", c, err)
		}
		c.AllowRemote = true
		mustNew(t, c)
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		show, reply, want string
		status            int // 0 hangs
		chats             int32
	}{
		{`{"remote_host":"https://cloud.example"}`, `{}`, "off this machine", 200, 0},
		{`{"capabilities":["embedding"]}`, `{}`, "cannot chat", 200, 0},
		{`{}`, `{"message":{"content":"Sure!"},"done":true,"done_reason":"stop"}`, "no JSON", 200, 3},
		{`{}`, `{"message":{"content":"{"},"done":true,"done_reason":"length"}`, "cut off", 200, 3},
		{`{}`, `{"message":{"content":"{"},"done":false}`, "broke off", 200, 3},
		{`{}`, `{"error":"out of memory"}`, "out of memory", 500, 3},
		{`{}`, ``, "YORE_MODEL_TIMEOUT", 0, 1},
	} {
		t.Run(c.want, func(t *testing.T) {
			var chats atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				if r.URL.Path == "/api/show" {
					_, _ = io.WriteString(w, c.show)
					return
				}
				chats.Add(1)
				if c.status == 0 {
					<-r.Context().Done()
					return
				}
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.reply)
			}))
			defer server.Close()
			config := Config{Host: server.URL}
			if c.status == 0 {
				config.Timeout = 2 * time.Second
			}
			_, err := llm.NewExtractor(mustNew(t, config)).Propose(t.Context(), note)
			if err == nil || !strings.Contains(err.Error(), c.want) || chats.Load() != c.chats {
				t.Errorf("got %v after %d chats, want %d", err, chats.Load(), c.chats)
			}
		})
	}
}

func TestServerDown(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	_, err := mustNew(t, Config{Host: server.URL}).Open(t.Context())
	if !errors.Is(err, extract.ErrUnavailable) || !strings.Contains(err.Error(), "ollama serve") {
		t.Errorf("got %v", err)
	}
}
