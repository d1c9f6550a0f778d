package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentences cuts s into trimmed sentences. A heading, a list item and a table row each end one, as does a blank line;
// the full stop of an abbreviation, an initial or a version does not.
func Sentences(s string) []Span {
	var spans []Span
	for _, block := range pieces(s, Span{0, len(s)}, lineStarts) {
		spans = append(spans, pieces(s, block, sentenceStarts)...)
	}
	return spans
}

func sentenceStarts(s string) []int {
	var offsets []int
	wordStart := 0
	for i, r := range s {
		switch {
		case r == '。' || r == '！' || r == '？':
			offsets = append(offsets, i+utf8.RuneLen(r))
		case unicode.IsSpace(r):
			word := s[wordStart:i]
			if endsSentence(word, s[i:]) && (wordStart > 0 || !isListNumber(word)) {
				offsets = append(offsets, i)
			}
			wordStart = i + utf8.RuneLen(r)
		}
	}
	return offsets
}

func endsSentence(word, rest string) bool {
	word = strings.TrimRight(word, "\"')]*_`”’")
	if strings.HasSuffix(word, "!") || strings.HasSuffix(word, "?") {
		return true
	}
	word, ok := strings.CutSuffix(strings.TrimLeft(word, "\"'([“‘"), ".")
	if !ok {
		return false
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(rest, unicode.IsSpace))
	switch strings.ToLower(word) {
	case "ms":
		return word == "ms" // milliseconds, and no title
	case "mr", "mrs", "dr", "prof", "st", "vs", "e.g", "i.e", "cf", "approx":
		return false
	case "etc", "inc", "ltd", "co", "corp", "jr", "sr", "u.s", "u.k", "a.m", "p.m", "no", "fig",
		"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec":
		return unicode.IsUpper(next)
	}
	return !isInitial(word)
}

// isInitial leaves out the letters that more often end a sentence as a word or the name of a language.
func isInitial(word string) bool {
	return len(word) == 1 && isUpper(word[0]) && !strings.Contains("CIRX", word)
}
