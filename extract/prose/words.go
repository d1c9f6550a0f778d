package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words is text in the form that cues are looked for in: lower case, with no apostrophes, and with a space around
// each word, comma and colon. "^" opens it and "$" closes it. A code span or a quotation is the one word "_".
// A name with a dot is one word too, so that "Next.js" and "PLAN.md" tell of no plan.
type Words struct {
	text string
	set  wordSet
}

// A wordSet has a bit for each word of a text, by its hash. It rules out most cues without a search.
type wordSet [4]uint64

// setOf takes words that are each followed by a space.
func setOf(text string) (set wordSet) {
	hash := uint32(0)
	for i := range len(text) {
		if text[i] != ' ' {
			hash = (hash + uint32(text[i])) * 0x9e3779b1
		} else {
			set[hash>>30] |= 1 << (hash >> 24 % 64)
			hash = 0
		}
	}
	return set
}

func (s *wordSet) covers(t *wordSet) bool { return t[0]&^s[0]|t[1]&^s[1]|t[2]&^s[2]|t[3]&^s[3] == 0 }

// WordsOf returns the words of s.
func WordsOf(s string) Words {
	out := append(make([]byte, 0, len(s)+8), " ^ "...)
	space := func() {
		if out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		i += size
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			out = utf8.AppendRune(out, unicode.ToLower(r))
		case r == '\'' || r == '’':
		case r == '.' && i > 1 && s[i-2] != '.' && i < len(s) && 'a' <= s[i] && s[i] <= 'z':
		case r == ',' || r == ':':
			space()
			out = append(out, byte(r), ' ')
		default:
			space()
			if closer := closerOf(r); closer != "" {
				if n := strings.Index(s[i:], closer); n >= 0 {
					out, i = append(out, "_ "...), i+n+len(closer)
				}
			}
		}
	}
	space()
	text := string(append(out, "$ "...))
	return Words{text, setOf(text)}
}

func closerOf(r rune) string {
	switch r {
	case '`', '"':
		return string(r)
	case '“':
		return "”"
	}
	return ""
}

// Len returns the number of words.
func (w Words) Len() int { return strings.Count(w.text, " ") - 3 }

// Cues are phrases to look for in [Words].
type Cues []Words

// NewCues reads phrases that are separated by "|". "^ next" must open the text, and "instead $" must close it.
func NewCues(list string) Cues {
	cues := make(Cues, 0, strings.Count(list, "|")+1)
	for cue := range strings.SplitSeq(list, "|") {
		text := " " + strings.TrimSpace(cue) + " "
		cues = append(cues, Words{text, setOf(text)})
	}
	return cues
}

// Has reports whether w holds one of the cues.
func (w Words) Has(cues Cues) bool {
	_, ok := w.After(cues)
	return ok
}

// After returns the word that follows the first of the cues that w holds.
func (w Words) After(cues Cues) (word string, ok bool) {
	for i := range cues {
		if !w.set.covers(&cues[i].set) {
			continue
		}
		if _, rest, found := strings.Cut(w.text, cues[i].text); found {
			word, _, _ = strings.Cut(rest, " ")
			return word, true
		}
	}
	return "", false
}
