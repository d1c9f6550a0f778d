package temporal

import (
	"slices"
	"strings"
	"time"
)

// An amount is a length of time in prose: a count of a calendar unit, or else of a clock's.
type amount struct {
	count int
	unit  dateUnit
	clock time.Duration
}

// amount reads "three weeks", "a few days" or "about 2 hours", and returns the index of the word after it, or 0.
func (p *prose) amount(i int) (amount, int) {
	i = p.skip(i, "about", "around", "roughly", "almost", "nearly", "over")
	if p.word(i) == "a" && isOneOf(p.word(i+1), "few", "couple") {
		i++
	}
	a := amount{count: countNamed(p.word(i))}
	if a.count < 1 {
		return amount{}, 0
	}
	if p.word(i) == "couple" {
		i = p.skip(i+1, "of") - 1
	}
	switch word := p.word(i + 1); {
	case unitNamed(word) != 0:
		a.unit = unitNamed(word)
	case word == "decade" || word == "decades":
		a.count, a.unit = 10*a.count, unitYear
	case len(word) > 1 && (durationNamed(word) == time.Minute || durationNamed(word) == time.Hour):
		a.clock = durationNamed(word)
	default:
		return amount{}, 0
	}
	return a, i + 2
}

var countNames = []string{
	"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
	"thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
}

// countNamed returns the number that word stands for, or -1.
func countNamed(word string) int {
	if tens, ones, ok := strings.Cut(word, "-"); ok && strings.HasSuffix(tens, "ty") {
		if t, o := countNamed(tens), slices.Index(countNames, ones); t > 0 && o > 0 {
			return t + o
		}
	}
	switch word {
	case "a", "an":
		return 1
	case "couple":
		return 2
	case "few", "several":
		return 3
	case "thirty":
		return 30
	case "forty":
		return 40
	case "fifty":
		return 50
	}
	return max(digitsOf(word), slices.Index(countNames, word))
}

// away returns the date that lies a before t (sign -1) or after it (+1), about as precise as a is.
func (p *prose) away(t time.Time, a amount, sign int) Date {
	switch {
	case t.IsZero():
		return Date{}
	case a.unit == 0:
		return Exactly(t.Add(time.Duration(sign*a.count) * a.clock))
	case a.unit == unitWeek || p.toTheDay:
		return unitDay.around(a.unit.add(t, sign*a.count))
	}
	return a.unit.near(a.unit.add(t, sign*a.count))
}

// counted reads "two weeks ago", "a year from now", or "three days" after an "in" that looks ahead.
func (p *prose) counted(i int, l lead) match {
	a, next := p.amount(i)
	switch {
	case next == 0:
	case isOneOf(p.word(next), "ago", "back"):
		return match{p.away(p.said, a, -1), next + 1}
	case p.word(next) == "from" && isOneOf(p.word(next+1), "now", "today"):
		return match{p.away(p.said, a, +1), next + 2}
	case i > l.at && p.previous(i) == "in" && p.tense(l) == tenseFuture: // not "it built in two minutes"
		return match{p.away(p.said, a, +1), next}
	}
	return match{}
}

// shifted reads a date that counts from another: "the week before 9 June", "the Friday after 1 May", "two days
// after Monday", "the week of 9 June".
func (p *prose) shifted(i int, l lead) match {
	a, next := p.amount(i)
	day, isWeekday := time.Sunday, false
	if next == 0 && p.word(i) == "the" {
		a, next = amount{count: 1, unit: unitNamed(p.word(i + 1))}, i+2
		if day, isWeekday = weekdayNamed(p.word(i+1), false); p.word(i+1) == "weekend" {
			day, isWeekday = time.Saturday, true
		}
	}
	sign := slices.Index([]string{"before", "of", "after"}, p.word(next)) - 1
	if a.unit == 0 && !isWeekday || sign < -1 || sign == 0 && (p.word(i) != "the" || isWeekday) {
		return match{}
	}
	l.licence = namedDates
	m := p.simpleDate(next+1, l)
	switch t := m.date.Time(); {
	case !m.found() || m.date.unit > max(a.unit, unitDay):
		return match{}
	case isWeekday:
		m.date = p.weekday(day, tense(sign), unitDay.add(t, sign))
	case p.word(i) == "the":
		m.date = a.unit.near(a.unit.add(t, sign))
	default:
		m.date = p.away(t, a, sign)
	}
	return m
}

// stretch reads a length of time that touches the present: "for three years", "over the past month", "for the next
// two weeks", "for the rest of the week". It returns the index of the word after it, or 0.
func (p *prose) stretch(i int) (Phrase, int) {
	if !isOneOf(p.word(i), "for", "over", "in", "during", "within") {
		return Phrase{}, 0
	}
	var m match
	cue := Since
	switch step, stepped := stepNamed(p.word(i + 2)); {
	case p.word(i+1) == "the" && p.word(i+2) == "rest":
		cue, m = Until, p.partOf(i+1, lead{cue: Until, at: i})
	case p.word(i+1) == "the" && stepped && step != 0:
		a, next := p.amount(i + 3)
		if unit := unitNamed(p.word(i + 3)); unit != 0 {
			a, next = amount{count: 1, unit: unit}, i+4
		}
		if step > 0 {
			cue = Until
		}
		if next > 0 && p.word(next) != "of" {
			exact := *p
			exact.toTheDay = true
			m = match{exact.away(p.said, a, step), next}
		}
	case p.word(i) == "for":
		if a, next := p.amount(i + 1); next > 0 && (p.word(next) == "now" || p.isPerfect(i)) {
			m = match{p.away(p.said, a, -1), p.skip(next, "now")}
		}
	}
	if !m.found() {
		return Phrase{}, 0
	}
	return Phrase{Date: m.date, Cue: cue}, m.next
}

// isPerfect reports whether the clause before word i is in the present perfect. Only then does "for three years"
// reach the present: compare "we keep logs for 30 days" and "I lived there for three years".
func (p *prose) isPerfect(i int) bool {
	for j := i - 2; j >= max(0, i-clauseReach) && p.words[j].text != ""; j-- {
		word, verb := p.words[j].text, p.words[j+1].text
		has := isOneOf(word, "have", "has", "haven't", "hasn't") || strings.HasSuffix(word, "'ve")
		if verb == "been" && word != "had" || has && isParticiple(verb) {
			return true
		}
	}
	return p.previous(i) == "been"
}

func isParticiple(word string) bool {
	return strings.HasSuffix(word, "ed") || isOneOf(word, "had", "known", "run", "held", "kept", "taught", "done", "now")
}
