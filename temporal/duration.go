package temporal

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads a length of time such as 90s, 12h, 7d, 2w, 1d12h or "3 days". A day is 24 hours and a year 365
// days. A length is never negative.
func ParseDuration(s string) (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(s))
	if rest == "0" {
		return 0, nil
	}
	var total time.Duration
	for first := true; first || rest != ""; first = false {
		var number, name string
		number, rest = cutRun(rest, "0123456789.")
		name, rest = cutRun(rest, "abcdefghijklmnopqrstuvwxyzµ")
		n, err := strconv.ParseFloat(number, 64)
		unit := durationNamed(name)
		if err != nil || unit == 0 {
			return 0, fmt.Errorf("cannot read the duration %.100q: write a number and a unit, as in 90s, 12h, 7d or 2w", s)
		}
		part := math.Round(n * float64(unit))
		if part >= float64(math.MaxInt64-total) {
			return 0, fmt.Errorf("cannot read the duration %.100q: the limit is 292 years", s)
		}
		total += time.Duration(part)
	}
	return total, nil
}

// cutRun splits off the characters of set that s begins with, and drops the spaces after them.
func cutRun(s, set string) (run, rest string) {
	rest = strings.TrimLeft(s, set)
	return s[:len(s)-len(rest)], strings.TrimLeft(rest, " ")
}

func durationNamed(name string) time.Duration {
	const day = 24 * time.Hour
	switch name {
	case "ns":
		return time.Nanosecond
	case "us", "µs":
		return time.Microsecond
	case "ms":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return day
	case "w", "week", "weeks":
		return 7 * day
	case "y", "year", "years":
		return 365 * day
	}
	return 0
}
