package text

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// foldAccents removes the accents of Latin, Greek and Cyrillic letters and gives wide and joined letters their plain
// form. The marks of other scripts are part of the spelling, and stay.
func foldAccents(s string) string {
	if isASCII(s) {
		return s
	}
	var folded strings.Builder
	folded.Grow(len(s))
	for _, r := range norm.NFKD.String(s) {
		if plain, ok := plainForm(r); ok {
			folded.WriteString(plain)
		} else {
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

// plainForm covers accents, and the characters that Unicode does not decompose.
func plainForm(r rune) (string, bool) {
	switch r {
	case '’':
		return "'", true
	case 'ß':
		return "ss", true
	case 'æ', 'Æ':
		return "ae", true
	case 'œ', 'Œ':
		return "oe", true
	case 'ø', 'Ø':
		return "o", true
	case 'ł', 'Ł':
		return "l", true
	case 'đ', 'Đ', 'ð', 'Ð':
		return "d", true
	case 'ı':
		return "i", true
	case 'ς':
		return "σ", true
	}
	const softHyphen = 0xAD
	return "", 0x300 <= r && r <= 0x36F || r == softHyphen
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
