package briefing

import (
	"context"
	"slices"

	"github.com/yore/yore/extract/marked"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
)

const ordersPerPrompt = 3

var (
	// actionTerms name what an agent does in any project. A prompt such as "commit this" has no topic to search for,
	// and is just when an order about commits matters.
	actionTerms = lazyTerms(`commit push merge rebase branch pr deploy release publish test lint format build
		install migrate migration review refactor changelog`)
	// commitTerms are spoken of in orders that never say "commit".
	commitTerms = lazyTerms(`authored coauthor trailer signoff amend`)
)

func actionsIn(s string) []string {
	terms := text.Terms(s)
	if anyAmong(terms, commitTerms()) {
		terms = append(terms, "commit")
	}
	return slices.DeleteFunc(terms, func(term string) bool { return !slices.Contains(actionTerms(), term) })
}

func anyAmong(terms, list []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return slices.Contains(list, term) })
}

// applying returns the standing orders that are about something that a prompt asks to have done, the latest first.
func applying(ctx context.Context, g *read.Graph, view graph.View, prompt string) (orders []query.Result, err error) {
	asked := actionsIn(text.Ends(prompt))
	if len(asked) == 0 {
		return nil, nil
	}
	view.All = false
	err = g.Read(ctx, view, func(s *read.Snapshot) error {
		b := newBriefer(s, ordersPerPrompt)
		notes, err := noted(s, notesOpened, graph.NoteKind(graph.Feedback))
		for _, n := range notes {
			if err == nil && !n.waits() && anyAmong(actionsIn(n.Title+" "+headline(n.Text)), asked) {
				err = b.fileNote(&b.Preferences, n)
			}
		}
		if err != nil {
			return err
		}
		facts, err := s.NotedFacts(graph.NoteKind(graph.Feedback), notesOpened)
		if err != nil {
			return err
		}
		var bearing []*graph.Fact
		for i := range facts {
			if f := &facts[i]; f.Kind == graph.Feedback && anyAmong(actionsIn(f.Text()), asked) {
				bearing = append(bearing, f)
			}
		}
		err = b.fileInOrder(bearing)
		orders = b.Preferences
		return err
	})
	return orders, err
}

// isPassing reports whether r held an agent back for the moment, in a stint of work that is over.
func isPassing(r query.Result, view graph.View) bool {
	holdsBack := func(s text.Span) bool { return marked.HoldsBack(r.Text[s.Start:s.End]) }
	return r.Speaker != "" && len(r.Text) <= statementBytes && view.AsOf.Time().Sub(r.At) > sameStint/2 &&
		slices.ContainsFunc(text.Sentences(r.Text), holdsBack)
}
