package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/extract/source/internal/dates"
	"github.com/yore/yore/graph"
)

// DecodeEpisodes decodes and validates one episode or an array of them, all or none. Errors wrap graph.ErrInvalid.
func DecodeEpisodes(data []byte) ([]graph.Episode, error) {
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	values := []json.RawMessage{data}
	if bytes.HasPrefix(data, []byte("[")) {
		values = nil
		if err := json.Unmarshal(data, &values); err != nil {
			return nil, invalid(explain(err))
		}
	}
	episodes := make([]graph.Episode, len(values))
	for i, value := range values {
		var err error
		if episodes[i], err = decodeEpisode(value); err == nil {
			err = episodes[i].Validate()
		}
		if err != nil {
			return nil, invalid(fmt.Errorf("episode %d: %w", i+1, err))
		}
	}
	return episodes, nil
}

func invalid(err error) error {
	err = redact.Error(err)
	if errors.Is(err, graph.ErrInvalid) {
		return err
	}
	return fmt.Errorf("%w: %w", graph.ErrInvalid, err)
}

func readEpisodes(in *input) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for rec := range records(in) {
			item := Item{Line: rec.line, Err: rec.err}
			if rec.err == nil {
				item.Episode, item.Err = decodeEpisode(rec.data)
			}
			if syntax, ok := errors.AsType[*json.SyntaxError](item.Err); ok {
				item.Line += bytes.Count(rec.data[:max(syntax.Offset-1, 0)], []byte("\n"))
			}
			if !yield(item) {
				return
			}
		}
	}
}

// An episodeJSON is an episode as people write it: with any spelling of its date, and numbers for some names.
type episodeJSON struct {
	graph.Episode
	ID    scalar `json:"id"`
	At    scalar `json:"at"`
	Turns []struct {
		graph.Turn
		ID scalar `json:"id"`
	} `json:"turns"`
	Facts []struct {
		graph.Claim
		Object scalar `json:"object"`
	} `json:"facts"`

	Scopes json.RawMessage `json:"scopes"` // as reads spell it; ignored, it would send the text to a wider scope
}

func decodeEpisode(data []byte) (graph.Episode, error) {
	var given episodeJSON
	if err := json.Unmarshal(data, &given); err != nil {
		return graph.Episode{}, explain(err)
	}
	if given.Scopes != nil {
		return graph.Episode{}, errors.New(`an episode is in one scope: give "scope", not "scopes"`)
	}
	e := given.Episode
	e.ID, e.Dating = string(given.ID), graph.DateStated
	for _, t := range given.Turns {
		t.Turn.ID = string(t.ID)
		e.Turns = append(e.Turns, t.Turn)
	}
	for _, f := range given.Facts {
		f.Claim.Object = string(f.Object)
		e.Facts = append(e.Facts, f.Claim)
	}
	var err error
	if e.At, err = parseAt(string(given.At)); err != nil {
		return graph.Episode{}, fmt.Errorf(`"at": %w`, err)
	}
	return e, nil
}

// parseAt reads a date that a program wrote, which is in UTC unless it says otherwise.
func parseAt(s string) (time.Time, error) { return dates.Parse(s, time.UTC) }

// A scalar is a JSON string, or a number or boolean as it was written.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{':
		return &json.UnmarshalTypeError{Value: "object", Type: reflect.TypeFor[string]()}
	case '[':
		return &json.UnmarshalTypeError{Value: "array", Type: reflect.TypeFor[string]()}
	case '"', 'n':
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(data)
	return nil
}

// explain puts an error of package json in the terms of the file rather than of Go.
func explain(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "an episode"
		if field := mismatch.Field; field != "" {
			what = strconv.Quote(field[strings.LastIndex(field, ".")+1:])
		}
		return fmt.Errorf("%s must be %s, not a JSON %s", what, describeType(mismatch.Type), mismatch.Value)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); !ok {
		return err
	}
	if strings.HasPrefix(err.Error(), "unexpected end") { // json has no value for this error
		return errCutOff
	}
	return fmt.Errorf("not valid JSON: %w", err)
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct:
		return "an object"
	case reflect.Slice:
		return "an array"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	default:
		return "a string"
	}
}
