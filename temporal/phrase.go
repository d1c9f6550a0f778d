package temporal

import (
	"strings"
	"time"
)

// A Cue says how a sentence stands to the date of a Phrase.
type Cue uint8

// The cues, each with words that give it.
const (
	On     Cue = iota // on, in, during, or no word
	Since             // since, "for three years"
	From              // from, starting, as of, between
	Until             // until, through, "for the next two weeks"
	Before            // before, prior to, by
	After             // after
)

// A Phrase is a date in prose.
type Phrase struct {
	Start, End int // byte offsets in the text, with the cue's words
	Date       Date
	Cue        Cue
	Through    Date // the second date of a range, whose Cue is From
}

// FindPhrases returns the dates in English text, in order and without overlaps.
//
// Relative words count from said, and a relative day or week keeps said's offset. Months, years and days named by
// number are in UTC, as in ParseDate. A date with no year is the latest one, unless its sentence looks ahead. A number
// alone is a year only after a word of time, so ports, versions and "Windows Server 2019" are passed over. With a zero
// said, only absolute dates are found.
func FindPhrases(text string, said time.Time) []Phrase {
	p := newProse(text, said)
	var phrases []Phrase
	for i := 0; i < len(p.words); {
		phrase, next := p.phrase(i)
		if next == 0 {
			i++
			continue
		}
		phrase.Start, phrase.End = p.words[i].start, p.words[next-1].end
		phrases = append(phrases, phrase)
		i = next
	}
	return phrases
}

// A licence says how much a cue vouches for the words after it.
type licence uint8

const (
	plainDates licence = iota // only words that can be nothing but a date
	namedDates                // also a month or a weekday alone
	anyDate                   // also a number alone, as a year
)

// A lead is what stands before a date.
type lead struct {
	cue     Cue
	licence licence
	at      int       // index of the phrase's first word
	after   time.Time // the start of the range that the date closes, if any
}

// A match is a date and the index of the word after it. The zero match is none.
type match struct {
	date Date
	next int
}

func (m match) found() bool { return m.date.inRange() }

// phrase reads the phrase that starts at word i, and returns the index of the word after it, or 0.
func (p *prose) phrase(i int) (Phrase, int) {
	p.first = i
	if phrase, next := p.stretch(i); next > 0 {
		return phrase, next
	}
	l, at := p.lead(i)
	if phrase, next := p.dateRange(at, l); next > 0 {
		return phrase, next
	}
	if m := p.date(at, l); m.found() {
		return Phrase{Date: m.date, Cue: l.cue}, m.next
	}
	return Phrase{}, 0
}

// lead reads the cue at word i, if there is one, and returns the index of the word after it.
func (p *prose) lead(i int) (lead, int) {
	if cue, ok := pairCue(p.word(i), p.word(i+1)); ok {
		return lead{cue: cue, licence: anyDate, at: i}, i + 2
	}
	l := lead{licence: anyDate, at: i}
	switch p.word(i) {
	case "in", "during", "throughout", "circa":
	case "on", "around":
		l.licence = namedDates
	case "at":
		l.licence = plainDates
	case "since":
		l.cue = Since
	case "from", "between", "starting", "beginning", "effective":
		l.cue = From
	case "until", "till", "til", "through", "thru":
		l.cue = Until
	case "before":
		l.cue = Before
	case "by":
		l.cue, l.licence = Before, namedDates
	case "after":
		l.cue = After
	default:
		return lead{at: i}, i
	}
	if p.isHabit(i) || p.previous(i) == "named" {
		l.licence = plainDates
	} else if l.licence == anyDate && p.countsSomething(i) {
		l.licence = namedDates
	}
	return l, i + 1
}

func pairCue(first, second string) (Cue, bool) {
	switch first {
	case "back":
		return On, second == "in"
	case "ever":
		return Since, second == "since"
	case "as":
		return From, second == "of" || second == "from"
	case "starting", "beginning", "effective":
		return From, second == "in" || second == "on" || second == "from"
	case "up":
		return Until, second == "until" || second == "till"
	case "prior":
		return Before, second == "to"
	}
	return On, false
}

