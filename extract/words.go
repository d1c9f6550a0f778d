package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is a word or a punctuation mark, in lower case, with its byte offsets.
type word struct {
	text       string
	start, end int
}

type words []word

// split keeps "Moment.js", "3.12" and "C++" whole, spells out "n't", "'ll" and "'d", and takes each character of a
// script without spaces as a word.
func split(s string) words {
	var out words
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		end := i + size
		switch {
		case inWord(r):
			end = wordEnd(s, end)
			out = append(out, word{spell(s[:i], s[i:end]), i, end})
		case unicode.IsLetter(r) || strings.ContainsRune(",;:.!?(", r):
			out = append(out, word{s[i:end], i, end})
		case r == '？':
			out = append(out, word{"?", i, end})
		}
		i = end
	}
	return out
}

func inWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func wordEnd(s string, i int) int {
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		next, _ := utf8.DecodeRuneInString(s[i+size:])
		if !inWord(r) && r != '+' && r != '#' && (r != '.' || !inWord(next)) {
			break
		}
		i += size
	}
	return i
}

func spell(before, w string) string {
	w = strings.ToLower(w)
	if strings.HasSuffix(before, "'") || strings.HasSuffix(before, "’") {
		switch w {
		case "t":
			return "not"
		case "ll":
			return "will"
		case "d":
			return "would"
		}
	}
	return w
}

// at returns the length of the entry of l that starts at word i, or 0.
func (ws words) at(i int, l wordList) int {
	switch {
	case i < 0 || i >= len(ws):
		return 0
	case i+1 < len(ws) && l.has(ws[i].text+" "+ws[i+1].text):
		return 2
	case l.has(ws[i].text):
		return 1
	}
	return 0
}

// first returns the first entry of l that occurs in ws, or "".
func (ws words) first(l wordList) string {
	for i := range ws {
		if n := ws.at(i, l); n > 0 {
			return ws[i : i+n].join(" ")
		}
	}
	return ""
}

func (ws words) hasAny(l wordList) bool { return ws.first(l) != "" }

func (ws words) join(sep string) string {
	texts := make([]string, len(ws))
	for i, w := range ws {
		texts[i] = w.text
	}
	return strings.Join(texts, sep)
}

// content leaves out determiners and punctuation.
func (ws words) content() words {
	return slices.DeleteFunc(slices.Clone(ws), func(w word) bool {
		return determiners.has(w.text) || unicode.IsPunct(rune(w.text[0])) && len(w.text) == 1
	})
}

// A run is the words from index lo up to hi. The zero run stands for none.
type run struct{ lo, hi int }

func (r run) found() bool { return r.hi > 0 }

func (r run) overlaps(other run) bool { return r.lo < other.hi && other.lo < r.hi }

// find returns the shortest run that has the words of name in order, the earliest of equals. Other words may stand
// between them, as "Node 22" does in "Node from 18 to 22".
func (ws words) find(name string) run {
	const maxGap = 4
	var best run
	want := split(name).content()
	for lo := range ws {
		if len(want) == 0 || ws[lo].text != want[0].text {
			continue
		}
		hi, matched := lo+1, 1
		for ; matched < len(want) && hi < min(len(ws), lo+len(want)+maxGap); hi++ {
			if ws[hi].text == want[matched].text {
				matched++
			}
		}
		if matched == len(want) && (!best.found() || hi-lo < best.hi-best.lo) {
			best = run{lo, hi}
		}
	}
	return best
}
