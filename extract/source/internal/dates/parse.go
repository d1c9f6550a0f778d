// Package dates reads dates and times as people and programs write them in files.
package dates

import (
	"strings"
	"time"

	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/temporal"
)

// Parse reads a date, or Unix time in seconds or milliseconds. A date that names no zone is in the given one. A blank
// is the zero time.
func Parse(s string, zone *time.Location) (time.Time, error) {
	if s = strings.TrimSpace(s); s == "" {
		return time.Time{}, nil
	}
	if t, ok := parseUnix(s); ok {
		return t, nil
	}
	date, err := temporal.ParseDate(s)
	if err != nil {
		return time.Time{}, err
	}
	t := date.Time()
	if _, offset := t.Zone(); offset != 0 || zone == time.UTC || namesUTC().MatchString(s) {
		return t, nil
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone), nil
}

var namesUTC = lazy.Regexp(`(?i)\d ?z$|utc?\b|gmt|[+-]00(?::?00)?\b`)

// parseUnix goes by the number of digits, which keeps 2025 and 20250310 dates.
func parseUnix(s string) (time.Time, bool) {
	whole, _, _ := strings.Cut(s, ".")
	var unit string
	switch len(whole) {
	case 9, 10:
		unit = "s"
	case 13:
		unit = "ms"
	}
	if unit == "" || strings.Trim(s, "0123456789.") != "" {
		return time.Time{}, false
	}
	elapsed, err := time.ParseDuration(s + unit)
	return time.Unix(0, 0).Add(elapsed).UTC(), err == nil
}
