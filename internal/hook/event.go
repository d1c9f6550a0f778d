package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	maxEventBytes  = 64 << 20
	maxOutputBytes = 9000 // above about this, hosts show the model a preview instead
)

// The events that a hook acts on.
const (
	sessionStart = "SessionStart"
	promptSubmit = "UserPromptSubmit"
	toolFailure  = "PostToolUseFailure"
	stop         = "Stop"
	sessionEnd   = "SessionEnd"
)

// An event is what a host sends, in Claude Code's form.
type event struct {
	Name       string          `json:"hook_event_name"`
	Session    string          `json:"session_id"`
	Dir        string          `json:"cwd"`
	Source     string          `json:"source"`
	Prompt     string          `json:"prompt"`
	Error      any             `json:"error"` // text, in the event of a failed tool call
	Cancelled  bool            `json:"is_interrupt"`
	Transcript string          `json:"transcript_path"`
	LastReply  string          `json:"last_assistant_message"`
	Messages   json.RawMessage `json:"messages"`

	// Cursor's names for the session and its folder.
	Conversation string   `json:"conversation_id"`
	Roots        []string `json:"workspace_roots"`

	dialect  dialect
	hostName string // of the event, as the host sent it
}

// readEvent reads one value, so a host need not close the stream. No input at all is the zero event.
func readEvent(r io.Reader, d dialect) (event, error) {
	e := event{dialect: d}
	limited := &io.LimitedReader{R: r, N: maxEventBytes}
	err := json.NewDecoder(limited).Decode(&e)
	d.translate(&e)
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return e, nil
	case errors.As(err, new(*json.UnmarshalTypeError)) && e.Name != "" && !e.handled():
		return e, nil // other events may use the same keys for other things
	case limited.N == 0:
		return event{}, fmt.Errorf("the event is larger than %d MB", maxEventBytes>>20)
	}
	return event{}, fmt.Errorf("standard input is not a hook event in JSON: %w", err)
}

func (e event) handled() bool {
	return e.Name == sessionStart || e.Name == promptSubmit || e.failure() != "" || e.saves()
}

// failure returns the error of a tool call that failed by itself.
func (e event) failure() string {
	if text, ok := e.Error.(string); ok && e.Name == toolFailure && !e.Cancelled {
		return text
	}
	return ""
}

// saves reports whether the event calls for a capture. A turn that is interrupted or fails has no stop.
func (e event) saves() bool {
	return slices.Contains([]string{stop, "StopFailure", "PreCompact", sessionEnd}, e.Name)
}

func (e event) compacted() bool { return e.Source == "compact" }

// forked reports whether a starting session has the context of another, with its briefing.
func (e event) forked() bool { return e.Source == "fork" }

// resumed reports whether a starting session still has the context that it had.
func (e event) resumed() bool { return e.Source == "resume" }

// output returns what makes the host add text to the model's context and show a notice to the user alone.
func (e event) output(text, notice string) (string, error) {
	answer := e.dialect.answer(e, text)
	if notice != "" {
		answer["systemMessage"] = notice
	} else if text == "" {
		return "", nil
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(answer); err != nil {
		return "", err
	}
	if out.Len() >= maxOutputBytes {
		return "", fmt.Errorf("%d bytes are too many to inject", out.Len())
	}
	return out.String(), nil
}
