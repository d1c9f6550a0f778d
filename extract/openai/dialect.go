package openai

import (
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/yore/yore/extract/llm"
)

// thinkingRoom is added to a reply's limit, since the API gives no way to know beforehand whether a model thinks.
const thinkingRoom = 2048

// A dialect is the part of the API that a server accepts. The zero value asks for the most.
type dialect struct {
	format           format
	limit            int  // which of limitFields it takes; past their end, none
	fixedTemperature bool // as reasoning models have
}

// limitFields are the names of the reply's limit. The older comes first, since some servers ignore the newer.
var limitFields = []string{"max_tokens", "max_completion_tokens"}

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
	if d.limit < len(limitFields) {
		body[limitFields[d.limit]] = req.ReplyLimit() + thinkingRoom
	}
	if !d.fixedTemperature {
		body["temperature"] = req.Temperature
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
	case r.isFiltered():
		return false
	case badRequest && d.limit < len(limitFields) && r.says(limitFields[d.limit]):
		d.limit++
	case badRequest && !d.fixedTemperature && r.says("temperature"):
		d.fixedTemperature = true
	case r.isTooLong() || req.Schema == nil || d.format == plainText:
		return false
	case badRequest || r.status >= http.StatusInternalServerError && r.says("response_format", "schema", "grammar"):
		d.format++
	default:
		return false
	}
	return true
}

func contentOf(answer []byte) (string, error) {
	var completion struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if err := json.Unmarshal(answer, &completion); err != nil {
		return "", fmt.Errorf("the server's answer is no chat completion: %w", err)
	}
	if len(completion.Choices) == 0 {
		return "", fmt.Errorf("the server's answer of %d bytes holds no reply", len(answer))
	}
	switch choice := completion.Choices[0]; {
	case choice.Message.Refusal != "":
		return "", fmt.Errorf("%w: %.200q", llm.ErrRefused, choice.Message.Refusal)
	case choice.FinishReason == "content_filter":
		return "", fmt.Errorf("%w: a content filter stopped the reply", llm.ErrRefused)
	case choice.FinishReason == "length":
		return "", llm.ErrTooLong
	default:
		return choice.Message.Content, nil
	}
}
