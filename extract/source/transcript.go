package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"
)

// sniffedLines is how many lines may pass before one shows whose transcript it is.
const sniffedLines = 16

var errLongLine = fmt.Errorf("the line is over %d MiB without its images; the lines around it were read",
	maxRecordBytes>>20)

// A host is a program that writes transcripts.
type host struct {
	name   string
	wrote  func(fields) bool                 // knows one of its records
	decode func(*conversation, []byte) error // reads one
	logs   bool                              // it appends lines, and later ones may take back earlier ones
}

var hosts = []host{
	{"claude-code", isClaudeRecord, (*conversation).claudeRecord, true},
	{"codex", isCodexRecord, (*conversation).codexRecord, true},
	{"gemini", isGeminiRecord, (*conversation).geminiRecord, true},
	{"copilot", isCopilotRecord, (*conversation).copilotRecord, true},
	{"cursor", isCursorRecord, (*conversation).cursorRecord, true},
	{chatOrigin, isChatRecord, (*conversation).chatRecord, false},
}

// agentOrigins are those of coding agents' sessions, as against chats.
var agentOrigins = []string{"claude-code", "codex", "gemini", "copilot", "cursor", openCodeOrigin, "openclaw"}

// isTranscript leaves a note that quotes a transcript a note.
func isTranscript(in *input) bool {
	return (kindOf(in.name) != noteFile || startsLikeJSON(in.head)) && hostOf(in.head) != nil
}

// hostOf returns the host that wrote the text that head begins, or nil.
func hostOf(head []byte) *host {
	if !startsLikeJSON(head) && objectLines(head)*2 <= bytes.Count(head, []byte("\n")) {
		return nil
	}
	lines := isJSONLines(head)
	for range sniffedLines {
		f := leadingFields(bytes.TrimPrefix(head, []byte("[")))
		if f.has("text") || f.has("turns") || f.has("facts") {
			return nil
		}
		for i := range hosts {
			if hosts[i].wrote(f) {
				return &hosts[i]
			}
		}
		if !lines {
			break
		}
		_, head, _ = bytes.Cut(head, []byte("\n"))
	}
	return nil
}

// fields are the values of an object by key.
type fields map[string]json.RawMessage

// leadingFields reads as much of the object that data begins with as is there. A value that is cut off runs to the end.
func leadingFields(data []byte) fields {
	dec := json.NewDecoder(bytes.NewReader(data))
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return nil
	}
	for f := (fields{}); ; {
		token, _ := dec.Token() // nil after an error
		key, ok := token.(string)
		if !ok {
			return f
		}
		value, rest := json.RawMessage{}, data[dec.InputOffset():]
		if dec.Decode(&value) != nil {
			f[key] = bytes.TrimLeft(rest, ": \t\n")
			return f
		}
		f[key] = value
	}
}

func (f fields) has(key string) bool { return f[key] != nil }

func (f fields) word(key string) string { return strings.Trim(string(f[key]), `"`) }

func readTranscript(in *input) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		h := hostOf(in.head)
		c := &conversation{Cursor: Cursor{Host: h.name}, file: in.id}
		if c.read(h, records(in), isJSONLines(in.head), yield) {
			c.finish()
			c.flush(yield)
		}
	}
}

// read yields the exchanges that recs finish and the faults among them, and reports whether to go on. The last
// exchange stays open.
func (c *conversation) read(h *host, recs iter.Seq[record], lines bool, yield func(Item) bool) bool {
	var cutOff []Item // a fault only if another line follows: the last may still be being written
	for rec := range recs {
		c.ready, cutOff, c.line = append(c.ready, cutOff...), nil, rec.line
		err := rec.err
		if err == nil {
			err = h.decode(c, rec.data)
		}
		switch {
		case err == nil:
		case h.logs && errors.Is(err, errLongRecord):
			c.ready = append(c.ready, Item{Line: rec.line, Err: errLongLine})
		case lines && (h.logs || rec.line > 1) && isCutOff(rec.data):
			cutOff = []Item{{Line: rec.line, Err: errors.New("the line is cut off; the lines around it were read")}}
		default:
			c.ready = append(c.ready, Item{Line: rec.line, Err: explain(err)})
		}
		settled := c.latest()
		if h.logs {
			settled -= heldExchanges
		}
		if !c.flushUpTo(settled, yield) {
			return false
		}
	}
	return true
}

func (c *conversation) flush(yield func(Item) bool) bool { return c.flushUpTo(c.latest(), yield) }

// flushUpTo hands on what is ready up to an exchange, and reports whether to go on.
func (c *conversation) flushUpTo(last int, yield func(Item) bool) bool {
	for ; len(c.ready) > 0 && c.ready[0].exchange <= max(last, 0); c.ready = c.ready[1:] {
		item := c.ready[0]
		if item.exchange > 0 && c.exchanges[item.exchange].rewound {
			item.Episode.Rewound, item.Episode.Title = true, rewoundTitle
		}
		if !yield(item) {
			return false
		}
	}
	return true
}

func isCutOff(data []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(data)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

// decodeKnown fills the fields of v that data has in the expected shape. Hosts' formats are internal and change.
func decodeKnown(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); mismatch {
		return nil
	}
	return err
}

// A moment is a timestamp in any spelling, or zero if it cannot be read.
type moment struct{ time.Time }

func (m *moment) UnmarshalJSON(data []byte) error {
	if m.Time.UnmarshalJSON(data) != nil {
		m.Time, _ = parseAt(strings.Trim(string(data), `"`))
	}
	return nil
}
