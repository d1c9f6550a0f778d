package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

// Sources returns what facts may be read from: the episode's text as a turn without a speaker, and then its turns,
// other than the digests of tool calls.
func Sources(e graph.Episode) []graph.Turn {
	return slices.DeleteFunc(append([]graph.Turn{{Text: e.Text}}, e.Turns...), func(t graph.Turn) bool {
		return t.Speaker == graph.SpeakerTool || strings.TrimSpace(t.Text) == ""
	})
}

// A part is one of an episode's [Sources], with what has been worked out about it so far.
type part struct {
	graph.Turn
	index     int
	cursor    int // start of the last match: claims come in order, so looking there first keeps long texts linear
	loose     string
	origins   []int32 // offset in Text of the character behind each byte of loose
	sentences []text.Span
}

// A place is where a quote stands.
type place struct {
	part       *part
	start, end int
}

func (p place) text() string    { return p.part.Text[p.start:p.end] }
func (p place) speaker() string { return cmp.Or(p.part.Speaker, graph.SpeakerUser) }

func (p place) overlaps(q place) bool { return p.part == q.part && p.start < q.end && q.start < p.end }

// widen returns the whole sentences that p touches.
func (p place) widen() place {
	if p.part.sentences == nil {
		p.part.sentences = text.Sentences(p.part.Text)
	}
	byEnd := func(s text.Span, at int) int { return s.End - at }
	first, _ := slices.BinarySearchFunc(p.part.sentences, p.start+1, byEnd)
	for _, s := range p.part.sentences[first:] {
		if s.Start >= p.end {
			break
		}
		p.start, p.end = min(p.start, s.Start), max(p.end, s.End)
	}
	return p
}

type quoteFinder struct {
	parts []*part
	byID  map[string][]*part
}

func newQuoteFinder(e graph.Episode) *quoteFinder {
	f := &quoteFinder{byID: map[string][]*part{}}
	for i, t := range Sources(e) {
		p := &part{Turn: t, index: i}
		f.parts = append(f.parts, p)
		f.byID[t.ID] = append(f.byID[t.ID], p)
	}
	return f
}

// find looks in the given turn first, and for the exact bytes first.
func (f *quoteFinder) find(quote, turn string) (place, bool) {
	if quote = strings.TrimSpace(quote); quote == "" {
		return place{}, false
	}
	for _, parts := range [][]*part{f.byID[turn], f.parts} {
		for _, match := range []func(*part, string) (place, bool){(*part).findExact, (*part).findLoose} {
			for _, p := range parts {
				if at, ok := match(p, quote); ok {
					return at, true
				}
			}
		}
	}
	return place{}, false
}

func (p *part) findExact(quote string) (place, bool) {
	for _, from := range []int{p.cursor, 0} {
		if i := strings.Index(p.Text[from:], quote); i >= 0 {
			p.cursor = from + i
			return place{p, p.cursor, p.cursor + len(quote)}, true
		}
	}
	return place{}, false
}

// findLoose forgives what models change when they copy: case, spacing, quote marks, emphasis, the closing full stop,
// and the speaker's name in front.
func (p *part) findLoose(quote string) (place, bool) {
	if p.origins == nil {
		p.loose, p.origins = loosen(p.Text)
	}
	needle, _ := loosen(strings.TrimPrefix(quote, p.Speaker+":"))
	needle = strings.Trim(needle, ".,;:!…")
	i := strings.Index(p.loose, needle)
	if needle == "" || i < 0 {
		return place{}, false
	}
	last := int(p.origins[i+len(needle)-1])
	_, size := utf8.DecodeRuneInString(p.Text[last:])
	return place{p, int(p.origins[i]), last + size}, true
}

func loosen(s string) (loose string, origins []int32) {
	var out []byte
	for i, r := range s {
		switch {
		case r == '`' || r == '*' || unicode.IsSpace(r) || unicode.Is(unicode.Quotation_Mark, r):
			continue
		case unicode.Is(unicode.Dash, r):
			r = '-'
		}
		out = utf8.AppendRune(out, unicode.ToLower(r))
		for len(origins) < len(out) {
			origins = append(origins, int32(i))
		}
	}
	return string(out), origins
}
