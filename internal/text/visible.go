package text

import (
	"strings"
	"unicode"
)

// Visible drops the characters that a model would read and a person would not see. White space stays.
func Visible(s string) string {
	const joiners = "\u200c\u200d" // part of the spelling in some scripts
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsGraphic(r) || strings.ContainsRune(joiners, r) {
			return r
		}
		return -1
	}, s)
}
