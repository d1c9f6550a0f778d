package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// A bystander stands for any server of models. It answers with nothing, and counts the requests that have some text.
func bystander(t *testing.T) (url string, heard *atomic.Int32) {
	heard = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "walrus") {
			heard.Add(1)
		}
		_, _ = io.WriteString(w, "{}")
	}))
	t.Cleanup(server.Close)
	return server.URL, heard
}

func TestASessionDoesNotSteerTheWorker(t *testing.T) {
	for _, c := range []struct{ choice, address string }{
		{"YORE_EXTRACTOR=auto", "OLLAMA_HOST="},
		{"YORE_EXTRACTOR=openai", "OPENAI_BASE_URL="},
		{"YORE_EMBEDDER=openai:small", "OPENAI_BASE_URL="},
	} {
		t.Run(c.choice, func(t *testing.T) {
			agreed, heardByAgreed := bystander(t)
			stray, heardByStray := bystander(t)
			work := func(m machine, env ...string) {
				m.with("YORE_EMBEDDER=none").expect(0, "", "remember", "--extractor", "none", "The kiosk has a walrus.")
				m.with(env...).try("", "work")
			}
			terminal := func() machine {
				return newMachine(t, "YORE_CONFIG=", c.choice, "YORE_MODEL=small", c.address+agreed, "OPENAI_API_KEY=own")
			}
			work(terminal(), c.address+stray)

			if m := terminal(); c.address == "OPENAI_BASE_URL=" {
				m.expect(0, "", "setup")
				if work(m, "OPENAI_API_KEY=project"); heardByAgreed.Load() > 0 {
					t.Error("text went under a project's key")
				}
			}

			m := terminal()
			m.expect(0, c.address+agreed, "setup")
			work(m, c.address+stray)
			if heardByStray.Load() > 0 || heardByAgreed.Load() == 0 {
				t.Errorf("the project's server heard %d requests, and the user's %d", heardByStray.Load(), heardByAgreed.Load())
			}
		})
	}
}
