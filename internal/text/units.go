package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The size of a unit, in characters.
const (
	shortUnit = 70 // takes in the next sentence of its paragraph
	longUnit  = 360
)

// A Unit is the least of a text that is worth showing: a sentence or two, a bullet, a table's row or a heading.
type Unit struct {
	Span
	Under   int  // the index of its heading, its list's label, its outer bullet or its table's header; -1 for none
	Row     bool // of a table, below the header
	Heading bool // or a short label
	Block   int  // shared by the units of one paragraph or bullet
}

// Units cuts s into units. It leaves out only blank space, and lines that have neither letter nor digit.
func Units(s string) []Unit {
	var units []Unit
	var open outline[int]
	before := ""
	for n, block := range blocks(s) {
		line := s[block.Start:block.End]
		depth, leads := depthOf(line, before, block.Start-strings.LastIndexByte(s[:block.Start], '\n')-1)
		if before = line; !strings.ContainsFunc(line, isAlphanumeric) {
			continue
		}
		unit := Unit{Under: -1, Row: depth == rowDepth, Block: n}
		unit.Heading = depth < labelDepth || depth == labelDepth && leads && len(line) < shortUnit
		if open.closeTo(depth); len(open) > 0 {
			unit.Under = open[len(open)-1].value
		}
		for i, span := range cutBlock(s, block) {
			unit.Span = span
			if units = append(units, unit); leads && i == 0 {
				open = append(open, level[int]{depth, len(units) - 1})
			} else if leads && depth == labelDepth { // the label is the paragraph's last sentence
				open[len(open)-1].value = len(units) - 1
			}
		}
	}
	return units
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// blocks cuts s into headings, paragraphs, bullets, rows and fenced code.
func blocks(s string) []Span {
	var spans []Span
	fenced := false
	for _, span := range pieces(s, Span{0, len(s)}, lineStarts) {
		if fenced {
			spans[len(spans)-1].End = span.End
		} else {
			spans = append(spans, span)
		}
		fenced = fenced != isFence(s[span.Start:span.End])
	}
	return spans
}

// cutBlock cuts a block into sentences, joining the short and dividing the long.
func cutBlock(s string, block Span) []Span {
	var spans []Span
	sentences, cutters := []Span{block}, []cutter{everyLine, clauseStarts, wordStarts, charStarts}
	if line := s[block.Start:block.End]; line[0] != '|' && !isFence(line) && !isHeading(line) {
		sentences, cutters = pieces(s, block, sentenceStarts), cutters[1:] // its lines are only wrapped
	}
	chars := func(start, end int) int { return utf8.RuneCountInString(s[start:end]) }
	for _, sentence := range sentences {
		if last := len(spans) - 1; last >= 0 && chars(spans[last].Start, sentence.End) <= longUnit &&
			min(chars(spans[last].Start, spans[last].End), 2*chars(sentence.Start, sentence.End)) < shortUnit {
			spans[last].End = sentence.End
			continue
		}
		whole := chars(sentence.Start, sentence.End)
		parts := (whole + longUnit - 1) / longUnit
		p := packer{text: s, maxChars: whole/parts + shortUnit/2}
		p.add(sentence, cutters)
		p.flush()
		spans = append(spans, p.done...)
	}
	return spans
}

func everyLine(s string) []int { return linesThat(s, func(_, _ string) bool { return true }) }

func clauseStarts(s string) []int {
	var offsets []int
	for i := 1; i < len(s); i++ {
		if s[i] <= ' ' && strings.IndexByte(",;:", s[i-1]) >= 0 {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

// How deep a block lies in an outline. Headings take 1 to 6, and a bullet adds its indent.
const (
	labelDepth = 7 + iota
	headerDepth
	rowDepth
	bulletDepth
)

// depthOf returns the depth of a block, and whether deeper ones that follow stand under it.
func depthOf(block, before string, indent int) (depth int, leads bool) {
	switch {
	case isHeading(block):
		return strings.IndexByte(block, ' '), true
	case block[0] == '|' && strings.HasPrefix(before, "|"):
		return rowDepth, false
	case block[0] == '|':
		return headerDepth, true
	case isListItem(block) || isFence(block):
		return bulletDepth + indent, true
	}
	return labelDepth, strings.HasSuffix(strings.TrimRight(block, "*_"), ":")
}

// An outline holds what a block stands under, the outermost first.
type outline[T any] []level[T]

type level[T any] struct {
	depth int
	value T
}

func (o *outline[T]) closeTo(depth int) {
	for len(*o) > 0 && (*o)[len(*o)-1].depth >= depth {
		*o = (*o)[:len(*o)-1]
	}
}

// Headings returns for each passage of s the lines above it that it stands under: its headings, and the header of a
// table that it carries on.
func Headings(s string, passages []Span) []string {
	above := make([]string, len(passages))
	var open outline[string]
	read, fenced := 0, false
	for i, passage := range passages {
		for line := range strings.Lines(s[read:passage.Start]) {
			if line = strings.TrimSpace(line); isFence(line) {
				fenced = !fenced
			} else if !fenced && isHeading(line) {
				open.closeTo(strings.IndexByte(line, ' '))
				open = append(open, level[string]{strings.IndexByte(line, ' '), cutTo(line, longUnit)})
			}
		}
		if read = passage.Start; !fenced && isHeading(s[read:passage.End]) {
			open.closeTo(strings.IndexByte(s[read:], ' '))
		}
		for _, heading := range open {
			above[i] += heading.value + "\n"
		}
		above[i] += TableHeader(s, read)
	}
	return above
}

// TableHeader returns the header of the table that a row at an offset carries on, if there is one within reach.
func TableHeader(s string, offset int) (header string) {
	const reach = 64 << 10
	if !strings.HasPrefix(s[offset:], "|") {
		return ""
	}
	for above := strings.TrimRight(s[:offset], " \t"); strings.HasSuffix(above, "\n"); {
		if offset-len(above) > reach {
			return ""
		}
		start := strings.LastIndexByte(above[:len(above)-1], '\n') + 1
		line := strings.TrimSpace(above[start:])
		if !strings.HasPrefix(line, "|") {
			break
		}
		header, above = line, above[:start]
	}
	return cutTo(header, longUnit)
}
