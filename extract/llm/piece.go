package llm

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

const minPieceBytes = 200

// A piece is the share of an episode that one request reads.
type piece struct {
	heading string       // the project, the date and the title
	before  []graph.Turn // context only
	turns   []graph.Turn
}

func sizeOf(t graph.Turn) int { return len(t.Speaker) + len(t.Text) + len(": \n") }

func (p piece) size() (n int) {
	for _, t := range p.turns {
		n += sizeOf(t)
	}
	return n
}

// cut gives each piece the one before it as context.
func (p piece) cut(limit int) []job[extract.Proposal] {
	var pieces []job[extract.Proposal]
	next := piece{heading: p.heading, before: p.before}
	for _, whole := range p.turns {
		for _, t := range cutTurn(whole, limit) {
			if len(next.turns) > 0 && next.size()+sizeOf(t) > limit {
				pieces, next = append(pieces, next), piece{heading: p.heading, before: next.turns}
			}
			next.turns = append(next.turns, t)
		}
	}
	if len(next.turns) > 0 {
		pieces = append(pieces, next)
	}
	return pieces
}

// cutTurn cuts a turn that is over limit bytes where its passages end.
func cutTurn(t graph.Turn, limit int) []graph.Turn {
	if len(t.Text) <= limit {
		return []graph.Turn{t}
	}
	var parts []graph.Turn
	for _, span := range text.Passages(t.Text, limit*utf8.RuneCountInString(t.Text)/len(t.Text)) {
		parts = append(parts, graph.Turn{ID: t.ID, Speaker: t.Speaker, Text: t.Text[span.Start:span.End]})
	}
	return parts
}

// turnOf tells "I use Vim" in this piece from the same words by another speaker elsewhere.
func (p piece) turnOf(quote string) string {
	if i := slices.IndexFunc(p.turns, func(t graph.Turn) bool { return strings.Contains(t.Text, quote) }); i >= 0 {
		return p.turns[i].ID
	}
	return ""
}
