package temporal

import (
	"strings"
	"time"
)

// calendarDate reads a date that is named by its numbers or its month.
func (p *prose) calendarDate(i int, l lead) match {
	if _, ok := weekdayNamed(p.word(i), true); ok {
		if m := p.spelledDay(i+1, l); m.found() {
			return m
		}
	}
	if m := p.spelledDay(i, l); m.next > 0 {
		return m
	}
	if m := p.numericDate(i, l); m.found() {
		return m
	}
	if m := p.month(i, l); m.found() {
		return m
	}
	return p.year(i, l)
}

// numericDate reads 2025-03-09 and the like, with the time that follows it.
func (p *prose) numericDate(i int, l lead) match {
	word := p.word(i)
	if len(word) < len("2006-01") || word[0] < '0' || word[0] > '9' {
		return match{}
	}
	isDay := strings.Count(word, "-") >= 2 || strings.Count(word, "/") == 2
	if !isDay && (l.licence == plainDates || allDigits(word)) || namesAnItem(p.previous(i)) {
		return match{} // with dots it may be a version, and with one dash a range
	}
	d, err := ParseDate(word)
	if err != nil || !isDay && !likelyYear(d.Time().Format("2006")) || d.Time().Year() < 1000 {
		return match{}
	}
	return p.withTime(match{d, i + 1})
}

// withTime extends a day by the "at 14:30" or "14:30 UTC" that follows it.
func (p *prose) withTime(day match) match {
	i := p.skip(day.next, "at")
	if day.date.unit != unitDay || !strings.Contains(p.word(i), ":") {
		return day
	}
	for next := p.skip(p.skip(i+1, "am", "pm"), "utc", "gmt"); next > i; next-- {
		text := day.date.String()
		for j := i; j < next; j++ {
			text += " " + p.word(j)
		}
		if d, err := ParseDate(text); err == nil {
			return match{d, next}
		}
	}
	return day
}

// spelledDay reads "9 March", "the 9th of March" or "March 9", with or without a year. A day that the month lacks
// gives a match with no date.
func (p *prose) spelledDay(i int, l lead) match {
	i = p.skip(i, "the")
	dayAt, monthAt := i, p.skip(i+1, "of")
	if monthNamed(p.word(i)) != 0 {
		dayAt, monthAt = p.skip(i+1, "the"), i
	}
	day, month, next := dayNumber(p.word(dayAt)), monthNamed(p.word(monthAt)), max(dayAt, monthAt)+1
	if day < 1 || day > 31 || month == 0 || namesAnItem(p.previous(i)) {
		return match{}
	}
	if p.isYear(next) {
		d, _ := periodOf(unitDay, p.word(next), month, day) // an impossible day is no date
		return p.withTime(match{d, next + 1})
	}
	if p.mayBeAWord(monthAt) && (l.licence == plainDates || monthAt > dayAt && p.word(next) != "") {
		return match{} // "these 3 may fail"
	}
	return match{p.recurring(unitDay, month, day, p.tense(l), l.after), next}
}

// month reads "March 2025", "March of last year", "Q1 2025", or "March" after a cue.
func (p *prose) month(i int, l lead) match {
	unit, month := unitMonth, monthNamed(p.word(i))
	if word := p.word(i); isOneOf(word, "q1", "q2", "q3", "q4") {
		unit, month = unitQuarter, 3*digitsOf(word[1:])
	}
	if month == 0 {
		return match{}
	}
	at := p.skip(i+1, "of")
	if p.isYear(at) {
		if l.licence == plainDates && dayNumber(p.previous(i)) > 0 {
			return match{} // the tail of an impossible day
		}
		return match{unit.around(utcDay(digitsOf(p.word(at)), month, 1)), at + 1}
	}
	if step, ok := stepNamed(p.word(at)); ok && p.word(at+1) == "year" && !p.said.IsZero() {
		return match{unit.around(utcDay(p.said.Year()+step, month, 1)), at + 2}
	}
	if l.licence == plainDates || p.mayBeAName(i, l) {
		return match{}
	}
	return match{p.recurring(unit, month, 1, p.tense(l), l.after), i + 1}
}

// mayBeAWord reports whether the month at word i could be a verb.
func (p *prose) mayBeAWord(i int) bool {
	return !p.words[i].capital && isOneOf(p.word(i), "may", "march", "mar", "dec")
}

// mayBeAName reports whether the month at word i could be a person: "reviewed by Jan", "a note from April Chen".
func (p *prose) mayBeAName(i int, l lead) bool {
	if !isOneOf(p.word(i), "jan", "april", "may", "june", "august") || i != l.at+1 {
		return false
	}
	if p.word(i+1) != "" && p.words[i+1].capital && p.word(i+2) == "" && len(p.word(i+1)) > 2 {
		return true
	}
	if p.word(l.at) == "from" && isOneOf(p.word(i+1), "to", "until", "till", "through", "on", "onwards", "-") {
		return false
	}
	return isOneOf(p.word(l.at), "by", "from", "on")
}

// year reads a year alone, or a season of one. Seasons differ by hemisphere, so they stand for their year.
func (p *prose) year(i int, l lead) match {
	at := p.skip(i, "the")
	switch {
	case isOneOf(p.word(at), "year", "spring", "summer", "autumn", "fall", "winter") && l.licence > plainDates:
		i = p.skip(at+1, "of")
	case l.licence < anyDate:
		return match{}
	}
	if !likelyYear(p.word(i)) || p.isQuantity(i) {
		return match{}
	}
	if isOneOf(p.word(i+1), "to", "and") && l.cue == From && allDigits(p.word(i+2)) {
		if !likelyYear(p.word(i+2)) || p.isQuantity(i+2) || p.word(i+2) < p.word(i) {
			return match{} // "from 2000 to 5000"
		}
	}
	return match{yearDate(digitsOf(p.word(i))), i + 1}
}

// isYear reports whether word i, which follows a month or a day, is their year.
func (p *prose) isYear(i int) bool {
	return likelyYear(p.word(i)) || digitsOf(p.word(i)) >= 1000 && !p.isQuantity(i)
}

// likelyYear reports whether word is a number that people would take for a year.
func likelyYear(word string) bool {
	n := digitsOf(word)
	return 1500 <= n && n < 2200
}

func yearDate(year int) Date { return unitYear.around(utcDay(year, 1, 1)) }

// namesAnItem reports whether a number after word identifies something.
func namesAnItem(word string) bool {
	return isOneOf(word, "version", "v", "api-version", "port", "room", "ticket", "issue", "pr", "id", "tag", "step")
}

// recurring returns the period around the given day in the year that the tense points to. It counts from after, or
// else from the time of saying.
func (p *prose) recurring(unit dateUnit, month, day int, when tense, after time.Time) Date {
	if after.IsZero() || p.lookBack {
		after = p.said
	}
	if after.IsZero() {
		return Date{}
	}
	today := At(utcDay(after.Year(), int(after.Month()), after.Day()))
	var past, future Date
	const leapGap = 8 // the most years between two of 29 February
	for year := after.Year() - leapGap; year <= after.Year()+leapGap && future.IsZero(); year++ {
		if day > daysInMonth(year, month) {
			continue
		}
		d := unit.around(utcDay(year, month, day))
		if d.Start() <= today {
			past = d
		}
		if d.End() > today {
			future = d
		}
	}
	if when == tensePast || when == tenseNear && today-past.End() < future.Start()-today {
		return past
	}
	return future
}
