// Package text cuts prose and code into sentences, passages and the terms by which they are indexed.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxTermBytes is the length at which a term is cut off.
const MaxTermBytes = 64

// Terms returns the index terms of s in order, with repeats. Words are stemmed, stop words dropped and accents folded.
// An identifier, path or version gives itself whole and then its parts. A script written without spaces gives each
// character and each pair of neighbours. Terms is safe for concurrent use.
func Terms(s string) []string { return stemmer(English.stem).terms(s) }

// A stemmer returns the term of a word, or "" for a stop word.
type stemmer func(word string) string

func (stem stemmer) terms(s string) []string {
	s = foldAccents(s)
	terms := make([]string, 0, len(s)/8+2)
	for s != "" {
		switch class, size := classify(s); class {
		case wordChar:
			n := tokenLength(s)
			clitic, negated := cliticLength(s[n:])
			if !negated {
				terms = stem.appendToken(terms, s[:n], 0)
			}
			s = s[n+clitic:]
		case unspacedChar:
			terms = append(terms, s[:size])
			if next, n := classify(s[size:]); next == unspacedChar {
				terms = append(terms, s[:size+n])
			}
			s = s[size:]
		default:
			s = s[size:]
		}
	}
	return terms
}

type charClass uint8

const (
	otherChar charClass = iota
	wordChar
	unspacedChar
)

// classify returns the class and size of the first character of s.
func classify(s string) (charClass, int) {
	if s == "" {
		return otherChar, 0
	}
	if c := s[0]; c < utf8.RuneSelf {
		if isLetter(c) || isDigit(c) {
			return wordChar, 1
		}
		return otherChar, 1
	}
	return classifyWide(s)
}

func classifyWide(s string) (charClass, int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspacedChar, size
	case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !unicode.Is(unicode.Variation_Selector, r):
		return wordChar, size
	}
	return otherChar, size
}

func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }

func startsWord(s string) bool {
	class, _ := classify(s)
	return class == wordChar
}

// joiners hold the words of an identifier together, the loosest first: a path has file names, and those have words.
var joiners = [...]string{`/\:@`, "._-"}

func isJoiner(c byte) bool {
	return c == '.' || c == '-' || c == '_' || c == '/' || c == '\\' || c == ':' || c == '@'
}

// tokenLength returns the length of the word or identifier with which s starts.
func tokenLength(s string) int {
	n := 0
	for n < len(s) {
		if c := s[n]; isLetter(c) || isDigit(c) {
			n++
		} else if class, size := classify(s[n:]); class == wordChar {
			n += size
		} else if isJoiner(c) && startsWord(s[n+1:]) {
			n++
		} else if sign := signLength(s[n:]); sign > 0 && isLetter(s[n-1]) {
			n += sign
		} else {
			break
		}
	}
	return n
}

// signLength returns the length of the sign that makes C++ or C# a name of its own.
func signLength(s string) int {
	switch {
	case strings.HasPrefix(s, "++"):
		return 2
	case s[0] == '#' && !startsWord(s[1:]):
		return 1
	}
	return 0
}

// cliticLength returns the length of a leading 's, 'll or the like, and whether it is the end of a "don't".
func cliticLength(s string) (n int, negated bool) {
	if s == "" || s[0] != '\'' {
		return 0, false
	}
	for _, clitic := range [...]string{"s", "t", "d", "m", "re", "ve", "ll"} {
		if n := 1 + len(clitic); len(s) >= n && strings.EqualFold(s[1:n], clitic) && !startsWord(s[n:]) {
			return n, clitic == "t"
		}
	}
	return 0, false
}

// appendToken appends the terms of a token that holds no joiner looser than joiners[level].
func (stem stemmer) appendToken(terms []string, token string, level int) []string {
	if level == len(joiners) || !hasJoiner(token) {
		return stem.appendWord(terms, token)
	}
	if strings.ContainsAny(token, joiners[level]) {
		terms = append(terms, clip(strings.ToLower(token)))
	}
	for {
		i := strings.IndexAny(token, joiners[level])
		if i < 0 {
			return stem.appendToken(terms, token, level+1)
		}
		terms, token = stem.appendToken(terms, token[:i], level+1), token[i+1:]
	}
}

func hasJoiner(token string) bool {
	for i := range len(token) {
		if isJoiner(token[i]) {
			return true
		}
	}
	return false
}

// appendWord appends the term of a word and, if it is written in camel case, those of its parts.
func (stem stemmer) appendWord(terms []string, word string) []string {
	terms = stem.appendStem(terms, word)
	start := 0
	for i := 1; i < len(word); i++ {
		if startsPart(word, i) {
			terms, start = stem.appendStem(terms, word[start:i]), i
		}
	}
	if start > 0 {
		terms = stem.appendStem(terms, word[start:])
	}
	return terms
}

// startsPart reports whether word[i] starts a new part, as in parse|HTTP|Header or C++|17, but not in URLs.
func startsPart(word string, i int) bool {
	c, before := word[i], word[i-1]
	if !isUpper(c) {
		return before == '+' && c != '+'
	}
	return isLower(before) || i+2 < len(word) && isLower(word[i+1]) && isLower(word[i+2])
}

func (stem stemmer) appendStem(terms []string, word string) []string {
	if term := stem(word); term != "" {
		return append(terms, term)
	}
	return terms
}

func clip(term string) string { return cutTo(term, MaxTermBytes) }

// cutTo cuts s to at most n bytes, between characters.
func cutTo(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}
