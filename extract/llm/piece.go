package llm

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

// Small models miss facts in long text well before the window is full, so pieces are short.
const (
	pieceChars    = 1200
	minPieceChars = 200
	contextChars  = 400
)

// A piece is the share of an episode that one request reads.
type piece struct {
	title  string
	before []graph.Turn // context only
	turns  []graph.Turn
}

func size(t graph.Turn) int {
	return utf8.RuneCountInString(t.Speaker) + utf8.RuneCountInString(t.Text) + len(": \n")
}

func (p piece) chars() (n int) {
	for _, t := range p.turns {
		n += size(t)
	}
	return n
}

// cut divides p into pieces of about limit characters. Each has the one before it as context.
func (p piece) cut(limit int) []piece {
	var pieces []piece
	room, before := 0, p.before
	for _, whole := range p.turns {
		for _, span := range text.Passages(whole.Text, limit) {
			t := whole
			t.Text = whole.Text[span.Start:span.End]
			if size(t) > room {
				pieces, room = append(pieces, piece{title: p.title, before: before}), limit
			}
			last := &pieces[len(pieces)-1]
			last.turns = append(last.turns, t)
			room, before = room-size(t), last.turns
		}
	}
	return pieces
}

// turnOf tells "I use Vim" in this piece from the same words by another speaker elsewhere.
func (p piece) turnOf(quote string) string {
	if i := slices.IndexFunc(p.turns, func(t graph.Turn) bool { return strings.Contains(t.Text, quote) }); i >= 0 {
		return p.turns[i].ID
	}
	return ""
}
