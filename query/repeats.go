package query

import (
	"slices"
	"strings"

	"github.com/yore/yore/internal/text"
)

// repeats reports whether c adds nothing to a better result: it is a fact whose passage is shown, a passage that says
// little more than a fact that is, or a passage that restates one.
func (c *candidate) repeats(shown *candidate) bool {
	switch {
	case c.fact != nil && shown.passage != nil:
		return !shown.outdated && slices.Contains(Origins(c.fact), shown.ref)
	case c.passage != nil && shown.fact != nil:
		return slices.Contains(Origins(shown.fact), c.ref) && c.passage.Length <= 2*len(text.Terms(shown.fact.Text()))
	case c.passage != nil && c.outdated == shown.outdated:
		return c.wording == shown.wording || c.terse && slices.Equal(c.read, shown.read)
	}
	return false
}

// WordingOf returns what is left of a text without case, articles and the punctuation around words. The other small
// words stay: "not" and "before" change what is said.
func WordingOf(s string) string {
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(s)), func(word string) bool {
		return word == "a" || word == "an" || word == "the"
	})
	for i, word := range words {
		words[i] = strings.TrimRight(strings.Trim(word, "\"`“”*"), ".,;!")
	}
	return strings.Join(words, " ")
}

const (
	restatedShare = 0.35 // of its score that a passage loses if a better one has all its words
	minRestated   = 0.5  // of its words, fewer than which is chance
)

// sinkRestatements keeps many wordings of one thing from filling the results. The words of the question do not count,
// since every result has those, and the two halves of an answer may share a name. People who talk echo each
// other, and add something as they do.
func (s *search) sinkRestatements() {
	var told [][]string
	for _, c := range s.pooledPassages() {
		terms := slices.DeleteFunc(text.KeywordsOf(c.textOf(c.bestUnit())), func(term string) bool {
			_, asked := s.question.places[term]
			return asked
		})
		most := 0.0
		for _, better := range told {
			if shared := overlap(terms, better); shared > 1 {
				most = max(most, float64(shared)/float64(len(terms)))
			}
		}
		if told = append(told, terms); most >= minRestated && c.share(Bridge) == 0 && !c.byPerson() {
			c.add(Variety, -restatedShare*most*c.score)
		}
	}
}

// overlap counts the terms that two sorted sets share.
func overlap(a, b []string) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0], b[0]) {
		case -1:
			a = a[1:]
		case +1:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}
