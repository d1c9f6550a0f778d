package query

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"
)

const (
	charsPerToken = 4
	shortResult   = 8   // tokens
	excerptChars  = 400 // of a long passage, if there is no budget: about four lines
	lengthCost    = 0.3 // how far a unit's length counts against it
)

// limitFor returns how many results are enough to fill a budget.
func limitFor(budget int) int { return min(max(budget/shortResult, DefaultLimit), MaxLimit) }

// A piece is a fact, or a unit of a passage.
type piece struct {
	of    *candidate
	unit  *unit
	value float64
}

// pack spends a budget of tokens on the best facts and units, and returns the candidates that got some of it.
func pack(chosen []*candidate, budget int) []*candidate {
	var pieces []piece
	for _, c := range chosen {
		if c.fact != nil {
			pieces = append(pieces, piece{c, nil, c.score})
		}
		for i := range c.units {
			u := &c.units[i]
			pieces = append(pieces, piece{c, u, c.score * u.worth * math.Pow(150/float64(u.End-u.Start+50), lengthCost)})
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.value, a.value) })
	room, packed, told := charsOf(budget), map[*candidate]bool{}, map[string]bool{}
	for i, p := range pieces {
		fits, chars := room, 0
		if i == 0 {
			fits = math.MaxInt // the best is cut short rather than left out
		}
		if p.unit == nil {
			chars = utf8.RuneCountInString(p.of.fact.Text())
		} else if said := p.of.textOf(p.unit); !p.unit.shown && len(said)/utf8.UTFMax <= fits && !told[said] {
			chars = p.of.show(p.unit, fits)
			told[said] = chars > 0
		}
		if chars > 0 && chars <= fits {
			packed[p.of], room = true, room-chars
		}
	}
	return slices.DeleteFunc(chosen, func(c *candidate) bool { return !packed[c] })
}

func charsOf(tokens int) int { return min(tokens, 1<<28) * charsPerToken }

// shorten cuts s to at most n characters.
func shorten(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s)[:n-1]) + "…"
}
