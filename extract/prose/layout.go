package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yore/yore/internal/text"
)

// Sentences returns the writer's own sentences of a plain or Markdown text.
func Sentences(s string) []Sentence {
	sentences, _ := read(s)
	return sentences
}

func read(s string) ([]Sentence, []Row) {
	r := reader{}
	for at := 0; at < len(s); {
		end := at + lineEnd(s[at:], r.closer == "")
		line := strings.TrimRightFunc(s[at:end], unicode.IsSpace)
		trimmed := strings.TrimSpace(line)
		r.read(trimmed, at+len(line)-len(trimmed), len(line)-len(trimmed))
		at = end
	}
	return inForce(r.found), r.rows
}

// A reader goes through a text line by line.
type reader struct {
	found  []Sentence
	rows   []Row
	table  table
	items  []item    // that the list is in, from the outermost
	open   []heading // the innermost first
	next   Sentence  // what the next sentence stands under
	closer string    // what ends the code block or comment that we are in
	pasted reach
	led    bool // the last line was a lead
	parted bool // a blank line has just passed
	quoted bool // a quotation is open
}

type heading struct {
	level int
	words string
}

// enter starts a section, which ends all that was open but the sections around it.
func (r *reader) enter(line string) {
	h := heading{len(line) - len(strings.TrimLeft(line, "#")), strings.TrimLeft(line, "# ")}
	open := slices.DeleteFunc(r.open, func(o heading) bool { return o.level >= h.level })
	next := Sentence{Heading: h.words, Block: r.next.Block + 1, section: r.next.section + 1}
	for _, o := range open {
		next.Outer = append(next.Outer, o.words)
	}
	const deepest = 6
	*r = reader{found: r.found, rows: r.rows, next: next, open: slices.Insert(open[:min(len(open), deepest)], 0, h)}
}

// An item is the first line of an item of a list.
type item struct {
	text   string
	indent int
}

func (r *reader) read(line string, start, indent int) {
	item, bulleted := cutBullet(line)
	if !strings.HasPrefix(line, "|") {
		r.table = table{}
	}
	switch {
	case r.closer != "":
		if strings.Contains(line, r.closer) {
			r.closer = ""
		}
	case line == "":
		r.parted = true
	case strings.HasPrefix(item, "```"), strings.HasPrefix(item, "~~~"):
		if r.led = false; !strings.Contains(item[3:], item[:3]) {
			r.closer = item[:3]
		}
	case strings.HasPrefix(line, "<!--"):
		if !strings.Contains(line, "-->") {
			r.closer = "-->"
		}
	case line[0] == '|':
		r.readRow(line, start)
	case strings.IndexByte("><{$", line[0]) >= 0, isLogged(line):
		r.led = false
	case isHeading(line):
		r.enter(line)
	default:
		r.place(line, bulleted, indent > 0)
		r.nest(item, bulleted, indent)
		leads := !r.next.Item && isLead(line)
		if r.pasted == nowhere {
			r.cut(item, start+len(line)-len(item), leads)
		}
		if r.led, r.parted = leads || !r.next.Item && handsOver(line), false; r.led {
			r.next.Lead = line[strings.LastIndex(line, ". ")+1:]
		}
	}
}

// place works out which block a line is in, and whether that is pasted.
func (r *reader) place(line string, bulleted, indented bool) {
	inList := bulleted || indented && r.next.Item
	opens := bulleted || r.parted || r.led || r.next.Item && !inList || strings.HasPrefix(line, "**")
	switch {
	case r.pasted == toHeading:
	case opensLetter(line, len(r.found) == 0):
		r.pasted = toHeading
	case r.led:
		r.pasted = pastedAfter(r.next.Lead, bulleted)
	case opens && (r.pasted == oneBlock || !inList):
		r.pasted = nowhere
	}
	if !opens {
		return
	}
	if !r.led && !inList {
		r.next.Lead = ""
	}
	r.next.Block++
	r.next.Item, r.quoted = inList, false
}

// nest works out which item a line's own item is nested in.
func (r *reader) nest(line string, bulleted bool, indent int) {
	if !r.next.Item {
		r.items, r.next.Parent = nil, ""
	}
	if !bulleted {
		return
	}
	for len(r.items) > 0 && r.items[len(r.items)-1].indent >= indent {
		r.items = r.items[:len(r.items)-1]
	}
	if r.next.Parent = ""; len(r.items) > 0 {
		r.next.Parent = r.items[len(r.items)-1].text
	}
	r.items = append(r.items, item{line, indent})
}

// cut keeps the sentences of a line.
func (r *reader) cut(line string, start int, leads bool) {
	var spans []text.Span
	for _, span := range text.Sentences(line) {
		if n := len(spans) - 1; n >= 0 && endsInCode(line[spans[n].Start:spans[n].End]) {
			spans[n].End = span.End
		} else {
			spans = append(spans, span)
		}
	}
	for i, span := range spans {
		s := r.next
		s.Text, s.Start, s.Leads = line[span.Start:span.End], start+span.Start, leads && i == len(spans)-1
		flips := flipsQuote(s.Text)
		inside := r.quoted || flips
		if r.quoted = r.quoted != flips; inside || strings.Contains(s.Text, "~~") {
			continue
		}
		if passesOn(&s) {
			r.pasted = oneBlock
			return
		}
		s.Words = WordsOf(s.Text)
		r.found = append(r.found, s)
	}
}

// endsInCode reports whether a sentence was cut at a full stop in a code span.
func endsInCode(s string) bool {
	const longest = 400 // past this, the backtick was a stray one
	return len(s) < longest && (strings.Count(s, "`")%2 == 1 || strings.HasSuffix(s, "`"))
}

// lineEnd returns the end of the first line of s, with the lines that it wraps on to if unwrap is set.
func lineEnd(s string, unwrap bool) int {
	end := 0
	for line := range strings.Lines(s) {
		end += len(line)
		if !unwrap || !wraps(line, strings.TrimLeft(s[end:], " \t")) {
			break
		}
	}
	return end
}

// wraps reports whether a line was broken for its width, and goes on in rest.
func wraps(line, rest string) bool {
	const wrapWidth = 60 // a shorter line was ended by its writer
	next, _ := utf8.DecodeRuneInString(rest)
	if len(line) < wrapWidth || rest == "" || isHeading(line) || strings.HasPrefix(line, "```") {
		return false
	}
	if unicode.IsLower(next) {
		return true
	}
	following, _, _ := strings.Cut(rest, "\n")
	_, bulleted := cutBullet(following)
	line = strings.TrimRight(line, "*\r\n ")
	return !bulleted && !isHeading(following) && !strings.ContainsRune("\r\n>|<-", next) &&
		!strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") && !strings.HasPrefix(rest, "**") &&
		strings.LastIndexAny(line, ".!?:|") < len(line)-1
}

func cutBullet(line string) (item string, bulleted bool) {
	mark, item, _ := strings.Cut(line, " ")
	switch strings.TrimLeft(mark, "0123456789") {
	case "-", "*", "+", "•", ".", ")":
		return strings.TrimSpace(item), true
	}
	return line, false
}

func isHeading(line string) bool {
	return strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}

func isLead(line string) bool { return isBold(line) || EndsInColon(line) }

// EndsInColon reports whether s does, inside or outside bold.
func EndsInColon(s string) bool { return strings.HasSuffix(strings.TrimRight(s, "*"), ":") }

// isBold reports whether a whole line is in bold, as a lesser heading is.
func isBold(line string) bool {
	return strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && strings.Count(line, "**") == 2
}
