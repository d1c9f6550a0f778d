package source

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/yore/yore/graph"
)

func isCodexRecord(f fields) bool {
	switch f.word("type") {
	case "session_meta", "turn_context", "event_msg", "response_item":
		return f.has("payload")
	}
	return false
}

// A codexLine is one line of a Codex rollout.
type codexLine struct {
	Type      string       `json:"type"`
	Timestamp moment       `json:"timestamp"`
	Payload   codexPayload `json:"payload"`
}

type codexPayload struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Cwd    string `json:"cwd"`
	Parent string `json:"parent_thread_id"`
	Source struct {
		Subagent given `json:"subagent"`
	} `json:"source"`
	Message content `json:"message"`
	Item    struct {
		Type    string  `json:"type"`
		Content content `json:"content"`
	} `json:"item"`
	Name      string          `json:"name"`
	CallID    string          `json:"call_id"`
	Arguments json.RawMessage `json:"arguments"`
	Input     json.RawMessage `json:"input"`
	Action    json.RawMessage `json:"action"`
	Output    content         `json:"output"`
}

// codexRecord takes the dialogue from events, and only tool calls from response items, which repeat the dialogue
// mixed with injected text.
func (c *conversation) codexRecord(data []byte) error {
	var r codexLine
	if err := decodeKnown(data, &r); err != nil || c.Subagent {
		return err
	}
	switch p, s := &r.Payload, (stamp{at: r.Timestamp.Time}); r.Type {
	case "session_meta", "turn_context":
		c.Dir = cmp.Or(c.Dir, p.Cwd)
		if r.Type == "session_meta" && c.Session == "" { // a fork goes on to quote its parent's
			c.Session, c.Subagent = p.ID, p.Parent != "" || bool(p.Source.Subagent)
		}
	case "event_msg":
		c.codexEvent(s, p)
	case "response_item":
		c.codexTool(s, p)
	}
	return nil
}

func (c *conversation) codexEvent(s stamp, p *codexPayload) {
	kind, body := p.Type, p.Message
	if kind == "item_completed" {
		kind, body = p.Item.Type, p.Item.Content
	}
	switch kind {
	case "agent_message", "AgentMessage":
		c.reply(s, body.text())
	case "user_message", "UserMessage":
		text := body.humanText()
		if _, request, ok := strings.Cut(text, "\n## My request for Codex:"); ok {
			text = request // after the editor's list of open files
		}
		// A file may say the same thing in both forms.
		if c.open == nil || len(c.open.turns) != 1 || c.open.last().Text != tidy(text) {
			c.prompt(s, graph.SpeakerUser, text)
		}
	}
}

func (c *conversation) codexTool(s stamp, p *codexPayload) {
	switch p.Type {
	case "function_call":
		c.call(s, p.CallID, p.Name, p.Arguments)
	case "custom_tool_call":
		c.call(s, p.CallID, p.Name, p.Input)
	case "local_shell_call", "web_search_call":
		c.call(s, p.CallID, strings.TrimSuffix(p.Type, "_call"), p.Action)
	case "function_call_output", "custom_tool_call_output":
		if output, failed := codexFailure(p.Output.text()); failed {
			c.callFailed(p.CallID, output)
		}
	}
}

// codexFailure finds a command's exit status, which is in JSON around its output or in a header above it.
func codexFailure(result string) (output string, failed bool) {
	var wrapped struct {
		Output   string `json:"output"`
		Metadata struct {
			ExitCode int `json:"exit_code"`
		} `json:"metadata"`
	}
	if json.Unmarshal([]byte(result), &wrapped) == nil {
		return wrapped.Output, wrapped.Metadata.ExitCode != 0
	}
	header, output, _ := strings.Cut(result, "\nOutput:")
	for line := range strings.Lines(header) {
		for _, label := range []string{"Exit code: ", "Process exited with code "} {
			if code, ok := strings.CutPrefix(line, label); ok {
				return output, strings.TrimSpace(code) != "0"
			}
		}
	}
	return "", false
}
