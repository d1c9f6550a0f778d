package query

import (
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
	focusPower   = 0.4  // how far a passage's score follows that of its best unit
	unitFloor    = 0.2  // of the best unit's worth that any other of its passage has
	meaningFloor = 0.5  // more, for a passage that was found by its meaning, which words do not locate
	unitPower    = 1.5  // how fast the rest falls with a unit's score
	openingFade  = 0.15 // how fast worth falls from the first unit on, if none has a word of the question
	cueBoost     = 0.3  // it has the kind of word that answers such a question
	countBoost   = 1.5  // it gives the count that is asked for
	nextBoost    = 1.5  // it says what is left to do, and that is asked for
	listShare    = 0.6  // a list of files names many things, and explains none
	headingShare = 0.6  // a heading or a label only announces something
)

const (
	wholeChars = 360 // a passage this short is one unit
	mostCount  = 8
)

// inventory matches an item of a list of files.
var inventory = pattern(`^\W+[\w./-]+\.[a-z]{1,4}\W* ([—–|]|--?) |^\W+[\w./-]+\.[a-z]{1,4}\W*$`)

// A cue pairs the words of a kind of question with those of its answers.
type cue struct {
	asked, told matcher
	boost       float64
}

var cues = []cue{
	{
		pattern(`\b(why|reasons?|rationale|caused?|behind|what made)\b`),
		pattern(`\b(because|why|reason|rationale|caus(e|ed|es|ing)|so that|due to|avoids?|prevents?)\b`), cueBoost,
	},
	{
		pattern(`\b(fix(ed)?|solved?|resolved?|workaround)\b`),
		pattern(`\b(fix(ed|es)?|solved|solution|resolved|workaround|root cause)\b`), cueBoost,
	},
	{
		asksNext,
		pattern(`^\W*(next|to-?do|open|remaining|pending|blocked)\b|\b(next steps?|still needs?|left to do)\b|\[ ]`),
		nextBoost,
	},
}

// A unit is a sentence or two of a passage, a bullet or a table's row.
type unit struct {
	text.Unit
	terms termSet // those of the question that it holds itself
	worth float64 // from 0 to 1 for the best of its passage
	shown bool    // in the result
}

func (c *candidate) textOf(u *unit) string { return c.passage.Text[u.Start:u.End] }

func (c *candidate) bestUnit() *unit {
	return &c.units[slices.IndexFunc(c.units, func(u unit) bool { return u.worth == 1 })]
}

// focus cuts the pooled passages into units and weighs those. A passage gains if the words of the question stand
// together in it, and loses if they are scattered.
func (s *search) focus() {
	cues := slices.DeleteFunc(slices.Clone(cues), func(cue cue) bool { return !cue.asked().MatchString(s.Query) })
	for _, c := range s.pooledPassages() {
		c.units = unitsOf(c.passage.Text)
		scores := s.scoreUnits(c)
		best := slices.Max(scores)
		if len(scores) > 1 && c.matched > 0 && s.uses(Sentence) {
			c.add(Sentence, (math.Pow(best/c.matched, focusPower)-1)*max(c.share(Keywords)+c.share(Context), 0))
		}
		floor := unitFloor + meaningFloor*min(c.share(Vectors)/max(c.score, 1e-9), 1)
		for i := range scores {
			share := 1 / (1 + openingFade*float64(i))
			if best > 0 {
				share = floor + (1-floor)*math.Pow(scores[i]/best, unitPower)
			}
			scores[i] = c.score * share * s.likelihood(c, &c.units[i], cues)
		}
		c.rescore(Sentence, scores)
	}
}

// likelihood is how much a unit looks like an answer to a question of this kind, whatever its topic.
func (s *search) likelihood(c *candidate, u *unit, cues []cue) float64 {
	said, factor := c.textOf(u), 1.0
	for _, cue := range cues {
		if cue.told().MatchString(said) || u.Under >= 0 && cue.told().MatchString(c.textOf(&c.units[u.Under])) {
			factor *= 1 + cue.boost
		}
	}
	if strings.Contains(said, ".") && inventory().MatchString(said) {
		factor *= listShare
	}
	if s.givesCount(said) {
		factor *= 1 + countBoost
	}
	switch {
	case u.Heading && u.terms == 0 && len(c.units) > 1:
		factor *= headingShare * unitFloor
	case u.Heading:
		factor *= headingShare
	}
	return factor
}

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
			counts[i][term] = min(counts[i][term]+1, mostCount)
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
			scores[i] += q.terms[term].Weight * curve.Ceiling * n / (n + curve.Half + curve.HalfPerTerm*float64(lengths[i]))
		}
	}
	return scores
}

func (set termSet) has(term int) float64 { return float64(set >> term & 1) }
