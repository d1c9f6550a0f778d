package cayley

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cayleygraph/cayley/query"
	"github.com/cayleygraph/cayley/query/gizmo"
	"github.com/cayleygraph/quad"
)

// evaluate runs a script in this process, which it may bring down.
func evaluate(ctx context.Context, store *Store, req request) reply {
	// Raw, because the JSON collation drops the value of the last expression, such as a count.
	results, err := gizmo.NewSession(store).Execute(ctx, req.Script, query.Options{Collation: query.Raw})
	if err != nil {
		return scriptFault(err)
	}
	defer results.Close()

	r := reply{Results: []json.RawMessage{}}
	room := req.Limits.Output
	for results.Next(ctx) {
		result := results.Result().(*gizmo.Result)
		isLastValue := result.Meta
		isAbsentLabel := result.Tags != nil && result.Tags[gizmo.TopResultTag] == nil
		if isAbsentLabel || isLastValue && len(r.Results) > 0 {
			continue
		}
		encoded, err := encode(store, result)
		if err != nil {
			return scriptFault(err)
		}
		if room -= int64(len(encoded)); room < 0 {
			return reply{Fault: overOutput}
		}
		r.Results = append(r.Results, encoded)
	}
	if err := results.Err(); err != nil {
		return scriptFault(err)
	}
	return r
}

func encode(store *Store, result *gizmo.Result) (json.RawMessage, error) {
	value, err := valueOf(store, result)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := writeJSON(&encoded, value); err != nil {
		return nil, fmt.Errorf("a result cannot be written as JSON; emit plain data: %w", err)
	}
	return bytes.TrimSpace(encoded.Bytes()), nil
}

func valueOf(store *Store, result *gizmo.Result) (any, error) {
	if _, isPath := result.Val.(interface{ All() error }); isPath {
		return nil, errors.New("its path is never run; end it with .all(), .toArray() or .count()")
	}
	if result.Tags == nil {
		return result.Val, nil
	}
	tags := make(map[string]any, len(result.Tags))
	for tag, ref := range result.Tags {
		name, err := store.NameOf(ref)
		if err != nil {
			return nil, err
		}
		tags[tag] = quad.NativeOf(name)
	}
	return tags, nil
}
