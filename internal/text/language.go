package text

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"github.com/kljensen/snowball/french"
	"github.com/kljensen/snowball/hungarian"
	"github.com/kljensen/snowball/norwegian"
	"github.com/kljensen/snowball/russian"
	"github.com/kljensen/snowball/spanish"
	"github.com/kljensen/snowball/swedish"
	"golang.org/x/text/unicode/norm"
)

// A Language is one that snowball stems.
type Language uint8

// The languages. English also stands for any that is not listed.
const (
	English Language = iota
	French
	Spanish
	Swedish
	Norwegian
	Hungarian
	Russian
)

var languages = [...]struct {
	stem       func(word string, stopWordsToo bool) string
	isStopWord func(word string) bool
	letters    string // that set it apart
}{
	English:   {english.Stem, english.IsStopWord, ""},
	French:    {french.Stem, french.IsStopWord, "àâçèéêîôùûœ"},
	Spanish:   {spanish.Stem, spanish.IsStopWord, "áéíñóú"},
	Swedish:   {swedish.Stem, swedish.IsStopWord, "åäö"},
	Norwegian: {norwegian.Stem, norwegian.IsStopWord, "åæø"},
	Hungarian: {hungarian.Stem, hungarian.IsStopWord, "áéíóöőúüű"},
	Russian:   {russian.Stem, russian.IsStopWord, ""},
}

// foreignMark starts the stem of a word in another language than English, so that it never matches an English one.
const foreignMark = "~"

// LanguageOf tells the language of s by the small words and the letters of its opening.
func LanguageOf(s string) Language {
	const sample, oneIn = 40, 8 // so many words are read, and one in so many must be a sign
	var signs [Russian]int      // Russian is told word by word, from its script
	read := 0
	for field := range strings.FieldsSeq(s) {
		word := strings.ToLower(strings.TrimRight(field, ".,;:!?"))
		isEnglish, accented := english.IsStopWord(word), !isASCII(word)
		if read++; isEnglish && len(word) > 2 {
			signs[English] += 2
		}
		for l := French; l < Russian && !isEnglish; l++ {
			if languages[l].isStopWord(word) || accented && strings.ContainsAny(word, languages[l].letters) {
				signs[l]++
			}
		}
		if read == sample || signs[English] > sample/oneIn && signs[English] > read/2 {
			break
		}
	}
	if best := slices.Max(signs[:]); best*oneIn >= read {
		return Language(slices.Index(signs[:], best))
	}
	return English
}

// IsStopWord reports whether word is too common in l, or in Russian, to search for. Those of English give no term.
func (l Language) IsStopWord(word string) bool {
	l = l.of(word)
	return l != English && languages[l].isStopWord(strings.ToLower(word))
}

// of returns the language of a word in a text that is written in l.
func (l Language) of(word string) Language {
	if strings.ContainsFunc(word, isCyrillic) {
		return Russian
	}
	return l
}

func isCyrillic(r rune) bool { return 0x400 <= r && r < 0x500 }

// IndexTerms returns the [Terms] of s, and then the stems of its words if they are not English. A question is too short
// to show its language, so it is matched by [ForeignStems].
func (l Language) IndexTerms(s string) []string {
	terms := Terms(s)
	if l == English && !strings.ContainsFunc(s, isCyrillic) {
		return terms
	}
	for word := range words(s) {
		if l := l.of(word); l != English {
			terms = stemmer(l.stem).appendStem(terms, word)
		}
	}
	return terms
}

// ForeignStems returns the terms that a word has in each language but English.
func ForeignStems(word string) (terms []string) {
	for l := French; l < Russian; l++ {
		terms = stemmer(l.of(word).stem).appendStem(terms, word)
	}
	return sortedSet(terms)
}

// reduceForeign returns the term of a word in lower case, or "" for a stop word.
func (l Language) reduceForeign(word string) string {
	word = strings.ReplaceAll(norm.NFC.String(word), "ё", "е")
	if len([]rune(word)) < 3 || languages[l].isStopWord(word) {
		return ""
	}
	return foreignMark + foldAccents(languages[l].stem(word, true))
}

// words yields the runs of letters in s.
func words(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}
