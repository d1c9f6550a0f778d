package source

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

// maxRecordBytes leaves the largest episode room for JSON's escapes.
const maxRecordBytes = 4 * graph.MaxEpisodeBytes

var (
	errLongRecord = fmt.Errorf("the JSON is over the limit of %d MiB for one episode; split it", maxRecordBytes>>20)
	errCutOff     = errors.New("the JSON is cut off; if the file is still being written, read it again later")
)

// A record is the text of one JSON value, not yet checked. Its data is valid until the next record is read.
type record struct {
	data []byte
	line int
	err  error
}

// records splits JSON Lines into lines, an array into elements, and a run of indented objects into objects.
// Unlike a json.Decoder it gets past a value that is broken or too long.
func records(in *input) iter.Seq[record] {
	split := (&splitter{r: in.Reader, line: 1}).records
	if isJSONLines(in.head) {
		split = lineRecords(in.Reader)
	}
	return func(yield func(record) bool) {
		for rec := range split {
			if rec.err == nil {
				rec.err = checkEncoding(rec.data)
			}
			if !yield(rec) {
				return
			}
		}
	}
}

func isJSONLines(head []byte) bool {
	first, rest, _ := bytes.Cut(head, []byte("\n"))
	switch {
	case !startsLikeJSON(head):
		return true
	case head[0] == '[', bytes.Contains(head, []byte("}\r{")):
		return false
	case len(rest) == 0 || json.Valid(first):
		return true
	}
	// Either the first value goes on in the next line, or the first line is broken.
	err := json.NewDecoder(bytes.NewReader(head)).Decode(new(json.RawMessage))
	return err != nil && objectLines(rest) > 0
}

func lineRecords(r *bufio.Reader) iter.Seq[record] {
	return func(yield func(record) bool) {
		var data []byte
		for line, tooLong := 1, false; ; {
			part, err := r.ReadSlice('\n')
			if !tooLong {
				data = append(data, part...)
			}
			if len(data) > maxRecordBytes {
				data = withoutImages(data)
			}
			if len(data) > maxRecordBytes {
				data, tooLong = data[:0], true
				if !yield(record{line: line, err: errLongRecord}) {
					return
				}
			}
			if errors.Is(err, bufio.ErrBufferFull) {
				continue
			}
			if err != nil && !errors.Is(err, io.EOF) {
				yield(record{line: line, err: err})
				return
			}
			// A comma after each line is what is left of an array without its brackets, and joined files
			// have byte order marks in their middle.
			value := bytes.TrimSuffix(bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))), []byte(","))
			if len(value) > 0 && !yield(record{data: value, line: line}) || err != nil {
				return
			}
			data, line, tooLong = data[:0], line+1, false
		}
	}
}

// withoutImages empties in place the long runs of base64 that follow a key or a prefix for such data, and returns what
// is left. One that is still being read is emptied as far as it goes.
func withoutImages(data []byte) []byte {
	const shortestImage = 64 << 10
	kept := data[:0]
	for len(data) > 0 {
		n := bytes.IndexFunc(data, isNotBase64)
		if n < 0 {
			n = len(data)
		}
		if n < shortestImage || !beforeImage().Match(kept[max(len(kept)-16, 0):]) {
			kept = append(kept, data[:n]...)
		}
		end := min(n+1, len(data))
		kept, data = append(kept, data[n:end]...), data[end:]
	}
	return kept
}

var beforeImage = lazy.Regexp(`(?:"(?:data|base64)": ?"|;base64,)$`)

func isNotBase64(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '/' || r > '9') && r != '+' && r != '='
}

// A splitter finds where values end by counting brackets outside strings.
type splitter struct {
	r    *bufio.Reader
	line int
	data []byte
}

func (s *splitter) records(yield func(record) bool) {
	for inArray := false; ; {
		b, err := s.r.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			if inArray {
				yield(record{line: s.line, err: errCutOff})
			}
			return
		case err != nil:
			yield(record{line: s.line, err: err})
			return
		case b == '\n':
			s.line++
		case b == '[' && !inArray, b == ']' && inArray:
			inArray = !inArray
		case b != ' ' && b != '\t' && b != '\r' && b != ',':
			line := s.line
			err := s.readValue(b)
			if !yield(record{s.data, line, err}) || err != nil && !errors.Is(err, errLongRecord) {
				return
			}
		}
	}
}

// readValue reads into s.data the value that begins with b.
func (s *splitter) readValue(b byte) error {
	var n nesting
	for s.data = s.data[:0]; ; {
		if len(s.data) <= maxRecordBytes {
			s.data = append(s.data, b)
		}
		if b == '\n' {
			s.line++
		}
		if n.step(b); n.depth <= 0 && !n.inString && (b == '}' || b == ']' || s.atSeparator()) {
			break
		}
		var err error
		if b, err = s.r.ReadByte(); errors.Is(err, io.EOF) {
			return errCutOff
		} else if err != nil {
			return err
		}
	}
	if len(s.data) > maxRecordBytes {
		return errLongRecord
	}
	return nil
}

func (s *splitter) atSeparator() bool {
	next, _ := s.r.Peek(1) // nothing, at the end
	return len(next) == 0 || next[0] == ',' || next[0] == ']' || next[0] == '\n'
}

// A nesting is how deep a run of bytes has led into a JSON value.
type nesting struct {
	depth             int
	inString, escaped bool
}

func (n *nesting) step(b byte) {
	switch {
	case n.escaped:
		n.escaped = false
	case b == '"':
		n.inString = !n.inString
	case n.inString:
		n.escaped = b == '\\'
	case b == '{' || b == '[':
		n.depth++
	case b == '}' || b == ']':
		n.depth--
	}
}
