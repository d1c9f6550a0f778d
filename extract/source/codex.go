package source

import (
	"encoding/json"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/project"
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
	Forked string `json:"forked_from_id"`
	Turn   string `json:"turn_id"`
	Turns  int    `json:"num_turns"`
	Git    struct {
		Branch string `json:"branch"`
		Remote string `json:"repository_url"`
	} `json:"git"`
	Source struct {
		Subagent given `json:"subagent"`
	} `json:"source"`
	Message   content         `json:"message"`
	Content   content         `json:"content"`
	Item      codexItem       `json:"item"`
	Name      string          `json:"name"`
	CallID    string          `json:"call_id"`
	Arguments json.RawMessage `json:"arguments"`
	Input     json.RawMessage `json:"input"`
	Action    json.RawMessage `json:"action"`
	Output    content         `json:"output"`
}

type codexItem struct {
	Type     string          `json:"type"`
	ID       string          `json:"id"`
	Content  content         `json:"content"`
	Command  json.RawMessage `json:"command"`
	Output   string          `json:"aggregated_output"`
	ExitCode int             `json:"exit_code"`
}

// codexRecord takes the dialogue from events, and only tool calls from response items, which repeat the dialogue
// mixed with injected text.
func (c *conversation) codexRecord(data []byte) error {
	var r codexLine
	if err := decodeKnown(data, &r); err != nil || c.Subagent {
		return err
	}
	switch p, s := &r.Payload, (stamp{at: r.Timestamp.Time}); {
	case r.Type == "session_meta" && c.Session == "": // a fork goes on to quote its parent's
		c.Session, c.Subagent, c.forkOf = p.ID, p.Parent != "" || bool(p.Source.Subagent), p.Forked
		c.Branch, c.Remote = p.Git.Branch, project.Normalise(p.Git.Remote)
		c.workIn(p.Cwd)
	case p.Type == "task_started" && c.forkOf != "":
		c.copied = madeBefore(p.Turn, c.Session)
	case c.copied:
	case r.Type == "turn_context":
		c.workIn(p.Cwd)
	case r.Type == "event_msg":
		c.codexEvent(s, p)
	case r.Type == "response_item":
		c.codexTool(s, p)
	}
	return nil
}

// madeBefore compares two UUIDs of version 7, which begin with their time.
func madeBefore(a, b string) bool {
	const timeDigits, version = len("01234567-89ab"), "-7"
	isTimed := func(id string) bool { return len(id) > timeDigits && strings.HasPrefix(id[timeDigits:], version) }
	return isTimed(a) && isTimed(b) && a[:timeDigits] < b[:timeDigits]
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
		c.codexPrompt(s, body.humanText())
	case "CommandExecution":
		c.scriptRan(s, &p.Item)
	case "thread_rolled_back":
		c.rewindLast(p.Turns)
	}
}

func (c *conversation) codexPrompt(s stamp, text string) {
	if _, request, ok := strings.Cut(text, "\n## My request for Codex:"); ok {
		text = request // after the editor's list of open files
	}
	if answers := answersIn(text); len(answers) > 0 {
		c.prompt(s, graph.SpeakerUser, text)
		c.open.turns = nil
		c.answered(answers...)
	} else if c.open == nil || len(c.open.turns) != 1 || c.open.last().Text != ownWords(tidy(text)) {
		c.prompt(s, graph.SpeakerUser, text) // unless a file says the same thing in both forms
	}
}

func (c *conversation) codexTool(s stamp, p *codexPayload) {
	switch p.Type {
	case "function_call":
		c.call(s, p.CallID, p.Name, p.Arguments)
	case "custom_tool_call":
		if p.Name == scriptTool {
			c.scriptBegan(s, p.CallID, contentOf(p.Input).text())
		} else {
			c.call(s, p.CallID, p.Name, p.Input)
		}
	case "local_shell_call", "web_search_call":
		c.call(s, p.CallID, strings.TrimSuffix(p.Type, "_call"), p.Action)
	case "function_call_output", "custom_tool_call_output":
		c.codexOutput(s, p.CallID, p.Output)
	case "agent_message", "message":
		c.report(codexReport(p.Content.text()))
	}
}

func (c *conversation) codexOutput(s stamp, id string, output content) {
	if call := c.pending(id); call.tool == "request_user_input" {
		c.answered(codexAnswers(contentOf(call.input).text(), output.text())...)
	} else if strings.HasPrefix(output.text(), "Script ") {
		c.scriptEnded(s, id, output)
	} else if cause, failed := codexFailure(output.text()); failed {
		c.callFailed(id, cause)
	}
}

// codexAnswers pairs the questions in a call's arguments with the answers in its output.
func codexAnswers(arguments, output string) (answers []answer) {
	var form struct {
		Questions []struct{ ID, Question string }
		Answers   map[string]struct{ Answers []string }
	}
	_ = json.Unmarshal([]byte(arguments), &form) // what cannot be read has no answers
	_ = json.Unmarshal([]byte(output), &form)
	for _, q := range form.Questions {
		said := strings.Join(form.Answers[q.ID].Answers, "\n")
		answers = append(answers, answer{q.Question, strings.ReplaceAll(said, "user_note: ", "")})
	}
	return answers
}

// codexReport returns a subagent's last words, if message brings them.
func codexReport(message string) string {
	var notice struct{ Status struct{ Completed string } }
	if strings.HasPrefix(message, "<subagent_notification>") {
		_ = json.Unmarshal([]byte(element(message, "subagent_notification")), &notice) // it may have failed instead
	} else if strings.HasPrefix(message, "Message Type: FINAL_ANSWER") {
		_, notice.Status.Completed, _ = strings.Cut(message, "\nPayload:")
	}
	return notice.Status.Completed
}

// codexFailure finds a command's exit status, which is in JSON around its output or in a header above it.
func codexFailure(result string) (output string, failed bool) {
	var wrapped struct {
		Output   string `json:"output"`
		ExitCode int    `json:"exit_code"`
		Metadata struct {
			ExitCode int `json:"exit_code"`
		} `json:"metadata"`
	}
	if json.Unmarshal([]byte(result), &wrapped) == nil {
		return wrapped.Output, wrapped.ExitCode != 0 || wrapped.Metadata.ExitCode != 0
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
