package bert

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	unorm "golang.org/x/text/unicode/norm"
)

// longestWord is the length in characters beyond which a word is unknown.
const longestWord = 100

// A vocabulary cuts text into the word pieces of an uncased model.
type vocabulary struct {
	ids                       map[string]int32
	unknown, start, separator int32
}

func readVocabulary(path string, most int) (vocabulary, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return vocabulary{}, err
	}
	v, id := vocabulary{ids: make(map[string]int32, len(content)/7)}, 0
	for line := range strings.Lines(string(content)) {
		v.ids[strings.TrimRight(line, "\r\n")] = int32(id)
		id++
	}
	v.unknown, v.start, v.separator = v.ids["[UNK]"], v.ids["[CLS]"], v.ids["[SEP]"]
	if id > most || v.start == v.separator {
		return vocabulary{}, fmt.Errorf("vocab.txt has %d entries, and is not this model's", id)
	}
	return v, nil
}

// tokens returns the first word pieces of text, at most limit.
func (v *vocabulary) tokens(text string, limit int) []int32 {
	var ids []int32
	var word []byte
	flush := func() {
		ids, word = v.appendPieces(ids, string(word)), word[:0]
	}
	for _, r := range unorm.NFD.String(text) {
		switch {
		case len(ids) >= limit:
			return ids[:limit]
		case unicode.IsSpace(r):
			flush()
		case r == utf8.RuneError || unicode.In(r, unicode.Mn, unicode.C):
		case standsAlone(r):
			flush()
			word = utf8.AppendRune(word, r)
			flush()
		default:
			word = utf8.AppendRune(word, unicode.ToLower(r))
		}
	}
	flush()
	return ids[:min(len(ids), limit)]
}

func standsAlone(r rune) bool {
	if r < utf8.RuneSelf {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return unicode.IsPunct(r) || unicode.Is(unicode.Unified_Ideograph, r)
}

// appendPieces takes the longest known piece, again and again. A word that cannot be spelt so is unknown as a whole.
func (v *vocabulary) appendPieces(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > longestWord {
		return append(ids, v.unknown)
	}
	whole := len(ids)
	for prefix := ""; word != ""; prefix = "##" {
		end := len(word)
		for ; end > 0; end-- {
			if id, known := v.ids[prefix+word[:end]]; known {
				ids = append(ids, id)
				break
			}
		}
		if end == 0 {
			return append(ids[:whole], v.unknown)
		}
		word = word[end:]
	}
	return ids
}
