package text

import (
	"strings"
	"time"
)

// DayTerm returns the term under which all that was said on t's day, in UTC, is indexed. No word gives it.
func DayTerm(t time.Time) string { return "@" + t.UTC().Format(time.DateOnly) }

// MonthTerm is [DayTerm] for a month.
func MonthTerm(t time.Time) string { return "@" + t.UTC().Format("2006-01") }

// WithoutDate returns a title without a date, and without the dash or the brackets that set it apart.
func WithoutDate(title, date string) string {
	const apart = " -—–:,|"
	before, after, found := strings.Cut(title, date)
	if !found {
		return title
	}
	if strings.HasSuffix(before, "(") && strings.HasPrefix(after, ")") ||
		strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]") {
		before, after = before[:len(before)-1], after[1:]
	}
	if before = strings.TrimRight(before, apart); before == "" || strings.HasSuffix(before, "(") {
		after = strings.TrimLeft(after, apart)
	}
	return before + after
}
