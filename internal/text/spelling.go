package text

import (
	"slices"
	"strings"
	"unicode"
)

// A short word is one letter away from too many others. These are the fewest letters for each kind of typo.
const (
	minSwapped  = 4
	minMistyped = 5 // after the first letter
	minAnyTypo  = 8
	maxRespelt  = 24
)

// PlainWord returns s without the punctuation around it, if what is left is all letters.
func PlainWord(s string) (string, bool) {
	word := strings.TrimFunc(strings.TrimSuffix(s, "'s"), unicode.IsPunct)
	return word, word != "" && !strings.ContainsFunc(word, func(r rune) bool {
		class, _ := classify(string(r))
		return class != wordChar || unicode.IsNumber(r)
	})
}

// Respellings returns the terms of the words that are one slip away from word: two letters swapped, one missing, or one
// that is wrong or too many and sounds like, or is typed beside, the right one.
func Respellings(word string) (terms []string) {
	letters := []rune(foldAccents(strings.ToLower(word)))
	if len(letters) < minSwapped || len(letters) > maxRespelt {
		return nil
	}
	alphabet := "abcdefghijklmnopqrstuvwxyz"
	if isCyrillic(letters[0]) {
		alphabet = "абвгдежзиклмнопрстуфхцчшщъыьэюя"
	}
	try := func(from, to int, with ...rune) {
		if term := reduce(string(slices.Concat(letters[:from], with, letters[to:]))); len(term) >= minSwapped {
			terms = append(terms, term)
		}
	}
	for i, typed := range letters {
		if i > 0 {
			try(i-1, i+1, typed, letters[i-1])
		}
		long := len(letters) >= minAnyTypo
		if len(letters) < minMistyped || i == 0 && !long {
			continue
		}
		if long || confusable(typed, letters[i-1]) {
			try(i, i+1)
		}
		for _, r := range alphabet {
			if try(i, i, r); long || confusable(typed, r) {
				try(i, i+1, r)
			}
		}
	}
	return sortedSet(terms)
}

// Roots returns the terms of the words from which word may be made, by an ending that the stemmer leaves on.
func Roots(word string) (terms []string) {
	for ending := range strings.FieldsSeq("ship hood er ers or ors ist ists ian ly ing") {
		if root, ok := strings.CutSuffix(strings.ToLower(word), ending); ok && len(root) >= minMistyped {
			terms = stemmer(English.stem).appendStem(terms, root)
		}
	}
	return terms
}

func confusable(a, b rune) bool {
	const keys, vowels = "qwertyuiop asdfghjkl zxcvbnm csz ck", "aeiouyаеиоя"
	return a == b || strings.ContainsRune(vowels, a) && strings.ContainsRune(vowels, b) ||
		strings.Contains(keys, string([]rune{a, b})) || strings.Contains(keys, string([]rune{b, a}))
}

func sortedSet(terms []string) []string {
	slices.Sort(terms)
	return slices.Compact(terms)
}
