package cli

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yore/yore/internal/text"
)

// snippetChars is about four lines.
const snippetChars = 400

// terms are the words of a question, as the index has them.
type terms []string

func termsOf(question string) terms {
	return slices.Compact(slices.Sorted(slices.Values(text.Terms(question))))
}

// countIn returns how many of the terms s has.
func (t terms) countIn(s string) (n int) {
	for _, term := range termsOf(s) {
		if _, found := slices.BinarySearch(t, term); found {
			n++
		}
	}
	return n
}

// snippet returns a short passage whole, and of a long one the run of sentences that has the most terms.
func (t terms) snippet(passage string) string {
	if utf8.RuneCountInString(passage) <= snippetChars {
		return passage
	}
	units := shortSentences(passage)
	best, most := text.Span{}, -1
	for i, first := range units {
		run := first
		for _, next := range units[i:] {
			if utf8.RuneCountInString(passage[run.Start:next.End]) > snippetChars {
				break
			}
			run.End = next.End
		}
		// Among equals, a run that opens on a match leaves the most room for what follows from it.
		score := 2*t.countIn(passage[run.Start:run.End]) + min(1, t.countIn(passage[first.Start:first.End]))
		if score > most {
			best, most = run, score
		}
	}
	for _, unit := range slices.Backward(units) { // what room is left goes to the lead-up
		if unit.Start < best.Start && utf8.RuneCountInString(passage[unit.Start:best.End]) <= snippetChars {
			best.Start = unit.Start
		}
	}
	shown := passage[best.Start:best.End]
	if best.Start > 0 {
		shown = "… " + shown
	}
	if best.End < len(passage) {
		shown += " …"
	}
	return shown
}

// shortSentences cuts s into sentences, and those that would crowd a snippet into parts.
func shortSentences(s string) (units []text.Span) {
	for _, sentence := range text.Sentences(s) {
		for _, part := range text.Passages(s[sentence.Start:sentence.End], snippetChars/2) {
			units = append(units, text.Span{Start: sentence.Start + part.Start, End: sentence.Start + part.End})
		}
	}
	return units
}

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN](?:\S*[\pL\pN+#])?`) })

// highlight picks out the words of a line that have one of the terms.
func (t terms) highlight(line string) string {
	return wordPattern().ReplaceAllStringFunc(line, func(word string) string {
		if t.countIn(word) == 0 {
			return word
		}
		return styled(bold+";"+yellow, word).render(true)
	})
}

// block prints text with its own lines and indentation. A terminal gets long lines wrapped, and paint's colours.
func (p *printer) block(margin, body string, paint func(string) string) {
	p.setOverlay("")
	for line := range strings.Lines(strings.ToValidUTF8(body, "\uFFFD")) {
		line = strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", "    ")
		words := string(escape([]byte(strings.TrimLeft(line, " ")), `\x%02x`))
		if words == "" {
			p.blank()
			continue
		}
		lead := margin + line[:len(line)-len(strings.TrimLeft(line, " "))]
		parts := []string{words}
		if p.terminal {
			parts = wrap(words, max(20, min(p.columns, defaultColumns)-len(lead)))
		}
		for _, part := range parts {
			if p.colour {
				part = paint(part)
			}
			p.print(lead + part + "\n")
		}
	}
}
