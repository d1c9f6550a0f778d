package source

import (
	"cmp"
	"html"
	"maps"
	"slices"
	"strings"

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
	Type        string        `json:"type"`
	UUID        string        `json:"uuid"`
	SessionID   string        `json:"sessionId"`
	Timestamp   moment        `json:"timestamp"`
	Cwd         string        `json:"cwd"`
	Branch      string        `json:"gitBranch"`
	Parent      string        `json:"parentUuid"`
	Feedback    string        `json:"userFeedback"`
	IsPersons   bool          `json:"holdsPersonsWords"`
	IsSidechain bool          `json:"isSidechain"`
	IsRecap     bool          `json:"isCompactSummary"`
	IsAPIError  bool          `json:"isApiErrorMessage"`
	ToolResult  *claudeResult `json:"toolUseResult"`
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

// A claudeResult is what Claude Code notes of a tool's result. Only that of the question tool is of use.
type claudeResult struct {
	Questions   []struct{ Question string }
	Answers     map[string]content
	Annotations map[string]struct{ Notes string }
}

// answers returns them in the order of the questions.
func (r *claudeResult) answers() (answers []answer) {
	if r == nil {
		return nil
	}
	for _, question := range slices.Sorted(maps.Keys(r.Answers)) {
		said := r.Answers[question].text() + "\n\n" + r.Annotations[question].Notes
		answers = append(answers, answer{question, strings.TrimSpace(said)})
	}
	asked := func(a answer) int { return slices.Index(r.Questions, struct{ Question string }{a.Question}) }
	slices.SortStableFunc(answers, func(a, b answer) int { return asked(a) - asked(b) })
	return answers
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
	if err := decodeKnown(data, &r); err != nil || r.IsSidechain {
		return err
	}
	// A resumed session copies records under its own id, so only one that has no uuid is known by its session.
	if c.Session = ""; r.UUID == "" {
		c.Session = cmp.Or(r.SessionID, c.file)
	}
	c.workIn(r.Cwd)
	before := c.latest()
	c.claudeMessage(&r)
	if r.Type == "user" || r.Type == "assistant" {
		c.visit(r.Cwd)
		if c.open != nil && r.Cwd == c.Here { // work may begin by making a branch
			c.Branch = cmp.Or(r.Branch, c.Branch)
		}
	}
	switch isAside := r.IsMeta || r.Type == "attachment" || r.Type == "system"; {
	case r.IsMeta && c.open == nil:
		c.own(r.UUID, nowhere)
	case isAside && r.Parent != "" && c.latest() == before:
		c.ownLike(r.UUID, r.Parent) // it may stand between a rewind and the next prompt
	default:
		c.own(r.UUID, c.latest())
	}
	return nil
}

func (c *conversation) claudeMessage(r *claudeLine) {
	s, body := stamp{r.UUID, r.Timestamp.Time}, r.Message.Content
	switch queued := r.Attachment; {
	case r.IsRecap:
		c.copies = s.at // a fork repeats after the recap the last replies before it
	case r.Type == "assistant":
		if !r.IsAPIError && r.Message.Model != "<synthetic>" && (c.open != nil || !s.at.Before(c.copies)) {
			c.assistant(s, body)
		}
	case r.Type == "user" && (r.ToolResult != nil || body.hasResult()):
		c.claudeToolResult(r)
	case r.Type == "user" && !r.IsMeta:
		text := r.humanText(body)
		if text != "" || isTypedCommand(body.text()) {
			c.goOnFrom(r.Parent)
		}
		c.prompt(s, graph.SpeakerUser, text)
		c.Branch = r.Branch
		c.claudeNotice(body.text())
	case queued.Type == "queued_command":
		if text := queued.humanText(queued.Prompt); text != "" && cmp.Or(queued.CommandMode, "prompt") == "prompt" {
			c.prompt(s, graph.SpeakerUser, text)
		} else {
			c.claudeNotice(queued.Prompt.text())
		}
	}
}

// claudeNotice takes what matters from a message in Claude Code's own markup.
func (c *conversation) claudeNotice(text string) {
	text = withoutInjected(text)
	c.say(graph.SpeakerUser, slashCommand(text))
	if strings.HasPrefix(text, "<task-notification>") {
		c.report(html.UnescapeString(element(text, "result")))
	}
}

// claudeToolResult takes from a tool's result what the user said meanwhile.
func (c *conversation) claudeToolResult(r *claudeLine) {
	body := r.Message.Content
	for i := range body {
		if b := &body[i]; b.IsError {
			if refusal := refusalIn(r, contentOf(b.Result).text()); refusal != "" {
				c.callFailed(b.CallID, "refused by the user")
				c.say(graph.SpeakerUser, refusal)
			}
		}
	}
	c.results(body)
	c.answered(r.ToolResult.answers()...)
	c.say(graph.SpeakerUser, r.humanText(body))
}

// refusalIn returns the user's words in the output of a failed call, if that is why it failed.
func refusalIn(r *claudeLine, output string) string {
	_, said, found := strings.Cut(output, "To tell you how to proceed, the user said:")
	switch {
	case r.Feedback != "":
		return r.Feedback
	case found && strings.HasPrefix(output, "The user doesn't want"):
		return withoutInjected(said)
	case r.IsPersons:
		return withoutInjected(output)
	}
	return ""
}
