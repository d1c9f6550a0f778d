package openai

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/internal/testenv"
)

const key = "made-up-key"

var request = llm.Request{
	Messages: []llm.Message{{Role: "user", Content: "Say yes."}},
	Schema:   []byte(`{"type":"array","minItems":1,"maxItems":1,"items":{"enum":["yes"]}}`),
}

func mustNew(t *testing.T, c Config) *Model {
	t.Helper()
	m, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func serve(t *testing.T, handle http.HandlerFunc) *Model {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return mustNew(t, Config{BaseURL: server.URL + "/v1/", Model: "m", Key: key})
}

func TestRealServer(t *testing.T) {
	name := os.Getenv("YORE_TEST_OLLAMA_MODEL")
	if name == "" {
		testenv.Missing(t, "Ollama", `run eval "$(scripts/ollama.sh)"`)
	}
	base := "http://" + strings.TrimPrefix(os.Getenv("OLLAMA_HOST"), "http://") + "/v1"
	m := mustNew(t, Config{BaseURL: base, Model: name, Timeout: 5 * time.Minute})
	if err := m.Probe(t.Context()); err != nil {
		t.Fatal(err)
	}
	reply, err := m.Reply(t.Context(), request)
	if err != nil || strings.Join(strings.Fields(reply), "") != `["yes"]` {
		t.Errorf("got %q, %v", reply, err)
	}
	_, err = mustNew(t, Config{BaseURL: base, Model: "not-installed"}).Reply(t.Context(), request)
	if !errors.Is(err, extract.ErrUnavailable) {
		t.Errorf("a missing model gave %v", err)
	}
}

// New makes no connection, so none of these addresses is contacted.
func TestBadSettings(t *testing.T) {
	for want, c := range map[string]Config{
		"set OPENAI_BASE_URL": {Model: "m"},
		"YORE_MODEL":          {BaseURL: "http://localhost/v1"},
		"holds a login":       {BaseURL: "http://me:pw@localhost/v1", Model: "m"},
		"the server":          {BaseURL: "https://gpu.example/v1", Model: "m"},
		"the cloud model":     {BaseURL: "http://localhost/v1", Model: "big:cloud"},
	} {
		if _, err := New(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", c, err, want)
		}
	}
}

func TestAPlainerDialectIsFoundAndKept(t *testing.T) {
	var calls atomic.Int32
	m := serve(t, func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		body, _ := io.ReadAll(r.Body)
		for _, field := range []string{"response_format", "max_tokens"} {
			if strings.Contains(string(body), field) || r.Header.Get("Authorization") != "Bearer "+key {
				http.Error(w, "unsupported: "+field, http.StatusBadRequest)
				return
			}
		}
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"yes"}}]}`)
	})
	for _, want := range []int32{4, 5} {
		if reply, err := m.Reply(t.Context(), request); reply != "yes" || calls.Load() != want {
			t.Errorf("got %q, %v after %d calls, want %d", reply, err, calls.Load(), want)
		}
	}
}

func TestOnlyWhatIsRefusedIsGivenUp(t *testing.T) {
	for refused, want := range map[string][]string{
		"max_tokens":  {"max_completion_tokens", "temperature", "json_schema"},
		"temperature": {"max_tokens", "json_schema"},
	} {
		accepted, err := serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if strings.Contains(string(body), refused) {
				http.Error(w, "Unsupported parameter: "+refused, http.StatusBadRequest)
				return
			}
			_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": object{"content": string(body)}}}})
		}).Reply(t.Context(), request)
		for _, field := range want {
			if !strings.Contains(accepted, field) {
				t.Errorf("refusing %s also cost %s: %s, %v", refused, field, accepted, err)
			}
		}
	}
}

func TestABusyServerIsWaitedFor(t *testing.T) {
	for _, c := range []struct {
		status, times int
		want          error
	}{{429, 2, nil}, {503, 1, nil}, {429, maxWaits + 1, extract.ErrUnavailable}} {
		var calls atomic.Int32
		_, err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if int(calls.Add(1)) <= c.times {
				w.Header().Set("Retry-After", "0.01")
				w.WriteHeader(c.status)
			}
			_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"yes"}}]}`)
		}).Reply(t.Context(), request)
		if !errors.Is(err, c.want) || int(calls.Load()) != min(c.times, maxWaits)+1 {
			t.Errorf("%+v gave %v after %d calls", c, err, calls.Load())
		}
	}
}

func TestRetryAfterMayBeADate(t *testing.T) {
	header := http.Header{"Retry-After": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}}
	if got := retryAfter(header).Round(10 * time.Minute); got != time.Hour {
		t.Errorf("got %v, want an hour", got)
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{307, "", "redirects"},
		{401, "bad key " + key, "OPENAI_API_KEY"},
		{429, "slow down", "try again in 2h0m0s"},
		{429, `{"error":{"code":"insufficient_quota"}}`, "billing"},
		{400, `{"error":{"code":"content_filter"}}`, llm.ErrRefused.Error()},
		{200, `{"choices":[{"message":{"content":null,"refusal":"No."}}]}`, llm.ErrRefused.Error()},
		{200, `{"choices":[{"finish_reason":"content_filter"}]}`, llm.ErrRefused.Error()},
		{500, "crashed on " + key, "crashed on [key]"},
		{400, "over the maximum context length", "did not fit"},
		{200, `{"choices":[{"finish_reason":"length"}]}`, "cut off"},
		{200, `{"choices":[]}`, "no reply"},
		{200, "<html>", "no chat completion"},
		{200, strings.Repeat(" ", llm.MaxReplyBytes+1), "is over"},
	} {
		var calls atomic.Int32
		_, err := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "7200")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}).Reply(t.Context(), request)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), key) ||
			calls.Load() != 1 {
			t.Errorf("got %v after %d calls, want %q", err, calls.Load(), c.want)
		}
	}
}
