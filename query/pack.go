package query

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	charsPerToken = 4
	shortResult   = 8    // tokens
	excerptChars  = 400  // of a long passage, if there is no budget: about four lines
	shownWorth    = 0.4  // that a unit needs to be in such an excerpt
	lengthCost    = 0.3  // how far a unit's length counts against it, if there is a budget
	leadPower     = 1.25 // more of a better passage is worth as much as the best of a worse one
	usualBytes    = 100  // of a unit
)

// limitFor returns how many results are enough to fill a budget.
func limitFor(budget int) int { return min(max(budget/shortResult, DefaultLimit), MaxLimit) }

// A piece is a fact, or a unit of a passage.
type piece struct {
	of    *candidate
	unit  *unit // nil for a fact
	text  string
	value float64
}

// piecesOf returns the pieces of some candidates, best first. The higher the cost, the more the short are favoured.
func piecesOf(cs []*candidate, cost float64) (pieces []piece) {
	add := func(c *candidate, u *unit, text string, worth float64) {
		brevity := 1.5 * usualBytes / (float64(len(text)) + usualBytes/2)
		pieces = append(pieces, piece{c, u, text, math.Pow(max(c.score, 0), leadPower) * worth * math.Pow(brevity, cost)})
	}
	for _, c := range cs {
		if c.fact != nil {
			add(c, nil, c.fact.Text(), 1)
		}
		for i := range c.units {
			if u := &c.units[i]; !u.Heading || u.terms != 0 || u.worth == 1 {
				add(c, u, c.textOf(u), u.worth)
			}
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.value, a.value) })
	return pieces
}

// pack spends a budget of tokens on the best facts and units, and returns the candidates that got some of it. The best
// result always gets its best piece, which is cut short rather than left out.
func pack(chosen []*candidate, budget int) []*candidate {
	if len(chosen) == 0 {
		return chosen
	}
	room, packed, told := charsOf(budget), map[*candidate]bool{}, map[string]bool{}
	for i, p := range append(piecesOf(chosen[:1], 0)[:1], piecesOf(chosen, lengthCost)...) {
		fits, chars, wording := room, utf8.RuneCountInString(p.text), WordingOf(p.text)
		if i == 0 {
			fits = math.MaxInt
		}
		if chars > fits || told[wording] && (p.unit != nil || packed[p.of]) {
			continue
		}
		if p.unit != nil {
			chars = p.of.show(p.unit, fits)
		}
		if chars > 0 {
			packed[p.of], told[wording], room = true, true, room-chars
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

// show marks a unit as shown, with the header if it is a table's row, and returns the characters that this adds to the
// excerpt. It does nothing, and returns 0, if they are more than room.
func (c *candidate) show(u *unit, room int) int {
	if u.shown {
		return 0
	}
	before, wanted := utf8.RuneCountInString(c.excerpt()), []*unit{u}
	if u.Row && u.Under >= 0 && !c.units[u.Under].shown {
		wanted = append(wanted, &c.units[u.Under])
	}
	for _, u := range wanted {
		u.shown = true
	}
	added := utf8.RuneCountInString(c.excerpt()) - before
	if added <= room {
		return added
	}
	for _, u := range wanted {
		u.shown = false
	}
	return 0
}

// showBest shows the best units of a passage, as many as fit, and at least one.
func (c *candidate) showBest(room int) {
	order := make([]*unit, len(c.units))
	for i := range c.units {
		order[i] = &c.units[i]
	}
	slices.SortStableFunc(order, func(a, b *unit) int { return cmp.Compare(b.worth, a.worth) })
	room -= c.show(order[0], math.MaxInt)
	for _, u := range order[1:] {
		if u.worth >= shownWorth {
			room -= c.show(u, room)
		}
	}
}

// excerpt returns the units that are shown, with "…" where others are left out.
func (c *candidate) excerpt() string {
	var b strings.Builder
	whole, last := c.passage.Text, -1
	for i, u := range c.units {
		switch {
		case !u.shown:
			continue
		case last >= 0 && last == i-1:
			b.WriteString(whole[c.units[last].End:u.Start])
		case last >= 0 && c.units[last].Block == u.Block:
			b.WriteString(" … ")
		case last >= 0:
			b.WriteString(" …\n")
		case c.passage.Header != "" && u.Block == i && whole[u.Start] == '|':
			b.WriteString(c.passage.Header + "\n")
		case i > 0:
			b.WriteString("… ")
		}
		b.WriteString(whole[u.Start:u.End])
		last = i
	}
	if last >= 0 && last < len(c.units)-1 {
		b.WriteString(" …")
	}
	return b.String()
}
