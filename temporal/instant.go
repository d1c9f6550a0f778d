package temporal

import (
	"math"
	"time"
)

// An Instant is a point in time, in microseconds since the Unix epoch, UTC.
type Instant int64

// The ends of time. An open interval runs until Forever.
const (
	Dawn    Instant = math.MinInt64
	Forever Instant = math.MaxInt64
)

// At returns the instant of t.
func At(t time.Time) Instant { return Instant(t.UnixMicro()) }

// Time returns i in UTC. It has no meaning for Dawn and Forever.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)).UTC() }

// IsDate reports whether i stands for a date that was given with no time or zone. That is its midnight in UTC, or a few
// seconds later for the entries of one day's note.
func (i Instant) IsDate() bool {
	t := i.Time()
	return t.Hour() == 0 && t.Minute() == 0 && t.Nanosecond() == 0
}

// In returns i as someone in a zone reads it, nil being UTC. A plain date is the same day everywhere.
func (i Instant) In(zone *time.Location) time.Time {
	if zone == nil || i.IsDate() {
		return i.Time()
	}
	return i.Time().In(zone)
}

// Day returns the day of i on this machine, such as "2025-03-09".
func (i Instant) Day() string { return i.In(time.Local).Format(time.DateOnly) }

// DateOf returns t's day, by the calendar of its own zone, as a plain date.
func DateOf(t time.Time) Instant { return At(utcDay(t.Year(), int(t.Month()), t.Day())) }

// Add returns the instant d after i.
func (i Instant) Add(d time.Duration) Instant { return i + Instant(d.Microseconds()) }

// String returns i in RFC 3339, with its microseconds if it has any.
func (i Instant) String() string {
	switch i {
	case Dawn:
		return "dawn"
	case Forever:
		return "forever"
	}
	return i.Time().Format(time.RFC3339Nano)
}

// An Interval is the half-open stretch of time [From, Until).
type Interval struct{ From, Until Instant }

// Contains reports whether t lies in v.
func (v Interval) Contains(t Instant) bool { return v.From <= t && t < v.Until }

// Empty reports whether no instant lies in v.
func (v Interval) Empty() bool { return v.Until <= v.From }

// Open reports whether v has no end.
func (v Interval) Open() bool { return v.Until == Forever }
