package graph

import (
	"slices"
	"strconv"
	"strings"

	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// MaxPassageChars is the most that a passage holds.
const MaxPassageChars = 2000

// A Passage is a turn, or a section of a note, as one view sees it.
type Passage struct {
	Ref          Ref
	First, Count uint32 // the numbers of its episode's passages
	At           temporal.Instant
	Speaker      string
	Length       int  // in terms
	Question     bool // it asks something
	Importance   float64
	Traits

	// The rest is filled in by [Slice.Quote].
	ID, Episode, Turn, Title, Text string

	row PassageRow
}

// A cut is where a passage lies in its episode.
type cut struct {
	turn int // counted from 1; 0 for the episode's text
	text.Span
	terms      []string
	importance float64
}

// part returns the episode's text, for 0, or one of its turns.
func (e *Episode) part(turn int) Turn {
	if turn == 0 || turn > len(e.Turns) {
		return Turn{Text: e.Text}
	}
	return e.Turns[turn-1]
}

// passages cuts e's episode up.
func (e *entry) passages() []cut {
	if e.cuts == nil {
		for turn := range len(e.episode.Turns) + 1 {
			for _, span := range text.Passages(e.episode.part(turn).Text, MaxPassageChars) {
				e.cuts = append(e.cuts, cut{turn: turn, Span: span})
			}
		}
	}
	return e.cuts
}

// analyse finds the terms of each passage, which is most of the work of adding an episode and needs no store.
func (e *entry) analyse() {
	title := text.Terms(e.episode.Title)
	for i := range e.passages() {
		if c := &e.cuts[i]; c.terms == nil {
			c.terms = append(text.Terms(e.episode.part(c.turn).Text[c.Start:c.End]), title...)
			c.importance = e.episode.importanceOf(*c)
		}
	}
}

// passageRows returns the rows and the documents of e's passages.
func (e *entry) passageRows(place RevisionRow) ([]PassageRow, []Document) {
	e.analyse()
	rows, documents := make([]PassageRow, len(e.cuts)), make([]Document, len(e.cuts))
	home := episodeKey(e.Scope, e.episode.ID)
	for i, c := range e.cuts {
		part := e.episode.part(c.turn)
		rows[i] = PassageRow{
			Num: place.First + uint32(i), RevisionRow: place, Turn: c.turn, Start: c.Start, End: c.End,
			Speaker: part.Speaker, Length: len(c.terms), Episode: home,
			Question:   asks(part.Text[c.Start:c.End]),
			Importance: c.importance, Traits: e.episode.traits(),
		}
		documents[i] = Document{rows[i].Num, c.terms}
	}
	return rows, documents
}

// asks searches twice, since ContainsAny would decode every character.
func asks(s string) bool { return strings.Contains(s, "?") || strings.Contains(s, "？") }

// passage returns the number of the passage that holds u's quote, else of its turn's or its episode's first, else 0.
func (u *utterance) passage(row *EpisodeRow) uint32 {
	at := slices.IndexFunc(row.Revisions, func(r RevisionRow) bool { return r.Seq == u.revision.Seq })
	place := row.Revisions[at]
	if place.Count <= 1 {
		return place.First * place.Count
	}
	found, quoted := 0, -1
	for i, c := range u.revision.passages() {
		part := u.revision.episode.part(c.turn)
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

// passageID names a passage by its episode and its place there, counted from 1.
func passageID(episode string, place uint32) string { return episode + "#" + strconv.Itoa(int(place)) }

func parsePassageID(id string) (episode string, place uint32, ok bool) {
	at := strings.LastIndexByte(id, '#')
	n, err := strconv.ParseUint(id[at+1:], 10, 32)
	return id[:max(at, 0)], uint32(n), at > 0 && err == nil
}
