package text

import "time"

// DayTerm returns the term under which all that was said on t's day, in UTC, is indexed. No word gives it.
func DayTerm(t time.Time) string { return "@" + t.UTC().Format(time.DateOnly) }

// MonthTerm is [DayTerm] for a month.
func MonthTerm(t time.Time) string { return "@" + t.UTC().Format("2006-01") }
