package derive

import (
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

// A cut is where a passage lies in its episode.
type cut struct {
	turn int // counted from 1; 0 for the episode's text
	text.Span
	above      string // the headings and the table's header that it stands under
	terms      []string
	length     int // how many of the terms are words
	importance float64
}

// passages cuts e's episode up.
func (e *Entry) passages() []cut {
	if e.cuts == nil {
		for turn := range len(e.Episode.Turns) + 1 {
			part := e.Episode.Part(turn).Text
			spans := text.Passages(part, graph.MaxPassageChars)
			for i, above := range text.Headings(part, spans) {
				e.cuts = append(e.cuts, cut{turn: turn, Span: spans[i], above: above})
			}
		}
	}
	return e.cuts
}

// Analyse finds the terms of each passage, which is most of the work of adding an episode and needs no store.
func (e *Entry) Analyse() {
	if cuts := e.passages(); len(cuts) == 0 || cuts[0].terms != nil {
		return
	}
	var dates []string
	if at := e.Episode.At; e.Episode.Dating != graph.DateOfFile { // a file's date is not that of all it says
		dates = []string{text.DayTerm(at), text.MonthTerm(at)}
	}
	for i := range e.cuts {
		c := &e.cuts[i]
		said := e.Episode.Part(c.turn).Text[c.Start:c.End]
		language := text.LanguageOf(said)
		labels := language.IndexTerms(e.Episode.Title + "\n" + c.above)
		slices.Sort(labels)
		c.terms = append(language.IndexTerms(said), slices.Compact(labels)...)
		c.length, c.terms = len(c.terms), append(c.terms, dates...)
		c.importance = importanceOf(e.Episode, *c)
	}
}

// passageRows returns the rows and the documents of e's passages.
func (e *Entry) passageRows(place graph.RevisionRow) ([]graph.PassageRow, []graph.Document) {
	e.Analyse()
	rows, documents := make([]graph.PassageRow, len(e.cuts)), make([]graph.Document, len(e.cuts))
	home := graph.EpisodeKey(e.Scope, e.Episode.ID)
	for i, c := range e.cuts {
		part := e.Episode.Part(c.turn)
		rows[i] = graph.PassageRow{
			Num: place.First + uint32(i), RevisionRow: place, Turn: c.turn, Start: c.Start, End: c.End,
			Speaker: part.Speaker, Length: c.length, Episode: home,
			Question:   asks(part.Text[c.Start:c.End]),
			Importance: c.importance, Traits: traitsOf(e.Episode),
		}
		documents[i] = graph.Document{Num: rows[i].Num, Terms: c.terms}
	}
	return rows, documents
}

// asks searches twice, since ContainsAny would decode every character.
func asks(s string) bool { return strings.Contains(s, "?") || strings.Contains(s, "？") }

// passage returns the number of the passage that holds u's quote, else of its turn's or its episode's first, else 0.
func (u *sourcedClaim) passage(row *graph.EpisodeRow) uint32 {
	at := slices.IndexFunc(row.Revisions, func(r graph.RevisionRow) bool { return r.Seq == u.revision.Seq })
	place := row.Revisions[at]
	if place.Count <= 1 {
		return place.First * place.Count
	}
	found, quoted := 0, -1
	for i, c := range u.revision.passages() {
		part := u.revision.Episode.Part(c.turn)
		if u.Turn != "" && part.ID != u.Turn {
			continue
		}
		if i == 0 || u.revision.cuts[i-1].turn != c.turn {
			quoted = strings.Index(part.Text, u.Quote)
			if u.Turn != "" {
				found = i
			}
		}
		if quoted >= 0 && quoted < c.End {
			return place.First + uint32(i)
		}
	}
	return place.First + uint32(found)
}

func traitsOf(e *graph.Episode) graph.Traits { return graph.Traits{Kind: e.Kind, Pinned: e.Pinned} }

// importanceOf weighs a cut. An agent's "must" and "actually" are habits of speech, and a tool has no tone.
func importanceOf(e *graph.Episode, c cut) float64 {
	part := e.Part(c.turn)
	if part.Speaker == graph.SpeakerAssistant || part.Speaker == graph.SpeakerTool {
		return graph.Importance("", e.Kind)
	}
	return graph.Importance(part.Text[c.Start:c.End], e.Kind)
}
