package graph

import (
	"strconv"
	"strings"

	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// PassageID returns the id of the first passage of one of e's turns, counted from 0.
func (e *Episode) PassageID(turn int) string {
	place := 1
	for before := range turn + 1 {
		place += len(text.Passages(e.Part(before).Text, MaxPassageChars))
	}
	return PassageID(e.ID, uint32(place))
}

// Standalone returns the text of a quoted passage with what a model needs to understand it alone.
func (p *Passage) Standalone() string {
	var text strings.Builder
	if p.Title != "" && !strings.Contains(p.Text[:min(len(p.Text), len(p.Title)+8)], p.Title) {
		text.WriteString(p.Title + ". ")
	}
	if p.Speaker != "" {
		text.WriteString(p.Speaker + ": ")
	}
	return text.String() + p.Text
}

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

	// The rest is filled in by [read.Snapshot.Quote].
	ID, Episode, Turn, Title, Text string
	Header                         string // of the table that it carries on
	Dating                         Dating

	Row PassageRow
}

// Part returns the episode's text, for 0, or one of its turns.
func (e *Episode) Part(turn int) Turn {
	if turn == 0 || turn > len(e.Turns) {
		return Turn{Text: e.Text}
	}
	return e.Turns[turn-1]
}

// PassageID names a passage by its episode and its place there, counted from 1.
func PassageID(episode string, place uint32) string { return episode + "#" + strconv.Itoa(int(place)) }

// ParsePassageID splits a passage's id into its episode and its place there.
func ParsePassageID(id string) (episode string, place uint32, ok bool) {
	at := strings.LastIndexByte(id, '#')
	n, err := strconv.ParseUint(id[at+1:], 10, 32)
	return id[:max(at, 0)], uint32(n), at > 0 && err == nil
}
