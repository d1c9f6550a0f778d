// Package names finds the names that a text marks, and says when two spellings name one entity, and when a name is a
// version of another.
//
// It joins only what differs in form: two entities made one would retire each other's facts.
package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns the form that all spellings of a name share. It drops case, Unicode form, quotes, a leading article and
// a trailing "service", and turns separators into single spaces. It keeps accents, symbols and signs, so "C" and
// "C++", or "-5" and "5", stay apart. It does not apply Aliases. The result is empty only for a blank name.
func Fold(name string) string {
	s := strings.TrimSpace(lower(name))
	if !isPlain(s) {
		s = separate(unquote(s))
	}
	if s == "" {
		return strings.TrimSpace(name) // nothing but invisible characters
	}
	return trimFillers(s)
}

func lower(s string) string {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			s = norm.NFKC.String(strings.Map(plainRune, s))
			// ToLower settles Cherokee, whose case cases.Fold swaps.
			return norm.NFKC.String(strings.ToLower(cases.Fold().String(strings.Map(plainRune, s))))
		}
	}
	return strings.ToLower(s)
}

// plainRune maps typographic quotes and dashes to ASCII, and drops characters that only guide line breaks or direction.
func plainRune(r rune) rune {
	switch r {
	case '‘', '’':
		return '\''
	case '“', '”', '„', '«', '»', '「', '」':
		return '"'
	case '‐', '‑', '‒', '–', '—', '−':
		return '-'
	case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff':
		return -1
	}
	return r
}

// isPlain reports whether s is ASCII with no quotes and no separators but single spaces.
func isPlain(s string) bool {
	for i := range len(s) {
		switch c := s[i]; {
		case c < ' ', c >= utf8.RuneSelf, c == '-', c == '_', c == '@', isQuote(c), c == ' ' && i > 0 && s[i-1] == ' ':
			return false
		}
	}
	return true
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// unquote drops pairs of quotes that stand around words. Apostrophes and inch marks have no partner, and stay.
func unquote(s string) string {
	const maxDepth = 8
	for range maxDepth {
		open, shut := findQuoted(s)
		if shut == 0 {
			break
		}
		s = s[:open] + s[open+1:shut] + s[shut+1:]
	}
	return s
}

// findQuoted returns the places of a pair of quotes with more than spaces between them, or zeros.
func findQuoted(s string) (open, shut int) {
	for _, quote := range []byte("\"'`") {
		open = -1
		for i := range len(s) {
			switch {
			case s[i] != quote:
			case open < 0 && !endsWord(s[:i]):
				open = i
			case open >= 0 && !startsWord(s[i+1:]) && strings.TrimSpace(s[open+1:i]) != "":
				return open, i
			}
		}
	}
	return 0, 0
}

// separate puts one space between the words of s. Dashes and underscores part words only where they stand between
// two: "--force", "-5", "O-" and "__init__" keep theirs.
func separate(s string) string {
	out := make([]byte, 0, len(s))
	for field := range strings.FieldsSeq(s) {
		if len(out) > 0 {
			if field == "-" && !strings.HasSuffix(s, "-") {
				continue
			}
			out = append(out, ' ')
		}
		out = appendWords(out, field)
	}
	return string(out)
}

func appendWords(out []byte, field string) []byte {
	for i := 0; i < len(field); {
		rest := strings.TrimLeft(field[i:], "-_")
		if field[i] == '@' && isVersion(field[i+1:]) {
			rest = field[i+1:]
		}
		next := max(len(field)-len(rest), i+1)
		switch {
		case len(rest) == len(field)-i || !endsWord(field[:i]) || !startsWord(rest):
			out = append(out, field[i:next]...)
		case takesArticle(field[:i], rest) && startsName(out[:len(out)-i]):
			out = append(out, '-') // the A of "A-list" is no article
		default:
			out = append(out, ' ')
		}
		i = next
	}
	return out
}

// startsName reports whether the word after these words is the first that counts.
func startsName(before []byte) bool { return len(before) == 0 || string(before) == "the " }

func startsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

func endsWord(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '+' || r == '#'
}

// trimFillers drops leading articles and trailing "service", but never the last word left.
func trimFillers(s string) string {
	for {
		first, rest, ok := strings.Cut(s, " ")
		if !ok || first != "the" && !takesArticle(first, rest) {
			break
		}
		s = rest
	}
	for strings.HasSuffix(s, " service") {
		s = strings.TrimSuffix(s, " service")
	}
	return s
}

// takesArticle reports whether first is an "a" or "an" that could be the article of rest. It is not in "a b", "A 320",
// "A and B" or "An Nguyen".
func takesArticle(first, rest string) bool {
	if first != "a" && first != "an" {
		return false
	}
	word, _, _ := strings.Cut(rest, " ")
	if len(word) < 2 || word[0] < 'a' || word[0] > 'z' || word == "and" || word == "or" || word == "service" {
		return false
	}
	return first == "a" || strings.IndexByte("aeiouh", word[0]) >= 0
}
