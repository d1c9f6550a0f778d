package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
)

const mostMatches = 200

// A Match is something that has all the words that a person wants forgotten, and the least that can be retracted to
// forget it: a fact, or else a whole episode.
type Match struct {
	ID    string      `json:"id"`
	Scope graph.Scope `json:"scope"`
	Text  string      `json:"text"`
	// Rest is how many other passages a retraction takes with it.
	Rest int `json:"rest,omitempty"`
}

// Matches returns what [ops.Retract] must be called on to forget some words, the best match first.
func (m *Memory) Matches(ctx context.Context, view ops.View, words string) ([]Match, error) {
	wanted := text.Terms(words)
	if len(wanted) == 0 {
		return nil, graph.Invalidf("%.80q has only small words: name what to forget", words)
	}
	hasAll := func(s string) bool {
		terms := text.Terms(s)
		return !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(terms, term) })
	}
	results, err := ops.Recall.Call(ctx, m, view, ops.RecallIn{Query: words, Limit: mostMatches})
	if err != nil {
		return nil, err
	}
	var quotes []string // of the facts that match, which speak for those sentences
	results = slices.DeleteFunc(results, func(r query.Result) bool {
		said := r.Text
		if r.Fact != nil && len(r.Sources) > 0 {
			said += " " + r.Sources[0].Quote
		}
		return !hasAll(said)
	})
	for _, r := range results {
		for _, source := range r.Sources {
			quotes = append(quotes, source.Quote)
		}
	}
	matches := []Match{}
	for _, r := range results {
		if r.Fact == nil && !hasAll(without(r.Text, slices.Concat(quotes, r.Retracted))) {
			continue
		}
		match, err := m.matchFor(ctx, r)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(matches, func(other Match) bool { return other.ID == match.ID && other.Scope == match.Scope }) {
			matches = append(matches, match)
		}
	}
	return matches, nil
}

// matchFor takes a fact's episode in its place if that says nothing else, or its words would still be found.
func (m *Memory) matchFor(ctx context.Context, r query.Result) (Match, error) {
	match := Match{ID: r.ID, Scope: r.Scope, Text: r.Text}
	if len(r.Sources) != 1 {
		return match, nil
	}
	source := r.Sources[0]
	x, err := ops.Show.Call(ctx, m, ops.View{Scopes: []graph.Scope{r.Scope}}, ops.ShowIn{ID: source.Episode, Context: new(0), Peek: true})
	switch {
	case r.Fact == nil:
		match.ID, match.Text, match.Rest = source.Episode, cmp.Or(r.Excerpt, r.Text), len(x.Passages)-1
	case len(x.Passages) == 1 && len(x.Given) == 0 && len(text.Terms(without(x.Passages[0].Text, []string{source.Quote}))) == 0:
		match.ID, match.Text = source.Episode, x.Passages[0].Text
	}
	return match, err
}

func without(s string, quotes []string) string {
	for _, quote := range quotes {
		if quote != "" {
			s = strings.ReplaceAll(s, quote, " ")
		}
	}
	return s
}
