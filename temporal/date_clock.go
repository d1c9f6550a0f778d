package temporal

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
)

const minutesPerDay = 24 * 60

// A wallClock is the time of day and the offset that were written with a date. Either may be missing.
type wallClock struct {
	hasTime bool
	elapsed time.Duration // since midnight
	offset  int           // minutes east of UTC
}

// clockForms are the ways to write a time or an offset with a date.
var clockForms = sync.OnceValue(func() []*regexp.Regexp {
	const (
		date     = `^(?P<date>.*?[\da-z)])`
		gap      = `(?:t|_|,? +(?:at +)?)`
		fraction = `(?:[.,](?P<fraction>\d+))?`
		clock    = `(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)` + fraction + `)?`
		half     = `(?P<half>[ap])\.?m\.?`
		offset   = `(?P<offset>[+-]\d\d?(?::?\d\d)?)`
		zone     = ` *(?P<zone>[a-z]{1,4})?` + offset + `?`
	)
	var forms []*regexp.Regexp
	for _, pattern := range []string{
		date + gap + clock + `(?: *` + half + `)?` + zone + `(?: [a-z]{3,4}| \(.*\))??$`,
		date + ` +` + clock + zone + `(?P<year> \d{4})` + `(?: ` + offset + `)?$`, // as date(1) and git print it
		`^` + clock + `(?: *` + half + `)?,? (?:on )?(?P<date>.*)$`,
		date + gap + `(?P<hour>\d\d?) *` + half + zone + `$`,
		`^(?P<date>[\d-]+)t(?P<hour>\d\d)(?P<minute>\d\d)?(?:(?P<second>\d\d)` + fraction + `)?` + zone + `$`,
		`^(?P<date>\d{4}[\dqw-]*)(?:z|(?P<offset>[+-]\d\d:\d\d))$`,
	} {
		forms = append(forms, regexp.MustCompile(pattern))
	}
	return forms
})

// cutClock splits a lower-case date into its calendar part and its clock.
func cutClock(s string) (rest string, clock wallClock, err error) {
	if strings.Trim(s, "0123456789-") == "" {
		return s, wallClock{}, nil
	}
	for _, form := range clockForms() {
		groups := form.FindStringSubmatch(s)
		if groups == nil {
			continue
		}
		parts := map[string]string{}
		for i, name := range form.SubexpNames() {
			parts[name] += groups[i]
		}
		if clock.offset, err = readOffset(parts["zone"], parts["offset"]); err != nil {
			return "", clock, err
		}
		if clock.hasTime = parts["hour"] != ""; clock.hasTime {
			clock.elapsed, err = readTimeOfDay(parts)
		}
		return parts["date"] + parts["year"], clock, err
	}
	return s, wallClock{}, nil
}

func readTimeOfDay(parts map[string]string) (time.Duration, error) {
	hour, minute, second := digitsOf(parts["hour"]), max(digitsOf(parts["minute"]), 0), max(digitsOf(parts["second"]), 0)
	if half := parts["half"]; half != "" {
		if hour < 1 || hour > 12 {
			return 0, errors.New("with am or pm, the hour must be from 1 to 12")
		}
		if hour %= 12; half == "p" {
			hour += 12
		}
	}
	if hour > 23 || minute > 59 || second > 59 {
		return 0, errors.New("the time must be from 00:00:00 to 23:59:59")
	}
	micros := parts["fraction"] + "000000"
	seconds := time.Duration(hour*3600+minute*60+second) * time.Second
	return seconds + time.Duration(digitsOf(micros[:3])*1000+digitsOf(micros[3:6]))*time.Microsecond, nil
}

// readOffset returns minutes east of UTC. Of the names of zones it takes those of RFC 822 and central Europe, less CST,
// which is China's too.
func readOffset(zone, offset string) (int, error) {
	hours, known := map[string]int{
		"": 0, "z": 0, "ut": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2,
		"edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
	}[zone]
	if !known || hours != 0 && offset != "" {
		return 0, fmt.Errorf("the zone %s is unclear: write an offset, such as +02:00", strings.ToUpper(zone))
	}
	if offset == "" {
		return hours * 60, nil
	}
	digits := strings.ReplaceAll(offset[1:], ":", "")
	n := digitsOf(digits)
	if len(digits) <= 2 {
		n *= 100
	}
	if n < 0 || n/100 > 23 || n%100 > 59 {
		return 0, errors.New("the offset must be from -23:59 to +23:59")
	}
	minutes := n/100*60 + n%100
	if offset[0] == '-' {
		return -minutes, nil
	}
	return minutes, nil
}

// on applies c to a period that was read as UTC.
func (c wallClock) on(d Date) (Date, error) {
	if c.hasTime {
		if d.unit != unitDay {
			return Date{}, errDateSpelling
		}
		d.unit = unitExact
	}
	d.start, d.offset = d.start.Add(c.elapsed-time.Duration(c.offset)*time.Minute), int16(c.offset)
	return d, nil
}
