package source

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// A content is the body of a message, which hosts write as a string, a block, or a list of either.
type content []block

// A block is text, a tool call or a tool's result, in any host's spelling.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	Synthetic bool            `json:"synthetic"`
	Ignored   bool            `json:"ignored"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	Arguments json.RawMessage `json:"arguments"`
	CallID    string          `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	Result    json.RawMessage `json:"content"`
	Tool      string          `json:"tool"`
	State     struct {
		Status string          `json:"status"`
		Input  json.RawMessage `json:"input"`
		Error  string          `json:"error"`
		Output string          `json:"output"`
	} `json:"state"`
}

// UnmarshalJSON keeps what it understands: formats gain new kinds of block without notice.
func (c *content) UnmarshalJSON(data []byte) error {
	values := []json.RawMessage{data}
	if data[0] == '[' {
		if *c = nil; json.Unmarshal(data, (*[]block)(c)) == nil {
			return nil
		}
		values = nil
		_ = json.Unmarshal(data, &values)
	}
	*c = make(content, len(values))
	for i, value := range values {
		if b := &(*c)[i]; value[0] == '{' {
			_ = json.Unmarshal(value, b)
		} else {
			_ = json.Unmarshal(value, &b.Text)
		}
	}
	return nil
}

func contentOf(data json.RawMessage) (c content) {
	_ = json.Unmarshal(data, &c) // nothing, if it is absent
	return c
}

func (b *block) isText() bool {
	return slices.Contains([]string{"", "text", "Text", "input_text", "output_text"}, b.Type) &&
		!b.Synthetic && !b.Ignored
}

func (c content) hasResult() bool {
	return slices.ContainsFunc(c, func(b block) bool { return b.Type == "tool_result" })
}

func (c content) text() string { return c.join(strings.TrimSpace) }

// humanText is the text that a person wrote.
func (c content) humanText() string {
	return c.join(func(text string) string {
		text = withoutInjected(text)
		if slices.ContainsFunc(hostOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) }) {
			return ""
		}
		return text
	})
}

func (c content) join(keep func(string) string) string {
	var texts []string
	for i := range c {
		if !c[i].isText() {
			continue
		}
		if text := keep(c[i].Text); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// results takes from the tool results in body their failures, and what subagents report.
func (c *conversation) results(body content) {
	for i := range body {
		switch b := &body[i]; {
		case b.Type != "tool_result":
		case b.IsError:
			c.callFailed(b.CallID, contentOf(b.Result).text())
		case isSubagentTool(c.pending(b.CallID).tool):
			c.report(contentOf(b.Result).join(withoutAgentNotes))
		}
	}
}

func isSubagentTool(name string) bool { return name == "Agent" || strings.EqualFold(name, "task") }

// withoutAgentNotes drops what a host adds to a subagent's report, or says in its place.
func withoutAgentNotes(text string) string {
	if strings.HasPrefix(text, "Async agent launched") || strings.HasPrefix(text, "Spawned successfully") {
		return ""
	}
	text, _, _ = strings.Cut("\n"+cmp.Or(element(text, "task_result"), text), "\nagentId: ")
	text, _, _ = strings.Cut(text, "\n<usage>")
	return withoutInjected(text)
}

// assistant adds the words and the tool calls of an assistant's message, and leaves out its thinking.
func (c *conversation) assistant(s stamp, body content) {
	for i := range body {
		switch b := &body[i]; {
		case b.isText():
			c.reply(s, b.Text)
		case b.Type == "tool_use" || b.Type == "server_tool_use":
			c.call(s, b.ID, b.Name, b.Input)
		case b.Type == "toolCall":
			c.call(s, b.ID, b.Name, b.Arguments)
		case b.Type == "tool":
			c.call(s, b.ID, cmp.Or(b.Tool, b.Name), b.State.Input)
			if b.State.Status == "error" {
				c.callFailed(b.ID, b.State.Error)
			} else if isSubagentTool(b.Tool) {
				c.report(withoutAgentNotes(b.State.Output))
			}
		}
	}
}
