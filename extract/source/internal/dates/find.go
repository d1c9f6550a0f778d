package dates

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/yore/yore/internal/lazy"
)

// A Day is a day as a heading or a file's name writes it, which may leave things open.
type Day struct {
	Text             string // as written; empty if there is none
	Year, Month, Day int    // Year is 0 if it is left out
	Order            Order  // of a date that ends in its year
	Leads, Alone     bool   // only a weekday and punctuation stand before it, and after it
}

// An Order says which of day and month comes first in a date such as 04/03/2025.
type Order int

// The orders. While it is Unsettled, a Day holds the first number as its Day.
const (
	DayFirst Order = iota + 1
	MonthFirst
	Unsettled
)

// The ways to write a day. A year or a month is not enough: "Roadmap 2026" was not written in 2026.
var spellings = func() []func() *regexp.Regexp {
	const (
		year  = `(?P<y>(?:19|20)\d\d)`
		month = `(?P<name>\pL{3,10})\.?`
		day   = `(?P<d>\d\d?)(?:st|nd|rd|th|er|º|\.)?`
	)
	return []func() *regexp.Regexp{
		lazy.Regexp(year + `[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)`),
		lazy.Regexp(year + `(?P<m>[01]\d)(?P<d>[0-3]\d)`),
		lazy.Regexp(`(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]` + year),
		lazy.Regexp(`(?:` + year + ` ?[年년] ?)?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?) ?[日일号]`),
		lazy.Regexp(`(?i)` + day + `[ -](?:of |de )?` + month + `,?[ -](?:de )?` + year),
		lazy.Regexp(`(?i)` + month + `[ -]` + day + `,?[ -]` + year),
		lazy.Regexp(`(?i)` + day + ` (?:of |de )?` + month),
		lazy.Regexp(`(?i)` + month + ` ` + day),
	}
}()

// aboutAnotherDay matches the words before a date that a note speaks of, rather than was written on.
var aboutAnotherDay = lazy.Regexp(`(?i)\b(?:until|till|by|before|after|since|due|deadline)[ :-]+$`)

// Find returns the day that a heading or a name is dated with, or the zero Day. One without a year counts only at the
// start and set apart, since "May 4 people join?" is no date.
func Find(s string) Day {
	if !strings.ContainsAny(s, "0123456789") {
		return Day{}
	}
	for _, spelling := range spellings {
		re := spelling()
		for _, span := range re.FindAllStringSubmatchIndex(s, -1) {
			before, after := s[:span[0]], s[span[1]:]
			d, ok := readDay(func(group string) string {
				return string(re.ExpandString(nil, "$"+group, s, span))
			})
			d.Text, d.Leads = s[span[0]:span[1]], isFiller(before)
			d.Alone = d.Leads && isFiller(after)
			inNumber := strings.TrimRight(before, "0123456789v") != before || strings.TrimLeft(after, "0123456789") != after
			if ok && !inNumber && !aboutAnotherDay().MatchString(before) && (d.Year != 0 || d.Leads && setApart(after)) {
				return d
			}
		}
	}
	return Day{}
}

func readDay(group func(name string) string) (d Day, ok bool) {
	number := func(name string) int {
		n, _ := strconv.Atoi(group(name)) // 0 if the spelling has no such part
		return n
	}
	d = Day{Year: number("y"), Month: number("m"), Day: number("d")}
	if name := group("name"); name != "" {
		d.Month = months()[strings.ToLower(name)]
		return d, d.Month != 0 && (d.Year != 0 || d.Day <= 31)
	}
	if group("first") != "" {
		switch d.Day, d.Month = number("first"), number("second"); {
		case d.Day > 12:
			d.Order = DayFirst
		case d.Month > 12:
			d.Day, d.Month, d.Order = d.Month, d.Day, MonthFirst
		case d.Day != d.Month:
			d.Order = Unsettled
		}
	}
	return d, true
}

// isFiller reports whether s has no words but weekdays.
func isFiller(s string) bool {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !weekdays()[word] })
}

// setApart reports whether what follows a date does not run on from it as a sentence or a number would.
func setApart(after string) bool {
	return isFiller(after) || separator().MatchString(after)
}

var separator = lazy.Regexp(`^(?:[,:] | *[-–—|·(（]+[^\d]| +\d\d?:\d\d)`)

// Settle returns d with an Unsettled order taken as the given one.
func (d Day) Settle(order Order) Day {
	if d.Order == Unsettled && order != Unsettled {
		if d.Order = order; order == MonthFirst {
			d.Day, d.Month = d.Month, d.Day
		}
	}
	return d
}

// Start returns the first instant of d, which must have its year. For the zero Day it is the zero time.
func (d Day) Start(zone *time.Location) (time.Time, error) {
	if d.Text == "" || d.Order == Unsettled {
		return Parse(d.Text, zone) // whose error gives both readings
	}
	return Parse(fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day), zone)
}

var (
	clock = lazy.Regexp(`(?i)(?:^|[^\d:.+])(\d\d?:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?: ?[ap]\.?m\b)?|\d\d? ?[ap]m\b)` +
		`( ?(?-i:Z|UTC|GMT|[CEMP][DS]T|CES?T)\b)?( ?[+-]\d\d:?\d\d\b)?`)
	// compactClock matches the start of a heading such as "0254 — Release".
	compactClock   = lazy.Regexp(`^([01]\d|2[0-3])h?([0-5]\d)(?:$|:? +[-–—])`)
	aboutOtherTime = lazy.Regexp(`(?i)\b(?:to|until|till|by|before|after|for|every|due)\W*$`)
)

// At returns the time of day that a heading gives on the day that begins at start, if one is among its first words.
func At(heading string, start time.Time) (time.Time, bool) {
	heading = strings.TrimSpace(strings.Replace(heading, Find(heading).Text, " ", 1))
	heading = compactClock().ReplaceAllString(heading, "$1:$2 ")
	span := clock().FindStringSubmatchIndex(heading)
	if span == nil {
		return time.Time{}, false
	}
	before := heading[:span[2]]
	if len(strings.FieldsFunc(before, func(r rune) bool { return !unicode.IsLetter(r) })) > 2 ||
		aboutOtherTime().MatchString(before) {
		return time.Time{}, false
	}
	// In "09:00-10:30" the second time is no offset.
	zoned := heading[span[2]:max(span[3], span[5])]
	if span[6] >= 0 && (span[4] >= 0 || strings.Contains(heading[span[6]:span[7]], "+") || strings.HasSuffix(before, "T")) {
		zoned = heading[span[2]:span[7]]
	}
	day := start.Format(time.DateOnly) + " "
	at, _ := Parse(day+zoned, start.Location())
	plain, _ := Parse(day+heading[span[2]:span[3]], start.Location()) // if the zone is unclear
	at = cmp.Or(at, plain)
	return at, !at.IsZero()
}
