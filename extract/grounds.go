package extract

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
)

// token matches a number, a word of a script with capitals, or a run of a script without.
var token = lazy.Regexp(
	`\pN+(?:\.\pN+)*|[\p{Lu}\p{Ll}\p{Lt}][\p{Lu}\p{Ll}\p{Lt}\pM]*[+#]*|[\p{Lo}\p{Lm}][\p{Lo}\p{Lm}\pM]*`)

func tokens(s string) []string { return token().FindAllString(norm.NFKC.String(s), -1) }

// grounds are the words of a text, against which a model's words are held. They know no language.
type grounds struct {
	words    []string // in lower case, sorted
	caseless string   // the runs of scripts that join words or attach particles to them, such as Chinese and Korean
}

// newGrounds returns all that a model is shown of an episode, and the words that the prompt itself gives it.
func newGrounds(in Input) *grounds {
	e := in.Episode
	texts := []string{
		e.Title, e.Text, e.Scope.ProjectName(), e.At.Format(time.DateOnly + " 2 January"),
		graph.Project, graph.SpeakerUser, "a an the my our I",
	}
	for _, t := range slices.Concat(e.Turns, in.Before) {
		texts = append(texts, t.Speaker, t.Text)
	}
	return groundsOf(texts...)
}

func groundsOf(texts ...string) *grounds {
	var g grounds
	var caseless strings.Builder
	for _, text := range texts {
		for _, t := range tokens(text) {
			if isCaseless(t) {
				caseless.WriteString(t)
			} else {
				g.words = append(g.words, strings.ToLower(t))
			}
		}
	}
	slices.Sort(g.words)
	g.words, g.caseless = slices.Compact(g.words), caseless.String()
	return &g
}

func first(token string) rune {
	r, _ := utf8.DecodeRuneInString(token)
	return r
}

func isCaseless(token string) bool { return unicode.In(first(token), unicode.Lo, unicode.Lm) }

func isNumber(token string) bool { return unicode.IsNumber(first(token)) }

// has reports whether the text has a token. A word may have another ending; a number may not.
func (g *grounds) has(token string) bool {
	const minRoot = 4
	if isCaseless(token) {
		return strings.Contains(g.caseless, token)
	}
	word := strings.ToLower(token)
	if _, found := slices.BinarySearch(g.words, word); found || isNumber(word) {
		return found
	}
	letters := []rune(word)
	if len(letters) < minRoot {
		_, plural := slices.BinarySearch(g.words, word+"s")
		_, singular := slices.BinarySearch(g.words, strings.TrimSuffix(word, "s"))
		return len(letters) > 1 && plural || len(letters) > 2 && singular
	}
	root := string(letters[:minRoot])
	at, _ := slices.BinarySearch(g.words, root)
	for ; at < len(g.words) && strings.HasPrefix(g.words[at], root); at++ {
		if differInEnding(letters, []rune(g.words[at])) {
			return true
		}
	}
	return false
}

// differInEnding reports whether two words can be forms of one, as "cache" and "caching" are.
func differInEnding(a, b []rune) bool {
	const maxEnding = 3
	shorter, common := min(len(a), len(b)), 0
	for common < shorter && a[common] == b[common] {
		common++
	}
	return shorter-common <= 1 && max(len(a), len(b))-common <= maxEnding
}

// hasName reports whether the text has every word of a name.
func (g *grounds) hasName(name string) bool {
	ts := tokens(name)
	return len(ts) > 0 && !slices.ContainsFunc(ts, func(t string) bool { return !g.has(t) })
}

// novelty returns a name or a number of a sentence that the text lacks, or "". A name is a word with a capital that
// does not merely open a sentence.
func (g *grounds) novelty(sentence string) string {
	sentence = norm.NFKC.String(sentence)
	for _, span := range token().FindAllStringIndex(sentence, -1) {
		t := sentence[span[0]:span[1]]
		letters := t
		if opensSentence(sentence[:span[0]]) {
			letters = t[utf8.RuneLen(first(t)):]
		}
		if (isNumber(t) || strings.ContainsFunc(letters, unicode.IsUpper)) && !g.has(t) {
			return t
		}
	}
	return ""
}

func opensSentence(before string) bool {
	last, size := utf8.DecodeLastRuneInString(strings.TrimRight(before, " \"'“„«*-"))
	return size == 0 || last == '\n' || last == ':' || unicode.Is(unicode.Sentence_Terminal, last)
}

// share returns how much of a sentence is made of the text's words, or 1 if it has none that can be told apart.
func (g *grounds) share(sentence string) float64 {
	ts := slices.DeleteFunc(tokens(sentence), isCaseless)
	all := len(ts)
	if all == 0 {
		return 1
	}
	return 1 - float64(len(slices.DeleteFunc(ts, g.has)))/float64(all)
}

// keepOf returns the parts of a summary that bring in nothing new.
func (g *grounds) keepOf(s graph.Summary) graph.Summary {
	for _, part := range []*string{&s.Done, &s.Open, &s.Next} {
		if *part = text.Squeeze(*part); g.novelty(*part) != "" || g.share(*part) < minShare {
			*part = ""
		}
	}
	return s
}
