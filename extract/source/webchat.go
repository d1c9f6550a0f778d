package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

// The origins of the data exports of chat sites.
const (
	chatGPTOrigin  = "chatgpt"
	claudeAIOrigin = "claude-ai"
)

func isChatGPT(in *input) bool {
	f := firstFields(in)
	return bytes.Contains(f["mapping"], []byte(`"message"`)) && !f.has("text") &&
		slices.ContainsFunc([]string{"create_time", "current_node", "conversation_id", "id", "title"}, f.has)
}

func isClaudeAI(in *input) bool {
	f := firstFields(in)
	return slices.ContainsFunc([]string{"chat_messages", "conversations_memory", "project_memories", "memory_files"}, f.has) ||
		f.has("uuid") && (f.has("prompt_template") || f.has("summary") && f.has("account"))
}

// firstFields returns the start of the object, or of the first in the array, that an input begins with.
func firstFields(in *input) fields { return leadingFields(bytes.TrimPrefix(in.head, []byte("["))) }

// An export is a record of another program, which may hold several episodes.
type export[T any] interface {
	*T
	items() ([]Item, error)
}

// readExport reads a file of such records. They are about their user, and of no project.
func readExport[T any, P export[T]](in *input) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for rec := range records(in) {
			var (
				record P = new(T)
				items  []Item
			)
			err := rec.err
			if err == nil {
				err = explain(decodeKnown(rec.data, record))
			}
			if err == nil {
				items, err = record.items()
			}
			if err != nil {
				items = append(items, Item{Err: err})
			}
			for _, item := range items {
				if item.Line, item.Personal = rec.line, true; !yield(item) {
					return
				}
			}
		}
	}
}

// titled returns the exchanges of a conversation that has ended.
func (c *conversation) titled(title string) []Item {
	c.finish()
	for i := range c.ready {
		c.ready[i].Episode.Title = oneLine(title)
	}
	return c.ready
}

// branch returns the path from a tree's root to one of its nodes. The other branches were edited away or regenerated.
func branch[T any](nodes map[string]T, end string, parent func(T) string) []T {
	var path []T
	for node, ok := nodes[end]; ok; node, ok = nodes[end] {
		delete(nodes, end)
		path, end = append(path, node), parent(node)
	}
	slices.Reverse(path)
	return path
}

// A chatGPTChat is an element of ChatGPT's conversations.json.
type chatGPTChat struct {
	ID          string                 `json:"id"`
	OtherID     string                 `json:"conversation_id"`
	Title       string                 `json:"title"`
	Created     moment                 `json:"create_time"`
	CurrentNode string                 `json:"current_node"`
	Mapping     map[string]chatGPTNode `json:"mapping"`
}

type chatGPTNode struct {
	Parent  string `json:"parent"`
	Message struct {
		ID      string                `json:"id"`
		Author  struct{ Role string } `json:"author"`
		Created moment                `json:"create_time"`
		Content struct {
			Parts content `json:"parts"` // which thoughts, code and custom instructions lack
		} `json:"content"`
		Recipient string `json:"recipient"` // "all", or a tool
		Metadata  struct {
			Hidden bool `json:"is_visually_hidden_from_conversation"`
		} `json:"metadata"`
	} `json:"message"`
}

func (chat *chatGPTChat) items() ([]Item, error) {
	if chat.Mapping == nil {
		return nil, errors.New(`this is not a conversation of ChatGPT: it has no "mapping"`)
	}
	c := &conversation{Cursor: Cursor{Host: chatGPTOrigin, Session: cmp.Or(chat.OtherID, chat.ID)}}
	at := chat.Created
	for _, node := range branch(chat.Mapping, chat.end(), func(n chatGPTNode) string { return n.Parent }) {
		m := &node.Message
		at = cmp.Or(m.Created, at)
		switch s, text := (stamp{m.ID, at.Time}), m.Content.Parts.text(); {
		case m.Metadata.Hidden || m.Content.Parts == nil:
		case m.Author.Role == graph.SpeakerUser:
			c.prompt(s, graph.SpeakerUser, text)
		case m.Author.Role != graph.SpeakerAssistant || text == "":
		case m.Recipient == "bio":
			x := c.current(s)
			x.turns = append(x.turns, graph.Turn{Speaker: graph.SpeakerTool, Text: "Saved to memory: " + tidy(text)})
		case m.Recipient == "all" || m.Recipient == "":
			c.reply(s, widget().ReplaceAllString(text, "$1"))
		}
	}
	return c.titled(chat.Title), nil
}

