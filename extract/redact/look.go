package redact

import (
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// A look counts the pieces of a string: its runs of digits, and its words as case and punctuation divide them.
type look struct {
	words   int // of three letters or more, with a vowel
	scraps  int // other runs of letters
	numbers int
	spelt   int // the bytes in words that are too long to be chance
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
			if l.words++; i-start > 3 {
				l.spelt += i - start
			}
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

// codeStart matches how a field, a call or a variable begins.
var codeStart = lazy.Regexp(
	`^(?:[a-z_]{2,}(?:[A-Z][a-z]+)*(?:\??\.[A-Za-z]{2}|[(\[]["'])|\$?\{*[a-z]{3}[A-Za-z]*\(|\$\{?[A-Za-z_]{3})`)

// isNoise reports whether s looks drawn at random from letters, digits and signs, unlike code.
func isNoise(s string) bool {
	l, odd := lookOf(s), 0
	for _, sign := range "!#$%&*+,/;<=>?@\\^`|~" {
		if strings.ContainsRune(s, sign) {
			odd++
		}
	}
	for _, pair := range []string{"()", "[]", "{}"} {
		if strings.Count(s, pair[:1]) != strings.Count(s, pair[1:]) {
			odd++
		}
	}
	odd += strings.Count(s, `"`)%2 + strings.Count(s, "'")%2
	return len(s) >= 12 && has(s, isUpper) && has(s, isLower) && odd >= 2 && l.scraps >= 2 && 2*l.spelt < len(s) &&
		!codeStart().MatchString(s) && !call().MatchString(s)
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