// dateRange reads "2015 to 2019", "March and May", "2015-2019" or "3 to 7 June" at word i.
func (p *prose) dateRange(i int, l lead) (Phrase, int) {
	from, through := p.yearSpan(i, l)
	if !through.found() && l.cue == From {
		from, through = p.rangeEnds(i, l)
	}
	if !from.inRange() || !through.found() || through.date.Last() < from.Start() {
		return Phrase{}, 0
	}
	return Phrase{Date: from, Cue: From, Through: through.date}, through.next
}

// yearSpan reads two years joined by a dash.
func (p *prose) yearSpan(i int, l lead) (Date, match) {
	first, second, ok := strings.Cut(p.word(i), "-")
	if !ok || l.licence < anyDate || !likelyYear(first) || !likelyYear(second) || p.isQuantity(i) {
		return Date{}, match{}
	}
	return yearDate(digitsOf(first)), match{yearDate(digitsOf(second)), i + 1}
}

func (p *prose) rangeEnds(i int, l lead) (Date, match) {
	from := p.date(i, l)
	if !from.found() {
		from.next = i + 1 // perhaps a day that shares the month of the second date
	}
	if !p.joinsRange(from.next, l) {
		return Date{}, match{}
	}
	closing := lead{cue: Until, licence: l.licence, at: l.at, after: from.date.Time()}
	if !from.found() {
		closing.cue = From
	}
	through := p.date(from.next+1, closing)
	if !through.found() {
		return Date{}, match{}
	}
	end := through.date.Time()
	if day := dayNumber(p.word(i)); !from.found() && through.date.unit == unitDay && day > 0 {
		return unitDay.around(end.AddDate(0, 0, day-end.Day())), through
	}
	if likelyYear(p.word(through.next - 1)) { // "from March to May 2019": the first date takes the second's year
		earlier := *p
		earlier.said, earlier.lookBack = end, true
		if again := earlier.date(i, l); p.namesMonth(i, from.next) && again.found() {
			from = again
		}
	}
	return from.date, through
}

func (p *prose) joinsRange(i int, l lead) bool {
	if p.word(l.at) == "between" {
		return p.word(i) == "and"
	}
	return isOneOf(p.word(i), "to", "until", "till", "through", "-")
}

func (p *prose) namesMonth(from, to int) bool {
	for i := from; i < to; i++ {
		if monthNamed(p.word(i)) != 0 {
			return true
		}
	}
	return false
}

// date reads the date at word i, without its cue.
func (p *prose) date(i int, l lead) match {
	if p.word(i) == "" {
		return match{}
	}
	if m := p.partOf(i, l); m.found() {
		return m
	}
	if m := p.shifted(i, l); m.found() {
		return m
	}
	return p.simpleDate(i, l)
}

func (p *prose) simpleDate(i int, l lead) match {
	if m := p.calendarDate(i, l); m.found() || p.said.IsZero() {
		return m
	}
	return p.relativeDate(i, l)
}

// partOf reads "the end of June" or "early 2020". It gives the whole period, except where that would put a start too
// early or an end too late.
func (p *prose) partOf(i int, l lead) match {
	i = p.skip(i, "the")
	part := p.word(i)
	switch {
	case isOneOf(part, "early", "mid", "late", "earlier", "later"):
		i = p.skip(i+1, "in")
	case isOneOf(part, "start", "beginning", "middle", "end", "rest") && p.word(i+1) == "of":
		i += 2
	case isOneOf(part, "first", "second", "third", "fourth", "last") && p.word(i+2) == "of" &&
		isOneOf(p.word(i+1), "week", "weekend", "half"):
		i += 3
	default:
		return match{}
	}
	if l.licence = max(l.licence, namedDates); p.previous(i) == "of" {
		l.licence = anyDate
	}
	m := p.simpleDate(i, l)
	if i = p.skip(i, "the"); !m.found() && unitNamed(p.word(i)) != 0 && p.word(i+1) != "of" {
		m = match{p.period(unitNamed(p.word(i)), 0), i + 1}
	}
	if !m.found() || m.date.unit <= unitDay {
		return m
	}
	switch {
	case part == "end" && l.cue != Until:
		m.date = m.date.unit.finer().around(m.date.Last().Time().In(m.date.Time().Location()))
	case (part == "start" || part == "beginning") && l.cue == Until:
		m.date = m.date.unit.finer().around(m.date.Time())
	}
	return m
}

// finer returns the unit in which to give the start or the end of a period.
func (u dateUnit) finer() dateUnit {
	if u > unitMonth {
		return unitMonth
	}
	return unitDay
}
