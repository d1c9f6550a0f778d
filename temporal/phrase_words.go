package temporal

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// prose is a text cut into words, and the time at which it was said.
type prose struct {
	words []proseWord
	said  time.Time
	first int // index of the first word of the phrase being read

	toTheDay bool // "3 months ago" is a day, not a month
	lookBack bool // a date with no year is in the past, whatever the sentence says
}

// A proseWord is a run of text between spaces, less the punctuation around it. So "v2024", "#2024" and
// "logs/2024-03-01.txt" stay whole, and match nothing. Punctuation that ends a clause is a word with no text.
type proseWord struct {
	text       string // in lower case
	start, end int
	capital    bool
	comma      bool // one follows it
}

func newProse(text string, said time.Time) *prose {
	p := &prose{said: said, words: make([]proseWord, 0, len(text)/5+1)}
	start := 0
	for i, r := range text {
		if unicode.IsSpace(r) || r == '—' {
			p.addWord(text[start:i], start)
			if r == '\n' && strings.HasPrefix(text[i+1:], "\n") || r == '—' {
				p.words = append(p.words, proseWord{})
			}
			start = i + utf8.RuneLen(r)
		}
	}
	p.addWord(text[start:], start)
	return p
}

func (p *prose) addWord(run string, start int) {
	opened := strings.TrimLeft(run, "([{\"'“‘*_")
	core := strings.TrimRight(opened, ")]}\"'”’*_.,;:!?…")
	start += len(run) - len(opened)
	tail := opened[len(core):]
	if core != "" {
		text := strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(core), "–", "-"), "’", "'")
		capital := 'A' <= core[0] && core[0] <= 'Z'
		if rest, ok := strings.CutPrefix(text, "mid-"); ok && len(text) == len(core) {
			p.words = append(p.words, proseWord{text: "mid", start: start, end: start + len("mid")})
			text = rest
		}
		p.words = append(p.words, proseWord{text, start, start + len(core), capital, strings.Contains(tail, ",")})
		if tail == "." && len(text) <= len("sept") && monthNamed(text) != 0 && !isOneOf(text, "may", "june", "july") {
			return
		}
	}
	if strings.ContainsAny(tail, ".;:!?…)") {
		p.words = append(p.words, proseWord{})
	}
}

// word returns the text of word i. It is empty past a comma in the phrase being read, as at the end of a clause.
func (p *prose) word(i int) string {
	if i >= len(p.words) || i > p.first && p.words[i-1].comma && !p.continuesDate(i) {
		return ""
	}
	return p.words[i].text
}

// continuesDate reports whether word i follows the comma in "March 9, 2025" or in "Sunday, March 9".
func (p *prose) continuesDate(i int) bool {
	before, text := p.words[i-1].text, p.words[i].text
	if _, ok := weekdayNamed(before, true); ok {
		return monthNamed(text) != 0 || dayNumber(text) > 0
	}
	return likelyYear(text) && (monthNamed(before) != 0 || dayNumber(before) > 0)
}

// skip returns the index after word i if that is one of the given words, else i.
func (p *prose) skip(i int, optional ...string) int {
	if isOneOf(p.word(i), optional...) {
		return i + 1
	}
	return i
}

// previous returns the text of the word before word i.
func (p *prose) previous(i int) string {
	if i == 0 {
		return ""
	}
	return p.words[i-1].text
}

func isOneOf(word string, set ...string) bool { return slices.Contains(set, word) }
