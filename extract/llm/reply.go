package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/yore/yore/graph"
)

const maxOpenings = 32 // brackets tried as the start of the JSON

// parse finds the facts in a reply, which may follow a thinking block or prose, and stand in a code fence.
func parse(reply string) ([]graph.Claim, error) {
	if len(reply) > MaxReplyBytes {
		return nil, fmt.Errorf("the reply is over %d bytes", MaxReplyBytes)
	}
	rest := strings.TrimSpace(reply)
	if !strings.HasPrefix(rest, "{") { // in bare JSON, a tag can only be part of a quote
		_, after, closed := strings.Cut(rest, "</think>")
		if closed {
			rest = after
		} else if strings.HasPrefix(rest, "<think>") {
			return nil, ErrTooLong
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
			return nil, ErrTooLong
		case err != nil:
			rest = rest[i+1:]
			continue
		}
		if claims, ok := claimsOf(value); ok {
			return claims, nil
		}
		rest = rest[i+int(decoder.InputOffset()):]
	}
	return nil, fmt.Errorf("the reply holds no JSON list of facts: %.80q", reply)
}

// claimsOf takes {"facts": [...]}, or a bare list of facts. A malformed fact becomes a claim with parts missing, which
// the checks reject on the record while the others stand.
func claimsOf(value any) ([]graph.Claim, bool) {
	object, wrapped := value.(map[string]any)
	if wrapped {
		value = object["facts"]
	}
	items, ok := value.([]any)
	var claims []graph.Claim
	for _, item := range items {
		f, _ := item.(map[string]any)
		claims = append(claims, graph.Claim{
			Quote: scalar(f["quote"]), Subject: scalar(f["subject"]), Predicate: scalar(f["predicate"]),
			Object: scalar(f["object"]), Replaces: scalar(f["replaces"]), Ended: scalar(f["ended"]) == "true",
			Role: scalar(f["role"]), Context: scalar(f["context"]),
		})
	}
	return claims, ok && (wrapped || len(claims) > 0 && claims[0].Quote != "")
}

func scalar(v any) string {
	switch v.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(v)
	}
	return ""
}
