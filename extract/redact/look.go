package redact

import "strings"

// A look counts the pieces of a string: its runs of digits, and its words as case and punctuation divide them.
type look struct {
	words   int // of three letters or more, with a vowel
	scraps  int // other runs of letters
	numbers int
}

func lookOf(s string) (l look) {
	for i := 0; i < len(s); {
		start := i
		switch {
		case isDigit(s[i]):
			i = skip(s, i, isDigit)
			l.numbers++
			continue
		case !isAlnum(s[i]):
			i++
			continue
		}
		if i = skip(s, i, isUpper); i-start <= 1 {
			i = skip(s, i, isLower)
		} else if i < len(s) && isLower(s[i]) {
			i-- // the capital of the next word, as in HTTPServer
		}
		if i-start >= 3 && strings.ContainsAny(s[start:i], "aeiouyAEIOUY") {
			l.words++
		} else {
			l.scraps++
		}
	}
	return l
}

// isScrambled reports whether s looks drawn at random from both cases, unlike a name, a date or a hash in hexadecimal.
func isScrambled(s string) bool {
	l := lookOf(s)
	return has(s, isUpper) && has(s, isLower) && l.scraps >= 3 && l.scraps+l.numbers >= 4+l.words
}

// isName reports whether s is put together of words, as in billing-db-v2, Auth0Provider or created_at.
func isName(s string) bool {
	l := lookOf(s)
	if l.words == 0 || l.numbers > 1 || has(s, func(c byte) bool { return !isNameByte(c) && c != '.' && c != ':' }) {
		return false
	}
	if strings.ContainsAny(s, "-_.:") {
		return l.scraps <= l.words+1 && !isScrambled(s)
	}
	return l.scraps == 0 && l.words > 1 && !isDigit(s[len(s)-1])
}
