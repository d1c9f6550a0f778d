package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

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

// A fake is a server with one model.
type fake struct {
	show, loaded string // the answers of /api/show and /api/ps
	status       int    // of a chat; 0 hangs
	reply        string
	loads        bool // a chat without messages succeeds, whatever the status
}

// ask sends one request, and returns those with text that reached the server.
func (f fake) ask(t *testing.T) (sent []api.ChatRequest, window int, err error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req api.ChatRequest
		_ = json.NewDecoder(r.Body).Decode(&req)
		_, _ = io.Copy(io.Discard, r.Body)
		if len(req.Messages) > 0 {
			sent = append(sent, req)
		}
		switch {
		case r.URL.Path == "/api/show":
			_, _ = io.WriteString(w, cmp.Or(f.show, "{}"))
		case r.URL.Path == "/api/ps":
			_, _ = io.WriteString(w, `{"models":[`+f.loaded+`]}`)
		case f.loads && len(req.Messages) == 0:
			_, _ = io.WriteString(w, `{"done":true,"done_reason":"load"}`)
		case f.status == 0:
			<-r.Context().Done()
		default:
			w.WriteHeader(f.status)
			_, _ = io.WriteString(w, f.reply)
		}
	}))
	config := Config{Host: server.URL, Model: "Small"}
	if f.status == 0 {
		config.Timeout = 2 * time.Second
	}
	chat, err := mustNew(t, config).Open(t.Context())
	if err == nil {
		window = chat.Window()
		_, err = chat.Reply(t.Context(), llm.Request{Messages: []llm.Message{{Role: "user", Content: "Hello."}}})
	}
	server.Close()
	return sent, window, err
}

func TestFaults(t *testing.T) {
	const loaded = `{"name":"small:latest","context_length":4096}`
	for _, c := range []struct {
		fake
		says string
		is   error // nil for one that is worth a retry
		sent int
	}{
		{fake{show: `{"remote_host":"https://cloud.example"}`}, "off this machine", extract.ErrUnavailable, 0},
		{fake{show: `{"capabilities":["embedding"]}`}, "cannot chat", extract.ErrUnavailable, 0},
		{fake{status: 200, reply: `{"done":true,"done_reason":"length"}`}, "cut off", llm.ErrTooLong, 1},
		{fake{status: 200, reply: `{"done":false}`}, "broke off", nil, 1},
		{fake{status: 500, reply: `{"error":"out of memory"}`}, "out of memory", extract.ErrUnavailable, 1},
		{fake{status: 500, reply: `{"error":"the runner died"}`, loads: true}, "the runner died", nil, 1},
		{fake{status: 503, reply: `{"error":"maximum pending requests"}`}, "busy", extract.ErrUnavailable, 1},
		{fake{status: 400, reply: `{"error":"exceeds the context length"}`}, "did not fit", llm.ErrTooLong, 1},
		{fake{status: 400, reply: `{"error":"exceeds the available context size"}`}, "did not fit", llm.ErrTooLong, 1},
		{
			fake{loaded: loaded, status: 200, reply: `{"done":true,"prompt_eval_count":4000,"eval_count":200}`},
			"did not fit", llm.ErrTooLong, 1,
		},
		{fake{}, "YORE_MODEL_TIMEOUT", context.DeadlineExceeded, 1},
	} {
		sent, _, err := c.ask(t)
		if err == nil || !strings.Contains(err.Error(), c.says) || len(sent) != c.sent ||
			c.is != nil && !errors.Is(err, c.is) || c.is == nil && errors.Is(err, extract.ErrUnavailable) {
			t.Errorf("%+v gave %v after %d chats", c, err, len(sent))
		}
	}
}

func TestALoadedModelIsLeftAsItIs(t *testing.T) {
	for _, c := range []struct {
		show, loaded string
		numCtx       float64
		window       int
	}{
		{"", "", 4096, 4096},
		{"", `{"name":"other:latest","context_length":32768}`, 4096, 4096},
		{"", `{"name":"small:latest","context_length":32768}`, 32768, 32768},
		{"", `{"name":"small:latest","context_length":512}`, 4096, 4096},
		{`{"capabilities":["completion","thinking"]}`, "", 8192, 4096},
		{`{"model_info":{"general.architecture":"llama","llama.context_length":2048}}`, "", 4096, 2048},
	} {
		sent, window, err := fake{show: c.show, loaded: c.loaded, status: 200, reply: `{"done":true}`}.ask(t)
		if err != nil || sent[0].Options["num_ctx"] != c.numCtx || sent[0].Shift != nil || window != c.window {
			t.Errorf("%+v gave %v, a window of %d, and sent %+v", c, err, window, sent)
		}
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
