package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"reflect"
	"slices"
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
		seen := namesakes{}
		for rec := range records(in) {
			item := Item{Line: rec.line, Err: rec.err}
			if rec.err == nil {
				item.Episode, item.Err = decodeEpisode(rec.data)
			}
			if e := &item.Episode; e.ID != "" && (!e.At.IsZero() || !in.modified.IsZero()) {
				if place := seen.place(e); place > 1 {
					id := fmt.Sprint(e.ID, "#", place)
					item.Notice, e.ID = fmt.Sprintf("an earlier episode has the id %.80q and the same date, so this one "+
						"is kept as %.90q; to replace the other, give it a later date", e.ID, id), id
				}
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

// namesakes are the different episodes of one file that share a scope, an id and a date, all by their hashes. As
// revisions of one episode, all but the last would vanish.
type namesakes map[uint64][]uint64

var seed = maphash.MakeSeed()

// place returns which of its namesakes e is, from 1.
func (n namesakes) place(e *graph.Episode) int {
	name := maphash.Comparable(seed, [...]any{e.Scope, e.ID, e.At.UnixMicro()})
	parts, _ := json.Marshal([]any{e.Turns, e.Facts}) // as they were just decoded
	content := maphash.String(seed, e.Text) ^ maphash.Bytes(seed, parts)
	if !slices.Contains(n[name], content) {
		n[name] = append(n[name], content)
	}
	return slices.Index(n[name], content) + 1
}

// An episodeJSON is an episode as people write it: with any spelling of its date, numbers for some names, and text for
// numbers.
type episodeJSON struct {
	graph.Episode
	ID     scalar        `json:"id"`
	Pinned lenient[bool] `json:"pinned"`

	At        scalar `json:"at"`
	CreatedAt scalar `json:"created_at"`
	CamelCase scalar `json:"createdAt"`
	Created   scalar `json:"created"`
	Timestamp scalar `json:"timestamp"`
	Date      scalar `json:"date"`
	DateTime  scalar `json:"datetime"`

	Time json.RawMessage `json:"time"` // may as well be a duration, so it counts only if it is a whole date

	Turns []struct {
		graph.Turn
		ID scalar `json:"id"`
	} `json:"turns"`
	Facts []struct {
		graph.Claim
		Subject    scalar            `json:"subject"`
		Object     scalar            `json:"object"`
		Confidence lenient[*float64] `json:"confidence"`
		Importance lenient[*float64] `json:"importance"`
		Exclusive  lenient[bool]     `json:"exclusive"`
		Ended      lenient[bool]     `json:"ended"`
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
	e.ID, e.Dating, e.Pinned = string(given.ID), graph.DateStated, given.Pinned.value
	for _, t := range given.Turns {
		t.Turn.ID = string(t.ID)
		e.Turns = append(e.Turns, t.Turn)
	}
	for _, f := range given.Facts {
		f.Claim.Subject, f.Claim.Object = string(f.Subject), string(f.Object)
		f.Claim.Confidence, f.Claim.Importance = f.Confidence.value, f.Importance.value
		f.Claim.Exclusive, f.Claim.Ended = f.Exclusive.value, f.Ended.value
		e.Facts = append(e.Facts, f.Claim)
	}
	var err error
	e.At, err = given.date()
	return e, err
}

// date reads the first of the keys that programs give a date under.
func (j *episodeJSON) date() (time.Time, error) {
	keys := []string{"at", "created_at", "createdAt", "created", "timestamp", "date", "datetime"}
	for i, value := range []scalar{j.At, j.CreatedAt, j.CamelCase, j.Created, j.Timestamp, j.Date, j.DateTime} {
		if at, err := parseAt(string(value)); err != nil {
			return at, fmt.Errorf("%q: %w", keys[i], err)
		} else if !at.IsZero() {
			return at, nil
		}
	}
	given := strings.Trim(string(j.Time), `"`)
	if at, err := parseAt(given); err == nil && len(given) >= len(time.DateOnly) {
		return at, nil
	}
	return time.Time{}, nil
}

// A lenient is a number or a boolean that may be given as text, as spreadsheets and shell scripts do.
type lenient[T bool | *float64] struct{ value T }

func (l *lenient[T]) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil && json.Unmarshal([]byte(cmp.Or(strings.ToLower(text), "null")), &l.value) == nil {
		return nil
	}
	return json.Unmarshal(data, &l.value)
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
