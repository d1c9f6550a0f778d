package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words is text in the form that cues are looked for in: lower case, with no apostrophes, and with a space around
// each word, comma and colon. "^" opens it and "$" closes it. A code span or a quotation is the one word "_".
type Words string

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
	return Words(append(out, "$ "...))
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
func (w Words) Len() int { return strings.Count(string(w), " ") - 3 }

// Cues are phrases to look for in [Words].
type Cues []string

// NewCues reads phrases that are separated by "|". "^ next" must open the text, and "instead $" must close it.
func NewCues(list string) Cues {
	var cues Cues
	for cue := range strings.SplitSeq(list, "|") {
		cues = append(cues, " "+strings.TrimSpace(cue)+" ")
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
	for _, cue := range cues {
		// Without its first space, a cue starts with a rarer byte, and is found sooner.
		if !strings.Contains(string(w), cue[1:]) {
			continue
		}
		if _, rest, found := strings.Cut(string(w), cue); found {
			word, _, _ = strings.Cut(rest, " ")
			return word, true
		}
	}
	return "", false
}
