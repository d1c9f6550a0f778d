package temporal

import (
	"encoding/json"
	"fmt"
	"time"
)

// A Date is a year, a quarter, a month, a week, a day or an exact instant, in the UTC offset that it was given with.
// Dates are comparable. The zero Date is absent.
type Date struct {
	start  Instant
	offset int16 // minutes east of UTC
	unit   dateUnit
}

// A dateUnit is the length of the period that a Date stands for.
type dateUnit uint8

const (
	unitExact dateUnit = iota + 1
	unitDay
	unitWeek // from Monday, as in ISO 8601
	unitMonth
	unitQuarter
	unitYear
)

const lastYear = 9999

// Exactly returns the instant t, to the microsecond. The zero time gives the absent Date.
func Exactly(t time.Time) Date {
	if t.IsZero() {
		return Date{}
	}
	return unitExact.around(t)
}

// around returns the period of length u that holds t, by the calendar of t's offset.
func (u dateUnit) around(t time.Time) Date {
	_, seconds := t.Zone()
	d := Date{start: At(t), offset: int16(seconds / 60), unit: u}
	if u == unitExact {
		return d
	}
	t = d.Time()
	year, month, day := t.Date()
	switch u {
	case unitWeek:
		day -= daysSinceMonday(t.Weekday())
	case unitMonth:
		day = 1
	case unitQuarter:
		month, day = month-(month-1)%3, 1
	case unitYear:
		month, day = time.January, 1
	}
	d.start = At(time.Date(year, month, day, 0, 0, 0, 0, t.Location()))
	return d
}

// add returns t moved by n units. A move by months stops at the last day of a shorter month.
func (u dateUnit) add(t time.Time, n int) time.Time {
	switch u {
	case unitExact:
		return t
	case unitDay:
		return t.AddDate(0, 0, n)
	case unitWeek:
		return t.AddDate(0, 0, 7*n)
	case unitQuarter:
		n *= 3
	case unitYear:
		n *= 12
	}
	moved := t.AddDate(0, n, 0)
	if moved.Day() != t.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

func daysSinceMonday(day time.Weekday) int { return (int(day) + 6) % 7 }

// IsZero reports whether d is absent.
func (d Date) IsZero() bool { return d.unit == 0 }

// Start returns the first instant of d.
func (d Date) Start() Instant { return d.start }

// End returns the first instant after d's period. For an exact instant it is Start.
func (d Date) End() Instant {
	if d.unit <= unitExact {
		return d.start
	}
	return At(d.unit.add(d.Time(), 1))
}

// Last returns the last instant of d.
func (d Date) Last() Instant { return max(d.start, d.End()-1) }

// LastIn is Last for a reader in a zone. East of UTC, a period that was given with no offset ends when it does there,
// since that is when the next day's note begins.
func (d Date) LastIn(zone *time.Location) Instant {
	if _, east := d.Last().Time().In(zone).Zone(); east > 0 && d.offset == 0 && d.unit > unitExact {
		return d.Last().Add(-time.Duration(east) * time.Second)
	}
	return d.Last()
}

// Time returns the first instant of d, in d's offset. For the absent Date it is the zero time.
func (d Date) Time() time.Time {
	if d.IsZero() {
		return time.Time{}
	}
	return d.start.Time().In(offsetZone(int(d.offset)))
}

func offsetZone(minutes int) *time.Location {
	if minutes == 0 {
		return time.UTC
	}
	return time.FixedZone("", minutes*60)
}

// inRange reports whether d is present and its year has at most four digits.
func (d Date) inRange() bool {
	year := d.Time().Year()
	return !d.IsZero() && 1 <= year && year <= lastYear
}

// String returns d as ParseDate reads it: 2025, 2025-Q1, 2025-03, 2025-W10, 2025-03-09 or RFC 3339. A period outside
// UTC ends in its offset, as in 2025-03-09+02:00.
func (d Date) String() string {
	t := d.Time()
	var s string
	switch d.unit {
	case unitExact:
		return t.Format(time.RFC3339Nano)
	case unitDay:
		s = t.Format(time.DateOnly)
	case unitWeek:
		year, week := t.ISOWeek()
		s = fmt.Sprintf("%04d-W%02d", year, week)
	case unitMonth:
		s = t.Format("2006-01")
	case unitQuarter:
		s = fmt.Sprintf("%04d-Q%d", t.Year(), (t.Month()+2)/3)
	case unitYear:
		s = t.Format("2006")
	}
	if d.offset != 0 {
		s += t.Format("-07:00")
	}
	return s
}

// MarshalText returns the String of d. It refuses a date that could not be read back.
func (d Date) MarshalText() ([]byte, error) {
	if !d.IsZero() && !d.inRange() {
		return nil, fmt.Errorf("cannot write the date %s: %w", d, errYearRange)
	}
	return []byte(d.String()), nil
}

// UnmarshalText reads what ParseDate does. Empty text is the absent Date.
func (d *Date) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*d = Date{}
		return nil
	}
	*d, err = ParseDate(string(text))
	return err
}

// UnmarshalJSON reads a string as UnmarshalText does, or a year given as a number.
func (d *Date) UnmarshalJSON(data []byte) error {
	if allDigits(string(data)) {
		return d.UnmarshalText(data)
	}
	var s string
	if json.Unmarshal(data, &s) != nil {
		return dateError(string(data), errDateSpelling)
	}
	return d.UnmarshalText([]byte(s))
}
