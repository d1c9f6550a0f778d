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

// How many words are searched for the tense or the topic of a phrase.
const clauseReach = 16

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
		text := strings.ReplaceAll(strings.ToLower(core), "–", "-")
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

// A tense says on which side of the present to look for a date that has no year, or a weekday.
type tense int8

const (
	tensePast   tense = -1
	tenseNear   tense = 0 // on the nearer side
	tenseFuture tense = 1
)

// tense reads the tense of a date from its cue and its clause.
func (p *prose) tense(l lead) tense {
	if p.lookBack || l.cue == Since {
		return tensePast
	}
	if !l.after.IsZero() {
		return tenseFuture
	}
	verb, found := p.clauseTense(l.at, -1)
	if !found {
		verb, found = p.clauseTense(l.at, +1)
	}
	switch {
	case l.cue == Until && found && verb == tensePast:
		return tenseNear // "was frozen until Friday" may be over or not
	case l.cue == Until:
		return tenseFuture
	case found:
		return verb
	case p.word(l.at) == "by":
		return tenseFuture
	case l.cue == From:
		return tenseNear
	}
	return tensePast
}

// clauseTense returns the tense of the first word that shows one, going from word i in the given direction.
func (p *prose) clauseTense(i, step int) (tense, bool) {
	for n := 1; n <= clauseReach; n++ {
		j := i + n*step
		if j < 0 || j >= len(p.words) || p.words[j].text == "" {
			break
		}
		switch word := p.words[j].text; word {
		case "will", "won't", "shall", "gonna", "going", "plan", "plans", "planning", "planned", "scheduled", "due",
			"upcoming", "expires", "starts", "begins", "ends", "moving", "leaving", "starting", "hope", "hoping":
			return tenseFuture, true
		case "was", "were", "had", "did", "used", "lived", "worked", "ran", "went", "started", "began":
			return tensePast, true
		default:
			if strings.HasSuffix(word, "'ll") || strings.HasSuffix(word, "’ll") {
				return tenseFuture, true
			}
		}
	}
	return tenseNear, false
}

// countsSomething reports whether the cue at word i gives a value and not a time: "raised the limit from 2000".
func (p *prose) countsSomething(i int) bool {
	if !isOneOf(p.word(i), "from", "between", "through", "thru") {
		return false
	}
	for j := i - 1; j >= max(0, i-clauseReach/3) && p.words[j].text != ""; j-- {
		switch strings.TrimSuffix(p.words[j].text, "s") {
		case "port", "limit", "timeout", "size", "count", "version", "id", "number", "value", "room", "ticket", "price",
			"cap", "quota", "budget", "threshold", "line", "raised", "lowered", "increased", "decreased", "reduced",
			"bumped", "upgraded", "downgraded", "changed", "grew", "dropped", "range", "ranged", "rose", "fell":
			return true
		}
	}
	return false
}

// isQuantity reports whether the number at word i counts the word after it: "in 2000 ms", "after 2048 requests".
func (p *prose) isQuantity(i int) bool {
	if p.words[i].comma || p.word(i+1) == "" {
		return false
	}
	switch word := p.word(i + 1); word {
	case "s", "sec", "min", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "px", "m", "km", "kg", "hz", "mhz", "rpm",
		"usd", "eur", "gbp", "people", "feet", "%", "ms", "rps", "qps":
		return true
	case "as", "was", "is", "has", "his", "its", "this", "plus", "thus", "us", "does", "thanks", "perhaps", "things",
		"whereas", "unless", "across", "always", "onwards", "afterwards":
		return false
	default:
		return !p.words[i+1].capital && strings.HasSuffix(word, "s") && !strings.ContainsAny(word, "'’")
	}
}
