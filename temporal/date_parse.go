package temporal

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const maxDateBytes = 100

var (
	errDateSpelling = errors.New("write it as 2025, 2025-03, 2025-03-09 or 2025-03-09T14:30:00Z")
	errYearRange    = errors.New("the year must be from 0001 to 9999")
)

// ParseDate reads an absolute date, such as 2025, 2025-03, 2025/03/09, 20250309, "9 March 2025", "Mar 9, 2025",
// 25/12/2024, 2025-W10 or "Q1 2025". A day may have a time after it, as in RFC 3339 and RFC 1123. With no offset, the
// date is in UTC. It refuses what it would have to guess, such as 01/02/2024 or a two-digit year.
func ParseDate(s string) (Date, error) {
	d, err := readDate(strings.TrimSpace(s))
	if err == nil && !d.inRange() {
		err = errYearRange
	}
	if err != nil {
		return Date{}, dateError(s, err)
	}
	return d, nil
}

// ParseRelative reads what ParseDate does, and also "now", "yesterday", "last month", "2 weeks ago" or "36h ago",
// counted from now and in its offset.
func ParseRelative(s string, now time.Time) (Date, error) {
	d, err := ParseDate(s)
	if err == nil || len(s) > maxDateBytes {
		return d, err
	}
	if d := readRelative(strings.ToLower(strings.TrimSpace(s)), now); d.inRange() {
		return d, nil
	}
	if errors.Is(err, errDateSpelling) {
		err = fmt.Errorf(`%w, or as "yesterday" or "2 weeks ago"`, err)
	}
	return Date{}, err
}

func readRelative(s string, now time.Time) Date {
	if s == "now" {
		return Exactly(now)
	}
	if span, ago := strings.CutSuffix(s, " ago"); ago {
		if d, err := ParseDuration(span); err == nil && !strings.Contains(span, " ") {
			return Exactly(now.Add(-d))
		}
	}
	if span, ahead := strings.CutPrefix(s, "in "); ahead {
		s = span + " from now"
	}
	p := newProse(s, now)
	p.toTheDay = true
	if m := p.date(0, lead{licence: anyDate}); m.next == len(p.words) {
		return m.date
	}
	return Date{}
}

func dateError(value string, cause error) error {
	if len(value) > maxDateBytes {
		value = strings.ToValidUTF8(value[:maxDateBytes], "") + "…"
	}
	return fmt.Errorf("cannot read the date %q: %w", value, cause)
}

func readDate(s string) (Date, error) {
	if len(s) > maxDateBytes {
		return Date{}, errDateSpelling
	}
	if d, ok := readCanonical(s); ok {
		return d, nil
	}
	rest, clock, err := cutClock(strings.ToLower(s))
	if err != nil {
		return Date{}, err
	}
	d, err := readPeriod(rest)
	if err != nil {
		return Date{}, err
	}
	return clock.on(d)
}

// readCanonical is the quick way for the two spellings that fill the log.
func readCanonical(s string) (Date, bool) {
	layout, unit := time.RFC3339, unitExact
	if len(s) == len(time.DateOnly) {
		layout, unit = time.DateOnly, unitDay
	}
	t, err := time.ParseInLocation(layout, s, time.UTC)
	d := unit.around(t)
	return d, err == nil && -minutesPerDay < d.offset && d.offset < minutesPerDay
}

// readPeriod reads a lower-case date that has no time and no offset.
func readPeriod(s string) (Date, error) {
	fields := dateFields(s)
	for i, field := range fields {
		if month := monthNamed(field); month != 0 {
			return readSpelled(month, append(fields[:i:i], fields[i+1:]...))
		}
	}
	switch {
	case strings.HasPrefix(s, "-") || strings.HasSuffix(s, "-"):
	case len(fields) == 1 && len(fields[0]) == len("20060102"):
		return periodOf(unitDay, fields[0][:4], digitsOf(fields[0][4:6]), digitsOf(fields[0][6:]))
	case len(fields) == 1:
		return periodOf(unitYear, fields[0], 1, 1)
	case len(fields) == 2 && !strings.Contains(s, "."):
		return readPartOfYear(fields[0], fields[1])
	case len(fields) == 3:
		return readNumericDay(fields[0], fields[1], fields[2])
	}
	return Date{}, errDateSpelling
}

// dateFields splits s at separators and leaves out the words that add nothing.
func dateFields(s string) []string {
	var fields []string
	for field := range strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(" \t\u00a0,./-()", r) }) {
		if _, weekday := weekdayNamed(field, true); !weekday && field != "of" && field != "the" {
			fields = append(fields, field)
		}
	}
	return fields
}

