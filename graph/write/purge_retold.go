package write

import (
	"context"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/internal/text"
)

// markRetellings marks what a model wrote about the exchanges that stay, if it took words from those that go: it reads
// a session as a whole, and files the summary with the last exchange. They are then pending again.
func (g *Graph) markRetellings(ctx context.Context, p *purgePlan) error {
	if len(p.rest) == 0 {
		return nil
	}
	going, own := map[string]bool{}, map[derive.EpisodeName][]string{}
	written := map[derive.EpisodeName][]*derive.Entry{}
	err := g.EachEntry(ctx, p.Scopes, func(e *derive.Entry) error {
		switch {
		case e.Episode != nil && p.episodes[e.Name()]:
			for _, term := range termsOfTurns(e) {
				going[term] = true
			}
		case e.Episode != nil && p.rest[e.Name()]:
			own[e.Name()] = append(own[e.Name()], termsOfTurns(e)...)
		case e.Settlement != nil, e.Reading != nil && e.Reading.Model, e.Verdict != nil:
			for _, id := range e.EpisodeIDs() {
				if name := (derive.EpisodeName{Scope: e.Scope, ID: id}); p.rest[name] {
					written[name] = append(written[name], e)
				}
			}
		}
		return nil
	})
	for name, entries := range written {
		borrowed := func(term string) bool { return going[term] && !slices.Contains(own[name], term) }
		if slices.ContainsFunc(entries, func(e *derive.Entry) bool {
			return e.Reading != nil && slices.ContainsFunc(text.Terms(string(e.Body)), borrowed)
		}) {
			p.retold[name] = true
			unnamed := derive.EpisodeName{Scope: name.Scope}
			for _, e := range entries {
				if e.Verdict == nil || slices.ContainsFunc(termsOfVerdict(e.Verdict, name.ID), borrowed) {
					p.marks[unnamed] = append(p.marks[unnamed], derive.RecordMark(e.Stamp))
				}
			}
		}
	}
	return err
}

// termsOfVerdict returns those of the claim that v copies from an episode's reading.
func termsOfVerdict(v *graph.Verdict, episode string) []string {
	p := v.Later
	if p.Episode != episode {
		p = v.Earlier
	}
	return text.Terms(strings.Join([]string{p.Subject, p.Predicate, p.Object, p.Context}, " "))
}

func termsOfTurns(e *derive.Entry) (terms []string) {
	for _, turn := range e.Episode.Turns {
		terms = append(terms, text.Terms(turn.Text)...)
	}
	return terms
}
