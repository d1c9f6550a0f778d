package briefing

import (
	"slices"
	"strings"

	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
)

const (
	clearlyRelevant = 0.6
	fairlyRelevant  = 0.45 // enough, if many of the prompt's words stand together
	manyWords       = 4
	nearBytes       = 400 // within which words stand together
)

// code matches a word that only a program or a project would spell so: a path, a call, an error code, a_name, aName or
// a name of three parts. Two parts, as in "JavaScript", are as often a brand.
var code = lazy.Regexp(`\w[_./]\w|\w\(\)|\b[a-z]+[A-Z]|[a-z][A-Z][a-z]+[A-Z]|\b[A-Z]{6,}\b`)

// bearsOn reports whether r is worth an agent's attention at a prompt. Recall is asked, and must answer with its best.
// Nobody asks for a reminder, and a long note has a word or two of nearly any prompt somewhere, so here the words
// must also stand together.
func bearsOn(r query.Result, topic string) bool {
	if r.Relevance < fairlyRelevant {
		return false
	}
	together, asked := mostTogether(r.Title, r.Text, topic)
	if together >= manyWords || r.Relevance < clearlyRelevant {
		return together >= manyWords
	}
	return together >= 3 || together == asked || len(r.Text) < headlineBytes && 2*together >= asked ||
		foundOtherwise(r) || sharesCode(r.Text, topic)
}

func sharesCode(passage, topic string) bool {
	return slices.ContainsFunc(strings.Fields(topic), func(word string) bool {
		word = strings.Trim(word, "`'\"“”,.:;?!")
		return code().MatchString(word) && strings.Contains(passage, word)
	})
}

// foundOtherwise reports whether r owes its place to its meaning or to the graph, more than to its words.
func foundOtherwise(r query.Result) bool {
	shares := map[query.Channel]float64{}
	for _, share := range r.Explain.Shares {
		shares[share.Channel] += share.Score
	}
	return shares[query.Vectors] > shares[query.Keywords] || r.Fact != nil && r.Fact.Statement == ""
}

func distinct(terms []string) []string { return slices.Compact(slices.Sorted(slices.Values(terms))) }

// mostTogether returns how many of a topic's words a title and one short stretch of a text have between them, and how
// many there are. A word counts once, however many terms it has.
func mostTogether(title, passage, topic string) (most, of int) {
	var words [][]string
	for _, word := range distinct(strings.Fields(topic)) {
		if terms := text.Terms(word); len(terms) > 0 {
			words = append(words, terms)
		}
	}
	sentences, titled := text.Sentences(passage), text.Terms(title)
	terms := make([][]string, len(sentences))
	for i, s := range sentences {
		terms[i] = text.Terms(passage[s.Start:s.End])
	}
	for i, first := range sentences {
		near := slices.Concat(titled, terms[i])
		for j := i + 1; j < len(sentences) && sentences[j].End-first.Start <= nearBytes; j++ {
			near = append(near, terms[j]...)
		}
		missing := func(word []string) bool { return !anyAmong(word, near) }
		most = max(most, len(slices.DeleteFunc(slices.Clone(words), missing)))
	}
	return most, len(words)
}
