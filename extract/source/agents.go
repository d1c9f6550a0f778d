package source

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

// The transcripts of Gemini CLI, GitHub Copilot CLI and Cursor.

func isGeminiRecord(f fields) bool { return f.has("sessionId") && f.has("projectHash") }

// A geminiLine is a message, or the head of a session. In older versions the head holds all the messages.
type geminiLine struct {
	Session  string       `json:"sessionId"`
	Kind     string       `json:"kind"`
	Messages []geminiLine `json:"messages"`
	RewindTo string       `json:"$rewindTo"`

	ID        string       `json:"id"`
	Type      string       `json:"type"`
	Timestamp moment       `json:"timestamp"`
	Content   content      `json:"content"`
	Typed     content      `json:"displayContent"` // a prompt without the files that it mentions
	Calls     []geminiCall `json:"toolCalls"`
}

type geminiCall struct {
	ID, Name, Status string
	Args             json.RawMessage
	Result           []struct {
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
}

var (
	geminiWorkspace = lazy.Regexp(`^<session_context>(?s:.*?)Workspace Directories:\*\*\n +- (.+)`)
	geminiExitCode  = lazy.Regexp(`(?s)Output: (.*)\nExit Code: [1-9]`)
)

// What Gemini CLI itself writes into a conversation.
const (
	geminiFiles     = "--- Content from referenced files ---"
	geminiSummary   = "<state_snapshot>"
	geminiGratitude = "Got it. Thanks for the "
)

func (c *conversation) geminiRecord(data []byte) error {
	var r geminiLine
	if err := decodeKnown(data, &r); err != nil {
		return err
	}
	c.Session, c.Subagent = cmp.Or(c.Session, r.Session), c.Subagent || r.Kind == "subagent"
	if r.RewindTo != "" {
		c.rewindTo(r.RewindTo)
	}
	if !c.Subagent {
		for _, message := range append(r.Messages, r) {
			c.geminiMessage(message)
		}
	}
	return nil
}

// geminiMessage takes what is new in a message, which is written again each time that one of its calls moves on.
func (c *conversation) geminiMessage(m geminiLine) {
	s, text := stamp{id: m.ID, at: m.Timestamp.Time}, m.Content.text()
	switch m.Type {
	case "user":
		if found := geminiWorkspace().FindStringSubmatch(text); found != nil {
			c.Dir = cmp.Or(c.Dir, found[1])
		}
		typed, _, _ := strings.Cut(cmp.Or(m.Typed.humanText(), m.Content.humanText()), geminiFiles)
		if typed != "" && !strings.Contains(typed, geminiSummary) && c.isNew(m.ID) {
			c.prompt(s, graph.SpeakerUser, typed)
		}
	case "gemini":
		if text != "" && !strings.HasPrefix(text, geminiGratitude) && c.isNew(m.ID) {
			c.reply(s, text)
		}
		for _, call := range m.Calls {
			if slices.Contains([]string{"success", "error", "cancelled"}, call.Status) && c.isNew(call.ID) {
				c.geminiCall(s, call)
			}
		}
	}
}

func (c *conversation) geminiCall(s stamp, call geminiCall) {
	c.call(s, call.ID, call.Name, call.Args)
	for _, part := range call.Result {
		response := part.FunctionResponse.Response
		if exit := geminiExitCode().FindStringSubmatch(response.Output); exit != nil {
			c.callFailed(call.ID, exit[1])
		} else if response.Error != "" {
			c.callFailed(call.ID, response.Error)
		}
	}
}

// isNew reports whether an id is met for the first time. An empty one always is.
func (c *conversation) isNew(id string) bool {
	if c.seen == nil {
		c.seen = map[string]bool{}
	}
	met := c.seen[id]
	c.seen[id] = id != ""
	return !met
}

func isCopilotRecord(f fields) bool { return f.word("type") == "session.start" && f.has("data") }

// A copilotLine is one event of a session.
type copilotLine struct {
	ID, Type  string
	Timestamp moment
	Subagent  string `json:"agentId"`
	Data      struct {
		Session string `json:"sessionId"`
		Context struct{ Cwd string }

		Content   string
		Source    string // of a prompt; a skill or another agent, if not the user
		Autopilot bool   `json:"isAutopilotContinuation"`

		Call      string `json:"toolCallId"`
		Tool      string `json:"toolName"`
		Arguments json.RawMessage
		Error     struct{ Message string }
		Result    struct{ Content string }
		Shell     struct{ ExitCode int } `json:"shellExecution"`
	}
}

func (c *conversation) copilotRecord(data []byte) error {
	var r copilotLine
	if err := decodeKnown(data, &r); err != nil || r.Subagent != "" {
		return err
	}
	switch d, s := &r.Data, (stamp{id: r.ID, at: r.Timestamp.Time}); r.Type {
	case "session.start":
		c.Session, c.Dir = d.Session, d.Context.Cwd
	case "user.message":
		if typed := withoutInjected(d.Content); typed != "" && !d.Autopilot && cmp.Or(d.Source, "user") == "user" {
			c.prompt(s, graph.SpeakerUser, typed)
		}
	case "assistant.message":
		c.reply(s, d.Content)
	case "tool.execution_start":
		if d.Tool != "report_intent" { // which only sets the status line
			c.call(s, d.Call, d.Tool, d.Arguments)
		}
	case "tool.execution_complete":
		if d.Error.Message != "" || d.Shell.ExitCode != 0 {
			c.callFailed(d.Call, cmp.Or(d.Error.Message, d.Result.Content))
		}
	}
	return nil
}

func isCursorRecord(f fields) bool {
	return f.has("role") && !f.has("content") && strings.HasPrefix(string(f["message"]), "{")
}

var (
	cursorQuery = lazy.Regexp(`(?s)<user_query>(.*)</user_query>`)
	cursorTime  = lazy.Regexp(`<timestamp>\w+, (.+?) \(UTC(?:([+-]\d+)(?::(\d\d))?)?\)</timestamp>`)
)

// cursorRecord reads a line that names neither its session nor itself. The file is named for the session, and a prompt
// is known by the exchange before it.
func (c *conversation) cursorRecord(data []byte) error {
	var r struct {
		Role    string
		Message struct{ Content content }
	}
	if err := decodeKnown(data, &r); err != nil {
		return err
	}
	c.Session = strings.TrimSuffix(path.Base(c.file), ".jsonl")
	switch text := r.Message.Content.humanText(); {
	case r.Role == "assistant":
		c.assistant(stamp{}, r.Message.Content)
	case r.Role == "user" && text != "":
		c.finish()
		s := stamp{id: "after " + c.After, at: cursorTimeOf(text)}
		if query := cursorQuery().FindStringSubmatch(text); query != nil {
			text = query[1]
		}
		c.prompt(s, graph.SpeakerUser, text)
	}
	return nil
}

// cursorTimeOf reads "Monday, Aug 24, 2026, 9:05 AM (UTC+5:30)". It returns zero for a prompt without that.
func cursorTimeOf(prompt string) time.Time {
	before, _, _ := strings.Cut(prompt, "<user_query>")
	m := cursorTime().FindStringSubmatch(before)
	if m == nil {
		return time.Time{}
	}
	offset, _ := time.ParseDuration(cmp.Or(m[2], "0") + "h" + cmp.Or(m[3], "0") + "m")
	at, _ := time.ParseInLocation("Jan 2, 2006, 3:04 PM", m[1], time.FixedZone("", int(offset.Seconds())))
	return at
}
