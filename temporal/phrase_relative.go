package temporal

import (
	"strings"
	"time"
)

// relativeDate reads a date that counts from the time of saying.
func (p *prose) relativeDate(i int, l lead) match {
	if days, ok := dayNamed(p.word(i)); ok {
		return match{p.period(unitDay, days), p.skip(i+1, "morning", "afternoon", "evening", "night")}
	}
	if p.word(i) == "the" && p.word(i+1) == "other" && p.word(i+2) == "day" {
		return match{p.period(unitDay, -2), i + 3}
	}
	if day, ok := weekdayNamed(p.word(i), false); ok && l.licence > plainDates {
		if step, ok := stepNamed(p.word(i + 1)); ok && p.word(i+2) == "week" {
			return match{p.weekdayOf(step, day), i + 3}
		}
		return match{p.weekday(day, p.tense(l), l.after), i + 1}
	}
	if m := p.stepped(i, l); m.found() {
		return m
	}
	return p.counted(i, l)
}

func dayNamed(word string) (days int, ok bool) {
	switch word {
	case "yesterday":
		return -1, true
	case "today", "tonight":
		return 0, true
	case "tomorrow":
		return 1, true
	}
	return 0, false
}

func stepNamed(word string) (step int, ok bool) {
	switch word {
	case "last", "past":
		return -1, true
	case "this":
		return 0, true
	case "next", "coming":
		return 1, true
	}
	return 0, false
}

func unitNamed(word string) dateUnit {
	switch strings.TrimSuffix(word, "s") {
	case "day":
		return unitDay
	case "week":
		return unitWeek
	case "month":
		return unitMonth
	case "quarter":
		return unitQuarter
	case "year", "yr":
		return unitYear
	}
	return 0
}

// stepped reads "last", "this" or "next" and what it applies to.
func (p *prose) stepped(i int, l lead) match {
	if p.word(i) == "this" && isOneOf(p.word(i+1), "past", "coming") {
		i++
	}
	step, ok := stepNamed(p.word(i))
	// "The last week of the trip" and "my last year" do not count from today.
	if !ok || isOneOf(p.previous(i), "the", "my", "our", "his", "her", "their", "your", "its", "a") {
		return match{}
	}
	word := p.word(i + 1)
	if monthNamed(word) != 0 && p.mayBeAWord(i+1) || step == 0 && unitNamed(word) == unitDay {
		return match{} // "this may fail", "to this day"
	}
	if day, ok := weekdayNamed(word, p.word(i+1) != "" && p.words[i+1].capital); ok {
		return match{p.steppedWeekday(day, step, l), i + 2}
	}
	return match{p.steppedPeriod(word, step), i + 2}
}

func (p *prose) steppedPeriod(word string, step int) Date {
	switch month := monthNamed(word); {
	case unitNamed(word) > unitDay && !strings.HasSuffix(word, "s"):
		return p.period(unitNamed(word), step)
	case word == "night" && step < 0, step == 0 && isOneOf(word, "morning", "afternoon", "evening"):
		return p.period(unitDay, step)
	case word == "weekend":
		return p.weekdayOf(step, time.Saturday)
	case month != 0 && step == 0:
		return unitMonth.around(utcDay(p.said.Year(), month, 1))
	case month != 0:
		return p.recurring(unitMonth, month, 1, tense(step), unitMonth.add(p.said, step))
	}
	return Date{}
}

func (p *prose) steppedWeekday(day time.Weekday, step int, l lead) Date {
	if step == 0 && p.tense(l) != tenseFuture {
		return p.weekdayOf(0, day)
	}
	if step == 0 {
		return p.weekday(day, tenseFuture, p.said)
	}
	return p.weekday(day, tense(step), unitDay.add(p.said, step))
}

// weekday returns the given day on the side of from that the tense points to; from's own day counts. With a zero
// from, it counts from the time of saying.
func (p *prose) weekday(day time.Weekday, when tense, from time.Time) Date {
	if from.IsZero() {
		from = p.said
	}
	days := (int(day-from.Weekday()) + 7) % 7
	if days > 0 && when == tensePast || days > 3 && when == tenseNear {
		days -= 7
	}
	return unitDay.around(unitDay.add(from, days))
}

// weekdayOf returns the given day of the week that lies some weeks from this one.
func (p *prose) weekdayOf(weeks int, day time.Weekday) Date {
	return p.period(unitDay, 7*weeks+daysSinceMonday(day)-daysSinceMonday(p.said.Weekday()))
}

// period returns the period that lies n units from the time of saying.
func (p *prose) period(unit dateUnit, n int) Date {
	if p.said.IsZero() {
		return Date{}
	}
	return unit.near(unit.add(p.said, n))
}

// near is like around, but gives a month or longer in UTC, where it equals the same period given by name.
func (u dateUnit) near(t time.Time) Date {
	if u >= unitMonth {
		t = utcDay(t.Year(), int(t.Month()), t.Day())
	}
	return u.around(t)
}
