package sqlite

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// varint returns the number that data begins with, and the rest. It is -1 if data ends too soon.
func varint(data []byte) (n int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return n<<8 | int64(b), data[9:]
		}
		if n = n<<7 | int64(b&0x7f); b < 0x80 {
			return n, data[i+1:]
		}
	}
	return -1, nil
}

// The serial types of values. Those between null and float are integers.
const (
	null      = 0
	float     = 7
	zero, one = 8, 9
	firstBlob = 12 // and text, by turns, one byte longer each time
)

var widths = [firstBlob]int64{0, 1, 2, 3, 4, 6, 8, 8}

func decodeRecord(payload []byte) (values []string, _ error) {
	end, rest := varint(payload)
	start := int64(len(payload) - len(rest))
	if end < start || end > int64(len(payload)) {
		return nil, ErrDamaged
	}
	for types, body := payload[start:end], payload[end:]; len(types) > 0; {
		var serial int64
		if serial, types = varint(types); serial < 0 {
			return nil, ErrDamaged
		}
		width := (serial - firstBlob) / 2
		if serial < firstBlob {
			width = widths[serial]
		}
		if width > int64(len(body)) {
			return nil, ErrDamaged
		}
		values, body = append(values, text(serial, body[:width])), body[width:]
	}
	return values, nil
}

func text(serial int64, data []byte) string {
	switch {
	case serial == zero, serial == one:
		return strconv.FormatInt(serial-zero, 10)
	case serial == float:
		return strconv.FormatFloat(math.Float64frombits(be.Uint64(data)), 'f', -1, 64)
	case serial == null || serial > float:
		return string(data)
	}
	n := int64(int8(data[0]))
	for _, b := range data[1:] {
		n = n<<8 | int64(b)
	}
	return strconv.FormatInt(n, 10)
}

var token = lazy.Regexp(`--.*|(?s:/\*.*?\*/)|'[^']*'|"[^"]*"|\[[^]]*]|` + "`[^`]*`" + `|[\pL\w$]+|[(),]`)

var constraints = []string{"constraint", "primary", "unique", "check", "foreign"}

// columns returns the names in a CREATE TABLE statement.
func columns(sql string) (names []string) {
	depth, first := 0, true
	for _, word := range token().FindAllString(strings.ToLower(sql), -1) {
		switch {
		case strings.HasPrefix(word, "--"), strings.HasPrefix(word, "/*"):
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth != 1:
		case word == ",":
			first = true
		case first:
			if first = false; !slices.Contains(constraints, word) {
				names = append(names, strings.Trim(word, "\"'`[]"))
			}
		}
	}
	return names
}
