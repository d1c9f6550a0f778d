package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/yore/yore/graph"
)

// The origins of lists of messages.
const (
	chatOrigin     = "chat"
	openCodeOrigin = "opencode"
)

var errNoMessage = errors.New(`this is not a message; give it a "role" and a "content"`)

func isChatRecord(f fields) bool {
	return f.has("role") && (f.has("content") || f.has("parts")) ||
		bytes.HasPrefix(f["messages"], []byte("[")) && bytes.Contains(f["messages"], []byte(`"role"`)) ||
		f.has("info") && (f.has("messages") || leadingFields(f["info"]).has("role")) ||
		f.word("type") == "session" && f.has("cwd") || f.word("type") == "message" && f.has("message")
}

// A chatEntry is a message, an envelope around one, or a whole conversation.
type chatEntry struct {
	chatMessage
	Type     string        `json:"type"`
	Message  *chatMessage  `json:"message"`
	Messages []chatMessage `json:"messages"`
	Cwd      string        `json:"cwd"`
	Origin   string        `json:"origin"`
}

type chatMessage struct {
	ID        scalar  `json:"id"`
	Role      string  `json:"role"`
	Name      string  `json:"name"`
	Content   content `json:"content"`
	Parts     content `json:"parts"`
	Timestamp moment  `json:"timestamp"`
	CreatedAt moment  `json:"created_at"`
	At        moment  `json:"at"`
	Date      moment  `json:"date"`
	ToolCalls []struct {
		ID       string `json:"id"`
		Function block  `json:"function"`
	} `json:"tool_calls"`
	CallID  string        `json:"toolCallId"`
	IsError bool          `json:"isError"`
	Info    *openCodeInfo `json:"info"`
}

// An openCodeInfo describes a session or a message of OpenCode.
type openCodeInfo struct {
	ID        string          `json:"id"`
	Role      string          `json:"role"`
	Parent    string          `json:"parentID"`
	Directory string          `json:"directory"`
	Summary   json.RawMessage `json:"summary"` // true on a compaction recap; on a user's message, an object
	Path      struct {
		Cwd string `json:"cwd"`
	} `json:"path"`
	Time struct {
		Created moment `json:"created"`
	} `json:"time"`
}

func (m *chatMessage) stamp() stamp {
	return stamp{string(m.ID), cmp.Or(m.Timestamp, m.CreatedAt, m.At, m.Date).Time}
}

func (c *conversation) chatRecord(data []byte) error {
	var e chatEntry
	if err := decodeKnown(data, &e); err != nil {
		return err
	}
	c.Session = cmp.Or(c.Session, c.file)
	switch {
	case e.Messages != nil:
		return c.wholeChat(&e)
	case e.Role != "" || e.Info != nil:
		c.chatMessage(&e.chatMessage)
	case e.Type == "session":
		c.Session, c.Dir = cmp.Or(string(e.ID), c.Session), e.Cwd
	case e.Type == "message" && e.Message != nil:
		e.Message.Timestamp = cmp.Or(e.Message.Timestamp, e.Timestamp)
		c.chatMessage(e.Message)
	case e.Type == "":
		return errNoMessage
	}
	return nil
}

// wholeChat reads a conversation that one record holds. A file may have many.
func (c *conversation) wholeChat(e *chatEntry) error {
	chat := conversation{Cursor: Cursor{Host: chatOrigin, Session: string(e.ID), Dir: e.Cwd}, line: c.line}
	if c.chats++; e.ID == "" && c.file != "" {
		chat.Session = fmt.Sprint(c.file, "#", c.chats)
	}
	if isHostName(e.Origin) {
		chat.Host = e.Origin
	}
	if e.Info != nil {
		if e.Info.Parent != "" {
			return nil // a subagent's
		}
		chat.Dir = cmp.Or(chat.Dir, e.Info.Directory)
	}
	var err error
	for i := range e.Messages {
		m := &e.Messages[i]
		if m.Role == "" && m.Info == nil && err == nil {
			err = fmt.Errorf("message %d: %w", i+1, errNoMessage)
		}
		m.Date = cmp.Or(m.Date, moment{e.stamp().at})
		chat.chatMessage(m)
	}
	chat.finish()
	c.adopt(&chat)
	return err
}

func isHostName(s string) bool {
	return s != "" && len(s) <= 32 && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

func (c *conversation) chatMessage(m *chatMessage) {
	s, role, body := m.stamp(), m.Role, append(m.Content, m.Parts...)
	if info := m.Info; info != nil && info.Role != "" {
		if string(info.Summary) == "true" {
			return
		}
		// Its ids are unique everywhere, so an export and a plugin's list of messages give the same episodes.
		c.Host, c.Session, c.Dir = openCodeOrigin, "", cmp.Or(c.Dir, info.Path.Cwd)
		s, role = stamp{info.ID, info.Time.Created.Time}, info.Role
	}
	switch speaker := oneLine(m.Name); strings.ToLower(role) {
	case "assistant", "ai", "model", "bot", "agent":
		c.assistant(s, body)
		for _, call := range m.ToolCalls {
			c.call(s, call.ID, call.Function.Name, call.Function.Arguments)
		}
	case "tool", "toolresult", "function":
		if m.IsError {
			c.callFailed(m.CallID, body.text())
		}
	case "", "system", "developer", "custom", "compactionsummary", "branchsummary", "bashexecution":
	case "user", "human":
		c.person(s, cmp.Or(speaker, graph.SpeakerUser), body)
	default:
		c.person(s, cmp.Or(speaker, oneLine(role)), body)
	}
}

func (c *conversation) person(s stamp, speaker string, body content) {
	c.results(body)
	if text := body.humanText(); !body.hasResult() || text != "" {
		c.prompt(s, speaker, text)
	}
}
