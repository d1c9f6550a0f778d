package integrations_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

const reply = "Understood."

// streams has the events of a one-line reply, by the path of each API. $REPLY stands for the text.
var streams = map[string][]string{
	"/v1/messages": {
		`{"type":"message_start","message":{"id":"msg_1","type":"message","role":"assistant","model":"fake",` +
			`"content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"$REPLY"}}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	},
	"/v1/responses": {
		`{"type":"response.created","response":{"id":"resp_1"}}`,
		`{"type":"response.output_item.done","item":{"type":"message","id":"msg_1","role":"assistant",` +
			`"content":[{"type":"output_text","text":"$REPLY"}]}}`,
		`{"type":"response.completed","response":{"id":"resp_1"}}`,
	},
	"/v1beta/models/gemini-2.5-flash:streamGenerateContent": {
		`{"candidates":[{"content":{"role":"model","parts":[{"text":"$REPLY"}]},"finishReason":"STOP"}]}`,
	},
	"/v1/chat/completions": {
		`{"id":"1","choices":[{"index":0,"delta":{"role":"assistant","content":"$REPLY"}}]}`,
		`{"id":"1","choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}`,
		`[DONE]`,
	},
}

// A model stands in for a vendor's API: it gives one fixed reply and keeps what it was sent. It is also the hosts'
// proxy, and forwards nothing.
type model struct {
	url string

	mu   sync.Mutex
	sent strings.Builder
}

func startModel(t *testing.T) *model {
	m := new(model)
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	events, known := streams[r.URL.Path]
	if !known || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the host hung up
	}
	m.mu.Lock()
	m.sent.Write(body)
	m.mu.Unlock()

	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if rest, typed := strings.CutPrefix(event, `{"type":"`); typed {
			name, _, _ := strings.Cut(rest, `"`)
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", strings.ReplaceAll(event, "$REPLY", reply))
	}
}

// take returns the bodies of the requests since the last call.
func (m *model) take() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer m.sent.Reset()
	return m.sent.String()
}
