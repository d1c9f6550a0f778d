package source

import (
	"cmp"

	"github.com/yore/yore/graph"
)

func isClaudeRecord(f fields) bool {
	switch f.word("type") {
	case "user", "assistant":
		return f.has("message")
	case "file-history-snapshot", "queue-operation":
		return true
	}
	return f.has("parentUuid") || f.has("leafUuid") || f.has("type") && f.has("sessionId") && !f.has("role")
}

// A claudeLine is one line of a Claude Code transcript.
type claudeLine struct {
	claudeSender
	Type        string `json:"type"`
	UUID        string `json:"uuid"`
	SessionID   string `json:"sessionId"`
	Timestamp   moment `json:"timestamp"`
	Cwd         string `json:"cwd"`
	IsSidechain bool   `json:"isSidechain"`
	IsRecap     bool   `json:"isCompactSummary"`
	IsAPIError  bool   `json:"isApiErrorMessage"`
	ToolResult  given  `json:"toolUseResult"`
	Message     struct {
		Model   string  `json:"model"`
		Content content `json:"content"`
	} `json:"message"`
	Attachment struct {
		claudeSender
		Type        string  `json:"type"`
		CommandMode string  `json:"commandMode"`
		Prompt      content `json:"prompt"`
	} `json:"attachment"`
}

type claudeSender struct {
	IsMeta bool `json:"isMeta"`
	Origin struct {
		Kind string `json:"kind"`
	} `json:"origin"`
}

// humanText is empty if the sender is no person.
func (s claudeSender) humanText(body content) string {
	if s.IsMeta || cmp.Or(s.Origin.Kind, "human") != "human" {
		return ""
	}
	return body.humanText()
}

// given is whether a field has a value, which is not kept.
type given bool

func (g *given) UnmarshalJSON(data []byte) error {
	*g = string(data) != "null"
	return nil
}

func (c *conversation) claudeRecord(data []byte) error {
	var r claudeLine
	if err := decodeKnown(data, &r); err != nil || r.IsSidechain || r.IsRecap {
		return err
	}
	// A resumed session copies records under its own id, so only one that has no uuid is known by its session.
	c.Dir, c.Session = cmp.Or(c.Dir, r.Cwd), ""
	if r.UUID == "" {
		c.Session = cmp.Or(r.SessionID, c.file)
	}
	s, body := stamp{r.UUID, r.Timestamp.Time}, r.Message.Content
	switch queued := r.Attachment; {
	case r.Type == "assistant" && !r.IsAPIError && r.Message.Model != "<synthetic>":
		c.assistant(s, body)
	case r.Type == "user":
		if !c.results(body) && !bool(r.ToolResult) && !r.IsMeta {
			c.prompt(s, graph.SpeakerUser, r.humanText(body))
		}
	case queued.Type == "queued_command" && queued.CommandMode == "prompt":
		if text := queued.humanText(queued.Prompt); text != "" {
			c.prompt(s, graph.SpeakerUser, text)
		}
	}
	return nil
}
