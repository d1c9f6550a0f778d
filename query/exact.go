package query

import (
	"slices"
	"strings"
	"unicode"
)

// exactCoverage is how much of a question an identifier must be to decide the order.
const exactCoverage = 0.5

// raiseExact puts first what has an identifier of the question, such as a path, exactly as it was asked for.
func (s *search) raiseExact() {
	if len(s.pool) == 0 || !s.uses(Keywords) {
		return
	}
	wanted := slices.DeleteFunc(spelledWords(s.Query), func(word string) bool {
		return !isIdentifier(word) || s.question.coverage(s.question.in(word)) < exactCoverage
	})
	if len(wanted) == 0 {
		return
	}
	top := slices.MinFunc(s.pool, byScore).score
	for _, c := range s.pool {
		if slices.ContainsFunc(spelledWords(c.text()), func(word string) bool {
			return slices.ContainsFunc(wanted, func(id string) bool { return spells(word, id) })
		}) {
			c.add(Exact, top)
		}
	}
}

// spells reports whether word is the identifier, alone or as the end of a longer path.
func spells(word, id string) bool {
	word, id = strings.ToLower(word), strings.ToLower(id)
	return word == id || strings.HasSuffix(word, "/"+id) || strings.HasPrefix(word, id+":")
}

// spelledWords returns the words of s with the punctuation that is part of them.
func spelledWords(s string) []string {
	words := strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`“”‘’()[]{}<>,;?!*", r)
	})
	for i, word := range words {
		words[i] = strings.TrimRight(word, ".:")
	}
	return words
}

func isIdentifier(word string) bool {
	rest := strings.TrimLeftFunc(word, unicode.IsUpper)
	camel := strings.ContainsFunc(rest, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
	coded := strings.ContainsFunc(word, unicode.IsDigit) && strings.Contains(word, "-")
	return strings.ContainsFunc(word, unicode.IsLetter) && (camel || coded || strings.ContainsAny(word, `/\._+#:@`))
}
