package names

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// wordLength returns the length of the word that s starts with, or 0. A word may hold the punctuation of names and
// paths, as in Node.js, C++, #12 and ./cmd/app/, but not that of the sentence around it.
func wordLength(s string) int {
	lead := s[:min(len(s), len("../"))]
	i := len(lead) - len(strings.TrimLeft(lead, "./~#@"))
	if strings.HasPrefix(s, "...") || !startsCased(s[i:]) {
		return 0
	}
	for i < len(s) {
		_, size := utf8.DecodeRuneInString(s[i:])
		switch c := s[i]; {
		case startsCased(s[i:]), c == '/':
		case strings.IndexByte("_.-:@", c) >= 0:
			size = len(s[i:]) - len(strings.TrimLeft(s[i:], "_.-:@/"))
			if !startsCased(s[i+size:]) || strings.HasPrefix(s[i:], "..") || strings.HasPrefix(s[i:], "--") {
				return i
			}
		case strings.HasPrefix(s[i:], "++"):
			return i + 2
		case c == '#' && i == 1:
			return i + 1
		default:
			return i
		}
		i += size
	}
	return i
}

// startsCased reports whether s starts with a digit or a letter that has case. Other scripts cannot mark a name, and
// many are written without spaces around one.
func startsCased(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isIssue recognises #12 and PAY-431.
func isIssue(word string) bool {
	if number, ok := strings.CutPrefix(word, "#"); ok {
		return isDigits(number) && len(number) < 6 && number[0] != '0' // six digits are a colour
	}
	key, number, _ := strings.Cut(word, "-")
	return isDigits(number) && len(key) > 1 && strings.Trim(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// isPath tells src/app.go, ./run and docs/ from "and/or".
func isPath(word string) bool {
	last := strings.LastIndexByte(word, '/')
	if last < 0 || strings.Contains(word, "://") || !strings.ContainsFunc(word, unicode.IsLetter) {
		return false
	}
	return strings.IndexByte("./~@", word[0]) >= 0 || last == len(word)-1 || isDotted(word[last+1:])
}

// isDotted tells main.go and os.Exit from "e.g", "v1.2" and "3.x".
func isDotted(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	first, _ := utf8.DecodeRuneInString(word[dot+1:])
	return dot >= 0 && unicode.IsLetter(first) && !isVersion(word) && !isDigits(word[:dot]) &&
		len(word) > 2*strings.Count(word, ".")+1
}

// isIdentifier reports whether word is spelled as no ordinary word is: camelCase, snake_case, dotted, or C++.
func isIdentifier(word string) bool {
	if first, _ := utf8.DecodeRuneInString(word); unicode.IsDigit(first) || strings.ContainsAny(word, "/:@") {
		return false
	}
	if strings.Contains(word, "_") || isDotted(word) || strings.HasSuffix(word, "++") || strings.HasSuffix(word, "#") {
		return true
	}
	if strings.Contains(word, "-") || isAcronym(strings.TrimSuffix(word, "s")) {
		return false
	}
	_, size := utf8.DecodeRuneInString(word)
	return strings.ContainsFunc(word[size:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
}

// isCodeName reports whether a word in a code span names something, and is no number, hash or keyword.
func isCodeName(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return strings.ContainsFunc(word, unicode.IsLetter) && !unicode.IsDigit(first) && first != '#' &&
		!isVersion(word) && !isHash(word) && !strings.Contains(word, "://") && !ordinary()[strings.ToLower(word)]
}

func isHash(word string) bool {
	return len(word) >= 7 && strings.Trim(word, "0123456789abcdef-") == "" && strings.ContainsAny(word, "0123456789")
}

func isAcronym(word string) bool {
	return len(word) > 1 && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsUpper(r) && !unicode.IsDigit(r)
	})
}

// isProper reports whether word may be part of a proper name. At the start of a sentence, one that looks like a verb
// may not: "Fixed Train Monitor".
func isProper(word string, opens bool) bool {
	const maxAcronym = 5 // longer words in capitals are shouted
	first, _ := utf8.DecodeRuneInString(word)
	if !unicode.IsUpper(first) || len(word) < 2 || strings.Contains(word, ":") {
		return false
	}
	if tail := word[strings.LastIndexByte(word, '-')+1:]; tail != word && strings.ToLower(tail) == tail { // "Go-like"
		return false
	}
	lower := strings.ToLower(word)
	if ordinary()[lower] || openers()[lower] && (opens || isAcronym(word)) {
		return false
	}
	if isAcronym(word) {
		return len(word) <= maxAcronym
	}
	inflected := strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ly")
	return !isAcronym(word[:len(word)-1]) && (!opens || !inflected)
}

// ordinary holds the words that name nothing, whatever their capitals.
var ordinary = wordSet(`a about after all also always am an and any are as at be because been before both but by can
	did do does done each else every for from had has have he her here his how if in into is it its just more most must
	my never no none nor not now of off ok okay on once one only or our out over same she should since so some still than
	that the their them then there these they this those three to too two under until up very was we were what when
	where which while who why will with without would yes you your
	down fix bug true false null nil undefined void todo fixme note tbd wip pr prs id ids pm utc gmt kb mb gb
	january february march april may june july august september october november december
	jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday`)

// openers holds the words that often start a sentence of a log, just before a name.
var openers = wordSet(`add ask build built call check chose create delete drop fix found get keep kept let made make move
	new old put ran read remove replace rewrite rewrote run see set start stop switch tell thanks today told try update
	use uses went write wrote yesterday`)

func wordSet(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}
