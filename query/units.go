package query

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

// A sentence seldom names all that it is about. A term counts for it this much where it stands in its surroundings.
const (
	countAbove   = 0.5 // the title, the headings, the list's label or the table's header
	countBefore  = 0.3 // the unit before it
	countAfter   = 0.2
	countSection = 0.05
)

const (
	focusPower = 0.7 // how far a passage's score follows that of its best unit
	unitFloor  = 0.2 // of the best unit's worth that any other of its passage has
	unitPower  = 1.5
	cueBoost   = 0.3 // it has the kind of word that answers such a question
	countBoost = 0.5
	wholeChars = 360 // a passage this short is one unit
)

// cues pair the words of a kind of question with those of its answers.
var cues = []struct{ asked, told matcher }{
	{
		pattern(`\b(why|reasons?|rationale|caused?|behind|what made)\b`),
		pattern(`\b(because|why|reason|rationale|caus(e|ed|es|ing)|since|so that|due to|avoids?|prevents?|would)\b`),
	},
	{
		pattern(`\b(fix(ed)?|solved?|resolved?|workaround|how did we)\b`),
		pattern(`\b(fix(ed|es)?|solved|solution|resolved|workaround|root cause|instead)\b`),
	},
}

// A unit is a sentence or two of a passage, a bullet or a table's row.
type unit struct {
	text.Unit
	terms termSet // those of the question that it holds itself
	worth float64 // from 0 to 1 for the best of its passage
	shown bool
}

func (c *candidate) textOf(u *unit) string { return c.passage.Text[u.Start:u.End] }

func (c *candidate) bestUnit() *unit {
	return &c.units[slices.IndexFunc(c.units, func(u unit) bool { return u.worth == 1 })]
}

// focus cuts the pooled passages into units and weighs those. A passage gains if the words of the question stand
// together in it, and loses if they are scattered.
func (s *search) focus() {
	var told []matcher
	for _, cue := range cues {
		if cue.asked().MatchString(s.Query) {
			told = append(told, cue.told)
		}
	}
	for _, c := range s.pooledPassages() {
		c.units = unitsOf(c.passage.Text)
		scores := s.scoreUnits(c)
		best := slices.Max(scores)
		if len(scores) > 1 && c.matched > 0 && s.uses(Sentence) {
			c.add(Sentence, (math.Pow(best/c.matched, focusPower)-1)*max(c.share(Keywords)+c.share(Context), 0))
		}
		for i := range scores {
			if best > 0 {
				scores[i] = unitFloor + (1-unitFloor)*math.Pow(scores[i]/best, unitPower)
			} else {
				scores[i] = 1 / (1 + 0.15*float64(i)) // people open with what matters
			}
			u := &c.units[i]
			if len(scores) > 1 && slices.ContainsFunc(told, func(m matcher) bool { return m().MatchString(c.textOf(u)) }) {
				scores[i] *= 1 + cueBoost
			}
			if s.givesCount(c.textOf(u)) {
				scores[i] *= 1 + countBoost
			}
			if u.Heading && len(scores) > 1 {
				scores[i] *= headingShare
			}
			scores[i] *= c.score
		}
		c.rescore(Sentence, scores)
	}
}

const headingShare = 0.6

// rescore gives a passage the score of the best of its units.
func (c *candidate) rescore(channel Channel, scores []float64) {
	best := slices.Max(scores)
	c.add(channel, best-c.score)
	for i, score := range scores {
		if c.units[i].worth = 1; best > 0 {
			c.units[i].worth = score / best
		}
	}
}

func unitsOf(passage string) []unit {
	var units []unit
	if utf8.RuneCountInString(passage) > wholeChars {
		for _, u := range text.Units(passage) {
			units = append(units, unit{Unit: u})
		}
	}
	if len(units) == 0 {
		return []unit{{Unit: text.Unit{Span: text.Span{End: len(passage)}, Under: -1}}}
	}
	return units
}

// scoreUnits returns the BM25 of each unit of c, counting in the terms around it.
func (s *search) scoreUnits(c *candidate) []float64 {
	q, units := s.question, c.units
	counts, lengths, said := make([][maxTerms]uint8, len(units)), make([]int, len(units)), termSet(0)
	for i := range units {
		lengths[i] = q.finder.Find(c.textOf(&units[i]), func(term int) {
			units[i].terms |= 1 << term
			counts[i][term] = min(counts[i][term]+1, 8)
		})
		said |= units[i].terms
	}
	labels := c.terms&^said | q.in(c.passage.Title+"\n"+c.passage.Header) // the index has the headings too
	c.terms |= said | labels
	scores, curve := make([]float64, len(units)), graph.SaturationAt(q.meanLength[graph.KindPassage])
	for i, u := range units {
		above, before, after := labels, termSet(0), termSet(0)
		for j := u.Under; j >= 0; j = units[j].Under {
			above |= units[j].terms
		}
		if i > 0 {
			before = units[i-1].terms
		}
		if i+1 < len(units) {
			after = units[i+1].terms
		}
		for term := range q.terms {
			n := float64(counts[i][term]) + countAbove*above.has(term) + countBefore*before.has(term) +
				countAfter*after.has(term) + countSection*said.has(term)
			scores[i] += q.terms[term].Weight * curve.Ceiling * n / (n + unitHalf + curve.HalfPerTerm*float64(lengths[i]))
		}
	}
	return scores
}

const unitHalf = 0.6

func (set termSet) has(term int) float64 { return float64(set >> term & 1) }

// show marks a unit as shown, with the header if it is a table's row, and returns the characters that this adds to the
// excerpt. It does nothing, and returns 0, if they are more than room.
func (c *candidate) show(u *unit, room int) int {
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
		if !u.shown {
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
