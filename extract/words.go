package extract

import (
	"strings"
	"unicode"
)

// A wordList holds words and two-word phrases, each between two bars. As a constant it costs nothing at start-up.
type wordList string

func (l wordList) has(word string) bool { return strings.Contains(string(l), "|"+word+"|") }

// words are those of an English text, in lower case.
type words []string

// split also spells out "n't" and "'d".
func split(s string) words {
	s = strings.ReplaceAll(strings.ToLower(s), "’", "'")
	s = strings.ReplaceAll(strings.ReplaceAll(s, "n't", "n not"), "'d ", " would ")
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (ws words) join() string { return strings.Join(ws, " ") }

func (ws words) startWith(l wordList) bool {
	return len(ws) > 0 && l.has(ws[0]) || len(ws) > 1 && l.has(ws[:2].join())
}

func (ws words) hasAny(l wordList) bool {
	for i := range ws {
		if ws[i:].startWith(l) {
			return true
		}
	}
	return false
}