// readSpelled reads the fields that stand around the name of a month.
func readSpelled(month int, fields []string) (Date, error) {
	switch len(fields) {
	case 1:
		return periodOf(unitMonth, fields[0], month, 1)
	case 2:
		day, year := fields[0], fields[1]
		if len(day) > 2 && allDigits(day) {
			day, year = year, day
		}
		return periodOf(unitDay, year, month, dayNumber(day))
	}
	return Date{}, errDateSpelling
}

// readPartOfYear reads a year and a month, quarter or week, in either order.
func readPartOfYear(year, part string) (Date, error) {
	if len(part) == len("2006") {
		year, part = part, year
	}
	n := digitsOf(part[1:])
	switch {
	case part[0] == 'q' && 1 <= n && n <= 4:
		return periodOf(unitQuarter, year, 3*n, 1)
	case part[0] == 'w' && n >= 0:
		first, err := periodOf(unitWeek, year, 1, 4) // 4 January is always in week 1
		if err != nil {
			return Date{}, err
		}
		monday := unitWeek.add(first.Time(), n-1)
		if _, week := monday.ISOWeek(); week != n {
			return Date{}, fmt.Errorf("%s has no week %d", year, n)
		}
		return unitWeek.around(monday), nil
	}
	return periodOf(unitMonth, year, digitsOf(part), 1)
}

func readNumericDay(first, second, third string) (Date, error) {
	a, b := digitsOf(first), digitsOf(second)
	switch {
	case len(first) > 2:
		return periodOf(unitDay, first, b, digitsOf(third))
	case len(third) != len("2006") || !allDigits(third):
		return Date{}, errDateSpelling
	case a > 12 || a == b:
		return periodOf(unitDay, third, b, a)
	case b > 12 || a < 1 || b < 1:
		return periodOf(unitDay, third, a, b)
	}
	return Date{}, fmt.Errorf("it is ambiguous: write %[1]s-%02[2]d-%02[3]d for %[3]d %[4]s, "+
		"or %[1]s-%02[3]d-%02[2]d for %[2]d %[5]s", third, b, a, time.Month(b), time.Month(a))
}

// periodOf returns the period in UTC around a day, if the calendar has that day. A negative number was unreadable.
func periodOf(unit dateUnit, year string, month, day int) (Date, error) {
	y := digitsOf(year)
	switch {
	case y < 0 || month < 0 || day < 0 || len(year) < 3 || len(year) > 4:
		return Date{}, errDateSpelling
	case y == 0:
		return Date{}, errYearRange
	case month < 1 || month > 12:
		return Date{}, fmt.Errorf("there is no month %d: write the year, then the month, then the day", month)
	}
	if days := daysInMonth(y, month); day < 1 || day > days {
		return Date{}, fmt.Errorf("%s %d has the days 1 to %d", time.Month(month), y, days)
	}
	return unit.around(utcDay(y, month, day)), nil
}

func utcDay(year, month, day int) time.Time {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
}

func daysInMonth(year, month int) int { return utcDay(year, month+1, 0).Day() }

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// digitsOf returns the number that up to four digits spell, or -1.
func digitsOf(s string) int {
	if len(s) > 4 || !allDigits(s) {
		return -1
	}
	n, _ := strconv.Atoi(s) // four digits always fit
	return n
}

// dayNumber reads "9" or "9th", or returns -1.
func dayNumber(s string) int {
	if n := len(s) - 2; n > 0 {
		switch s[n:] {
		case "st", "nd", "rd", "th":
			s = s[:n]
		}
	}
	if len(s) > 2 {
		return -1
	}
	return digitsOf(s)
}

var (
	monthNames = [...]string{
		"january", "february", "march", "april", "may", "june",
		"july", "august", "september", "october", "november", "december",
	}
	weekdayNames = [...]string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
)

// monthNamed returns the number of the month that word names, in full or in short, or 0.
func monthNamed(word string) int {
	for i, name := range monthNames {
		if word == name || word == name[:3] {
			return i + 1
		}
	}
	if word == "sept" {
		return int(time.September)
	}
	return 0
}

// weekdayNamed returns the day that word names. Short names are optional, since "sat" and "sun" are words too.
func weekdayNamed(word string, short bool) (time.Weekday, bool) {
	for i, name := range weekdayNames {
		if word == name || short && len(word) >= 3 && strings.HasPrefix(name, word) {
			return time.Weekday(i), true
		}
	}
	return 0, false
}
