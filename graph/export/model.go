package export

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// A nodeID counts nodes from 0. Its text is safe to write in any format.
type nodeID uint32

func (id nodeID) String() string               { return "n" + strconv.Itoa(int(id)+1) }
func (id nodeID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// A node is an entity, as the first fact about it names it.
type node struct {
	ID   nodeID `json:"id"`
	Name string `json:"name"`
	Type string `json:"type,omitempty"`

	remark *graph.Fact // whose words it stands for, if it is no name
}

// label is what a picture shows for n.
func (n node) label() string {
	if n.remark != nil {
		return excerpt(n.remark.Text())
	}
	return n.Name
}

// mentionedWith names a link where a format wants a predicate.
const mentionedWith = "mentioned_with"

// A link joins two nodes that passages mention together. It has no direction, and is no fact.
type link struct {
	From     nodeID `json:"from"`
	To       nodeID `json:"to"`
	Passages int    `json:"passages"`
	since    temporal.Instant
}

// An edge is a fact between two nodes.
type edge struct {
	graph.Fact
	from, to nodeID
}

// A datatype is named as in XML Schema.
type datatype string

const (
	words    datatype = "string"
	number   datatype = "double"
	dateTime datatype = "dateTime"
)

// untimed is for the formats whose attributes have no type for times.
func (d datatype) untimed() datatype {
	if d == dateTime {
		return words
	}
	return d
}

// A property is something that an edge carries.
type property struct {
	name     string
	datatype datatype
	of       func(graph.Fact) string // "" if the fact has none
}

var properties = []property{
	{"fact", words, func(f graph.Fact) string { return f.ID }},
	{"predicate", words, func(f graph.Fact) string { return f.Predicate }},
	{"statement", words, func(f graph.Fact) string { return f.Statement }},
	{"kind", words, func(f graph.Fact) string { return f.Kind }},
	{"status", words, func(f graph.Fact) string { return string(f.Status) }},
	{"scope", words, func(f graph.Fact) string { return string(f.Scope) }},
	{"context", words, func(f graph.Fact) string { return f.Context }},
	{"role", words, func(f graph.Fact) string { return f.Role }},
	{"valid_from", dateTime, func(f graph.Fact) string { return bound(f.Valid.From) }},
	{"valid_until", dateTime, func(f graph.Fact) string { return bound(f.Valid.Until) }},
	{"recorded_at", dateTime, func(f graph.Fact) string { return bound(f.Known.From) }},
	{"superseded_by", words, func(f graph.Fact) string { return f.SupersededBy }},
	{"confidence", number, func(f graph.Fact) string { return strconv.FormatFloat(f.Confidence, 'g', -1, 64) }},
}

// properties yields those that e has, with their values.
func (e edge) properties() iter.Seq2[property, string] {
	return func(yield func(property, string) bool) {
		for _, p := range properties {
			if value := p.of(e.Fact); value != "" && !yield(p, value) {
				return
			}
		}
	}
}

func isOpen(i temporal.Instant) bool { return i == temporal.Dawn || i == temporal.Forever }

// bound returns "" for the open end of an interval.
func bound(i temporal.Instant) string {
	if isOpen(i) {
		return ""
	}
	return i.String()
}

// caption says what an edge means, and below that when it holds. The statement of a remark is on its node.
func caption(f graph.Fact) string {
	meaning := excerpt(f.Statement)
	if f.IsRemark() {
		meaning = cmp.Or(f.Kind, f.Predicate)
	} else if meaning == "" {
		f.Subject, f.Object = "", ""
		meaning = text.Squeeze(f.Text())
	}
	return strings.TrimSpace(meaning + "\n" + period(f.Valid))
}

// excerpt cuts a statement to what a picture has room for.
func excerpt(statement string) string {
	const longest = 420
	if len(statement) <= longest {
		return statement
	}
	kept := statement[:longest]
	if end := strings.LastIndexByte(kept, ' '); end > 0 {
		kept = kept[:end]
	}
	return strings.ToValidUTF8(kept, "") + " …"
}

func period(v temporal.Interval) string {
	switch {
	case v.Empty():
		return "never held"
	case isOpen(v.From) && isOpen(v.Until):
		return ""
	case isOpen(v.From):
		return "until " + v.Until.Day()
	case isOpen(v.Until):
		return "from " + v.From.Day()
	}
	return v.From.Day() + " to " + v.Until.Day()
}

// visible replaces the characters that XML and Graphviz cannot hold: a control character with its picture (␛), and
// the rest with U+FFFD. Tabs and newlines stay.
func visible(s string) string {
	const pictures = '␀'
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n':
			return r
		case r < ' ':
			return pictures + r
		case unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF:
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
