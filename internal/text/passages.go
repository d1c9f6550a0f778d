package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// A cutter returns the offsets within s, ascending, at which a new piece may start.
type cutter func(s string) []int

// Passages cuts s into passages of at most maxChars characters. Each heading starts a passage and stays with its
// section. A longer section is cut at paragraphs, or failing that at lines, sentences or words. The passages are
// trimmed and not empty, and together they hold all of s that is not blank.
func Passages(s string, maxChars int) []Span {
	p := packer{text: s, maxChars: max(maxChars, 1)}
	for _, section := range pieces(s, Span{0, len(s)}, sectionStarts) {
		p.add(section, []cutter{paragraphStarts, lineStarts, sentenceStarts, wordStarts, charStarts})
		p.flush()
	}
	return p.done
}

// A packer joins pieces of a text into passages.
type packer struct {
	text     string
	maxChars int
	done     []Span
	open     Span // the passage being filled
	chars    int  // its length; 0 if there is none
}

// add appends a piece to the open passage or starts a new one with it. A piece that is too long is cut first.
func (p *packer) add(piece Span, cutters []cutter) {
	if p.chars > 0 {
		if chars := p.chars + utf8.RuneCountInString(p.text[p.open.End:piece.End]); chars <= p.maxChars {
			p.open.End, p.chars = piece.End, chars
			return
		}
	}
	chars := utf8.RuneCountInString(p.text[piece.Start:piece.End])
	if len(cutters) > 0 && (chars > p.maxChars || p.holdsOnlyHeading() && len(cutters) > 1) {
		for _, part := range pieces(p.text, piece, cutters[0]) {
			p.add(part, cutters[1:])
		}
		return
	}
	p.flush()
	p.open, p.chars = piece, chars
}

func (p *packer) holdsOnlyHeading() bool {
	open := p.text[p.open.Start:p.open.End]
	return p.chars > 0 && isHeading(open[strings.LastIndexByte(open, '\n')+1:])
}

func (p *packer) flush() {
	if p.chars > 0 {
		p.done = append(p.done, p.open)
	}
	p.open, p.chars = Span{}, 0
}

// pieces cuts a span of s and returns the trimmed pieces that are not blank.
func pieces(s string, whole Span, cut cutter) []Span {
	var spans []Span
	start := whole.Start
	for _, offset := range append(cut(s[whole.Start:whole.End]), whole.End-whole.Start) {
		end := whole.Start + offset
		rest := strings.TrimLeftFunc(s[start:end], unicode.IsSpace)
		if n := len(strings.TrimRightFunc(rest, unicode.IsSpace)); n > 0 {
			spans = append(spans, Span{end - len(rest), end - len(rest) + n})
		}
		start = end
	}
	return spans
}

// linesThat returns the offsets of the lines that start something new. Lines come trimmed.
func linesThat(s string, start func(before, line string) bool) []int {
	var offsets []int
	offset, before := 0, ""
	for raw := range strings.Lines(s) {
		line := strings.TrimSpace(raw)
		if start(before, line) {
			offsets = append(offsets, offset)
		}
		offset, before = offset+len(raw), line
	}
	return offsets
}

// sectionStarts finds the headings, apart from comments in fenced code and headings right below another.
func sectionStarts(s string) []int {
	fenced, hasBody := false, false
	return linesThat(s, func(_, line string) bool {
		if isFence(line) {
			fenced = !fenced
		}
		if fenced || !isHeading(line) {
			hasBody = hasBody || line != ""
			return false
		}
		starts := hasBody
		hasBody = false
		return starts
	})
}

func paragraphStarts(s string) []int {
	return linesThat(s, func(before, line string) bool { return before == "" && line != "" })
}

// lineStarts finds the lines that do not carry on a wrapped sentence.
func lineStarts(s string) []int { return linesThat(s, startsBlock) }

func wordStarts(s string) []int {
	var offsets []int
	for i, r := range s {
		if unicode.IsSpace(r) {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

func charStarts(s string) []int {
	var offsets []int
	for i := range s {
		offsets = append(offsets, i)
	}
	return offsets
}

// startsBlock reports whether line stands apart from the line before it, whatever that ended with.
func startsBlock(before, line string) bool {
	standsAlone := func(s string) bool { return s == "" || s[0] == '|' || isHeading(s) || isFence(s) }
	return standsAlone(before) || standsAlone(line) || isListItem(line)
}

func isHeading(line string) bool {
	rest := strings.TrimLeft(line, "#")
	level := len(line) - len(rest)
	return 1 <= level && level <= 6 && strings.HasPrefix(rest, " ")
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

func isListItem(line string) bool {
	marker, _, ok := strings.Cut(line, " ")
	return ok && (marker == "-" || marker == "*" || marker == "+" || marker == "•" || isListNumber(marker))
}

func isListNumber(marker string) bool {
	rest := strings.TrimLeft(marker, "0123456789")
	return (rest == "." || rest == ")") && 2 <= len(marker) && len(marker) <= 4
}
