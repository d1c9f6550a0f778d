package note

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/yore/yore/extract/source/internal/dates"
	"github.com/yore/yore/internal/lazy"
)

const (
	// maxTitleBytes is the length past which a line is prose, whatever its markup.
	maxTitleBytes = 200
	// maxNesting is how many marks of quotes and lists may open a line. The parser's work grows with their square.
	maxNesting = 64
	// dateLineLevel ranks a line that is only a date, as plain text journals have, below every Markdown heading.
	dateLineLevel = 7
	// hidden stands for each byte of code in a masked text.
	hidden = '\x01'
)

// A line is one line of a note, with its line end.
type line struct {
	text    string
	code    bool   // part of a code block
	level   int    // of the heading that it is, or 0
	heading string // without its markup
	runsOn  bool   // the heading is only its first words
}

func (l line) isProse() bool {
	return l.runsOn || l.level == 0 && strings.Trim(l.text, "-=*_ \t\n") != ""
}

// markdown knows blocks and code spans, which is all that decides what in a note is a heading and what is markup.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100)),
	)
})

// parse reads a line that is nested too deeply as plain text.
func parse(body string) ast.Node {
	source := []byte(body)
	for line := range bytes.Lines(source) {
		if opening := line[:len(line)-len(bytes.TrimLeft(line, ">-+*0123456789.) \t"))]; len(opening) > 2*maxNesting {
			opening[0] = 'x'
		}
	}
	return markdown().Parse(text.NewReader(source))
}

// maskCode returns body with the bytes of its code hidden, so that a pattern finds only markup.
func maskCode(body string) string {
	masked := []byte(body)
	hide := func(s text.Segment) {
		for i := s.Start; i < s.Stop; i++ {
			if masked[i] != '\n' {
				masked[i] = hidden
			}
		}
	}
	_ = ast.Walk(parse(body), func(n ast.Node, _ bool) (ast.WalkStatus, error) { // the walker returns no error
		if words, ok := n.(*ast.Text); ok && n.Parent().Kind() == ast.KindCodeSpan {
			hide(words.Segment)
		} else if n.Kind() == ast.KindFencedCodeBlock || n.Kind() == ast.KindCodeBlock {
			for i := range n.Lines().Len() {
				hide(n.Lines().At(i))
			}
		}
		return ast.WalkContinue, nil
	})
	return string(masked)
}

// outline splits body into lines, and marks its headings. One inside a quote or a list divides nothing.
func outline(body string) []line {
	headings, code := map[int]line{}, map[int]bool{} // by where their lines start
	start := func(s text.Segment) int { return strings.LastIndexByte(body[:s.Start], '\n') + 1 }
	for n := parse(body).FirstChild(); n != nil; n = n.NextSibling() {
		if h, ok := n.(*ast.Heading); ok && h.Lines().Len() == 1 {
			s := h.Lines().At(0)
			words := strings.TrimSpace(body[s.Start:s.Stop])
			// People put a rule right under a sentence, and do not mean a heading by it.
			ruledOff := !strings.Contains(body[start(s):s.Start], "#") && endsSentence(words)
			if len(words) <= maxTitleBytes && !ruledOff {
				headings[start(s)] = line{level: h.Level, heading: words}
			}
		} else if n.Kind() == ast.KindFencedCodeBlock {
			for i := range n.Lines().Len() {
				code[start(n.Lines().At(i))] = true
			}
		}
	}
	var lines []line
	offset := 0
	for s := range strings.Lines(body) {
		l := headings[offset]
		l.text, l.code = s, code[offset]
		if bare := strings.Trim(s, "*: \t\n"); l.level == 0 && !l.code && isDateLine(bare) {
			l.level, l.heading = dateLineLevel, bare
		}
		lines, offset = append(lines, l), offset+len(s)
	}
	return lines
}

func endsSentence(s string) bool { return strings.TrimRight(s, ".!?") != s }

// isDateLine reports whether s is a whole date, with at most a weekday and a time.
func isDateLine(s string) bool {
	if len(s) < 8 || len(s) > 40 || strings.ContainsAny(s[:1], "-+>|([") || strings.HasSuffix(s, ".") {
		return false
	}
	day := dates.Find(trailingClock().ReplaceAllString(s, ""))
	return day.Alone && day.Year != 0
}

var trailingClock = lazy.Regexp(`(?i)[T ]\d\d?:\d\d(?::[\d.]+)?(?: ?[ap]m)?(?:Z| UTC|[+-]\d\d:\d\d)?$`)

func join(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.text)
	}
	return strings.TrimSpace(b.String())
}
