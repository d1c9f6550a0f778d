package openai

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/yore/yore/extract/llm"
)

// thinkingRoom is added to a reply's limit, since the API gives no way to know beforehand whether a model thinks.
const thinkingRoom = 2048

// A dialect is the part of the API that a server accepts. The zero value asks for the most.
type dialect struct {
	format  format
	untuned bool // reasoning models refuse temperature and max_tokens
}

type format int

const (
	withSchema format = iota
	anyJSON
	plainText
)

type object = map[string]any

func (d dialect) request(model string, req llm.Request) object {
	messages := make([]object, len(req.Messages))
	for i, m := range req.Messages {
		messages[i] = object{"role": m.Role, "content": m.Content}
	}
	body := object{"model": model, "messages": messages}
	if !d.untuned {
		body["temperature"], body["max_tokens"] = req.Temperature, req.ReplyLimit()+thinkingRoom
	}
	switch {
	case req.Schema == nil:
	case d.format == withSchema:
		schema := object{"name": "reply", "schema": req.Schema}
		body["response_format"] = object{"type": "json_schema", "json_schema": schema}
	case d.format == anyJSON:
		body["response_format"] = object{"type": "json_object"}
	}
	return body
}

// yield gives up what the server may have objected to, and reports whether there was anything.
func (d *dialect) yield(r refusal, req llm.Request) bool {
	badRequest := r.status == http.StatusBadRequest || r.status == http.StatusUnprocessableEntity
	switch {
	case badRequest && !d.untuned && r.says("max_tokens", "temperature"):
		d.untuned = true
	case r.isTooLong() || req.Schema == nil || d.format == plainText:
		return false
	case badRequest || r.status >= http.StatusInternalServerError && r.says("response_format", "schema", "grammar"):
		d.format++
	default:
		return false
	}
	return true
}

// A refusal is an answer with a status other than 200.
type refusal struct {
	status int
	body   string
}

func (r refusal) Error() string { return fmt.Sprintf("status %d: %.200q", r.status, r.body) }

func (r refusal) says(phrases ...string) bool {
	body := strings.ToLower(r.body)
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(body, p) })
}

func (r refusal) isTooLong() bool {
	return r.status == http.StatusRequestEntityTooLarge ||
		r.says("context length", "context_length", "context size", "context window")
}

func contentOf(answer []byte) (string, error) {
	var completion struct {
		Choices []struct {
			Message      struct{ Content string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if err := json.Unmarshal(answer, &completion); err != nil {
		return "", fmt.Errorf("the server's answer is no chat completion: %w", err)
	}
	if len(completion.Choices) == 0 {
		return "", fmt.Errorf("the server's answer of %d bytes holds no reply", len(answer))
	}
	choice := completion.Choices[0]
	if choice.FinishReason == "length" {
		return "", llm.ErrTooLong
	}
	return choice.Message.Content, nil
}
