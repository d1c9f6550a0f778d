package graph

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/yore/yore/temporal"
)

// CompactJSON leaves <, > and & alone, so that text is stored as it was written.
func CompactJSON(v any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

// wireRecord is a record as a line of an exported log. Its first key marks the format.
type wireRecord struct {
	Version int             `json:"yore"`
	Type    RecordType      `json:"type"`
	Scope   Scope           `json:"scope"`
	Clock   time.Time       `json:"clock"`
	Store   string          `json:"store"`
	Author  string          `json:"author,omitempty"`
	Known   *time.Time      `json:"known_at,omitempty"`
	Body    json.RawMessage `json:"body"`
}

// Line returns r as one line of JSON, without its end. It has no knowledge time if r.Known is 0.
func (r Record) Line() ([]byte, error) {
	wire := wireRecord{r.Version, r.Type, r.Scope, r.Stamp.Clock.Time(), r.Stamp.Store, r.Author, nil, r.Body}
	if r.Known != 0 {
		wire.Known = bound(r.Known)
	}
	return CompactJSON(wire)
}

// ParseLine reads what [Record.Line] wrote, without looking into the body.
func ParseLine(line []byte) (Record, error) {
	var wire wireRecord
	if err := json.Unmarshal(line, &wire); err != nil {
		return Record{}, Invalidf("not a record of a log: %v", err)
	}
	var body bytes.Buffer
	hasBody := json.Compact(&body, wire.Body) == nil && body.String() != "null"
	if wire.Version < 1 || wire.Type == "" || wire.Store == "" || wire.Clock.IsZero() || !hasBody {
		return Record{}, Invalidf(`a record of a log needs "yore", "type", "scope", "clock", "store" and "body"`)
	}
	r := Record{
		Version: wire.Version, Type: wire.Type, Scope: wire.Scope, Stamp: Stamp{temporal.At(wire.Clock), wire.Store},
		Author: wire.Author, Body: body.Bytes(),
	}
	if wire.Known != nil {
		r.Known = temporal.At(*wire.Known)
	}
	return r, nil
}
