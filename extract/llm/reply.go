package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

const maxOpenings = 32 // brackets tried as the start of the JSON

// findAnswer returns what parse makes of the first JSON value in a reply that it accepts. The value may follow a
// thinking block or prose, and stand in a code fence.
func findAnswer[T any](reply string, parse func(value any) (T, bool)) (none T, _ error) {
	if len(reply) > MaxReplyBytes {
		return none, fmt.Errorf("the reply is over %d bytes", MaxReplyBytes)
	}
	rest := strings.TrimSpace(reply)
	if !strings.HasPrefix(rest, "{") { // in bare JSON, a tag can only be part of a quote
		_, after, closed := strings.Cut(rest, "</think>")
		if closed {
			rest = after
		} else if strings.HasPrefix(rest, "<think>") {
			return none, ErrTooLong
		}
	}
	for range maxOpenings {
		i := strings.IndexAny(rest, "{[")
		if i < 0 {
			break
		}
		var value any
		decoder := json.NewDecoder(strings.NewReader(rest[i:]))
		decoder.UseNumber() // keeps 1.10 apart from 1.1
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return none, ErrTooLong
		case err != nil:
			rest = rest[i+1:]
			continue
		}
		if answer, ok := parse(value); ok {
			return answer, nil
		}
		rest = rest[i+int(decoder.InputOffset()):]
	}
	return none, fmt.Errorf("the reply holds no JSON of the form asked for: %.80q", reply)
}

// fieldsOf returns a function that gives each field of a JSON object as text; "" if it is missing or no scalar.
func fieldsOf(value any) func(name string) string {
	object, _ := value.(map[string]any)
	return func(name string) string { return scalar(object[name]) }
}

func scalar(v any) string {
	switch v.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(v)
	}
	return ""
}