// end returns the node that the user last saw, or else the latest that has no answer.
func (chat *chatGPTChat) end() string {
	if _, known := chat.Mapping[chat.CurrentNode]; known {
		return chat.CurrentNode
	}
	leaves := maps.Clone(chat.Mapping)
	for _, node := range chat.Mapping {
		delete(leaves, node.Parent)
	}
	end := ""
	for _, id := range slices.Sorted(maps.Keys(leaves)) {
		if !leaves[id].Message.Created.Before(leaves[end].Message.Created.Time) {
			end = id
		}
	}
	return end
}

// widget matches what ChatGPT draws in place of private characters: a citation, or a name with a card behind it.
var widget = lazy.Regexp(`\x{e200}(?:entity\x{e202}\["[^"]*", ?"([^"]*)")?[^\x{e201}]*\x{e201}|` +
	`[\x{e203}-\x{e206}]|【[\d:]+†[^】]*】`)

// A claudeAIRecord is a conversation, a project, or the saved memories of an account.
type claudeAIRecord struct {
	ID       string            `json:"uuid"`
	Name     string            `json:"name"`
	Created  moment            `json:"created_at"`
	Updated  moment            `json:"updated_at"`
	Messages []claudeAIMessage `json:"chat_messages"`

	Description  string  `json:"description"`
	Instructions *string `json:"prompt_template"`

	Account         string            `json:"account_uuid"`
	Memory          string            `json:"conversations_memory"`
	ProjectMemories map[string]string `json:"project_memories"`
	MemoryFiles     []struct {
		Path, Content string
		Updated       moment `json:"updated_at"`
	} `json:"memory_files"`
}

type claudeAIMessage struct {
	ID      string          `json:"uuid"`
	Parent  string          `json:"parent_message_uuid"` // only in newer exports
	Sender  string          `json:"sender"`
	Created moment          `json:"created_at"`
	Text    string          `json:"text"` // with the thinking, and a placeholder for each tool call
	Content json.RawMessage `json:"content"`
}

func (r *claudeAIRecord) items() (items []Item, _ error) {
	if r.Messages != nil {
		return r.exchanges(), nil
	}
	add := func(key, title, text string, at moment) {
		if text = strings.TrimSpace(text); text != "" {
			e := graph.Episode{ID: exportID(claudeAIOrigin, r.Account, key), At: at.Time, Title: title, Text: text}
			e.Origin = claudeAIOrigin
			items = append(items, Item{Episode: e})
		}
	}
	if r.Instructions != nil {
		add(r.ID, oneLine(r.Name), r.Description+"\n\n"+*r.Instructions, cmp.Or(r.Updated, r.Created))
	}
	add("", "Claude's memory", r.Memory, r.Updated)
	for _, project := range slices.Sorted(maps.Keys(r.ProjectMemories)) {
		add("memory "+project, "Claude's memory of a project", r.ProjectMemories[project], r.Updated)
	}
	for _, f := range r.MemoryFiles {
		add(f.Path, oneLine(strings.TrimPrefix(f.Path, "/")), f.Content, f.Updated)
	}
	if len(items) == 0 && r.Instructions == nil && r.Account == "" {
		return nil, errors.New(`this is not a conversation of Claude.ai: it has no "chat_messages"`)
	}
	return items, nil
}

func (r *claudeAIRecord) exchanges() []Item {
	messages := r.Messages
	if n := len(messages); n > 1 && messages[n-1].Parent != "" {
		byID := map[string]claudeAIMessage{}
		for _, m := range messages {
			byID[m.ID] = m
		}
		// A chat that began before parents were recorded has no tree.
		if live := branch(byID, messages[n-1].ID, func(m claudeAIMessage) string { return m.Parent }); len(live) > 1 &&
			live[0].Parent == messages[0].Parent && !slices.ContainsFunc(messages, isOrphan(messages[0].Parent)) {
			messages = live
		}
	}
	c := &conversation{Cursor: Cursor{Host: claudeAIOrigin, Session: r.ID}}
	at := r.Created
	for _, m := range messages {
		at = cmp.Or(m.Created, at)
		s, text := stamp{m.ID, at.Time}, cmp.Or(contentOf(m.Content).text(), m.Text)
		if m.Sender == graph.SpeakerAssistant {
			c.reply(s, text)
		} else {
			c.prompt(s, graph.SpeakerUser, text)
		}
	}
	return c.titled(r.Name)
}

// isOrphan knows an answer that follows no prompt.
func isOrphan(root string) func(claudeAIMessage) bool {
	return func(m claudeAIMessage) bool { return m.Parent == root && m.Sender == graph.SpeakerAssistant }
}
