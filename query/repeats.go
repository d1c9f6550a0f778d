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
		return !shown.outdated && slices.Contains(origins(c.fact), shown.ref)
	case c.passage != nil && shown.fact != nil:
		return slices.Contains(origins(shown.fact), c.ref) && c.passage.Length <= 2*len(text.Terms(shown.fact.Text()))
	case c.passage != nil && c.outdated == shown.outdated:
		return c.wording == shown.wording || c.terse && slices.Equal(c.read, shown.read)
	}
	return false
}

// wordingOf returns what is left of a text without case, articles and the punctuation around words. The other small
// words stay: "not" and "before" change what is said.
func wordingOf(s string) string {
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(s)), func(word string) bool {
		return word == "a" || word == "an" || word == "the"
	})
	for i, word := range words {
		words[i] = strings.TrimRight(strings.Trim(word, "\"`“”*"), ".,;!")
	}
	return strings.Join(words, " ")
}
