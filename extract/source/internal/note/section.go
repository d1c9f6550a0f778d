package note

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yore/yore/extract/source/internal/dates"
	"github.com/yore/yore/internal/lazy"
)

// A section is a heading with the lines up to the next one. The first may have no heading.
type section struct {
	level   int
	heading string
	above   []string // the headings that it stands under, the innermost first
	lines   []line

	dating string    // the heading, or the line under it, that has its date
	day    dates.Day // as written there
	start  time.Time // of that day
	err    error
}

func (s *section) isDated() bool { return s.day.Text != "" }

// sections cuts the note at every heading, and dates the sections that say their day.
func (n *note) sections() []*section {
	var all, open []*section
	for _, l := range n.lines {
		if l.level > 0 || len(all) == 0 {
			open = slices.DeleteFunc(open, func(s *section) bool { return s.level >= l.level || s.level == 0 })
			s := &section{level: l.level, heading: l.heading}
			for _, outer := range slices.Backward(open) {
				s.above = append(s.above, outer.heading)
			}
			all, open = append(all, s), append(open, s)
		}
		last := all[len(all)-1]
		last.lines = append(last.lines, l)
	}
	var dated []*section
	for _, s := range all {
		if s.findDay(); s.isDated() {
			dated = append(dated, s)
		}
	}
	settleOrder(dated)
	n.settleYears(dated)
	for _, s := range dated {
		s.start, s.err = s.day.Start(n.Zone)
		if !n.Modified.IsZero() && s.start.After(n.Modified.AddDate(0, 0, 1)) {
			s.day = dates.Day{} // a plan
		}
	}
	return all
}

// linesOfMetadata is how far below a heading its date may stand.
const linesOfMetadata = 6

// dateField matches a line such as "Date: 4 March 2025" or "- **Date**: 2025-03-04".
var dateField = lazy.Regexp(`(?i)^[-*_> ]*(?:date|created|datum|fecha|дата|日期|日付)[*_]* ?[:：]+[*_ ]*(.+)`)

func (s *section) findDay() {
	s.dating, s.day = s.heading, dates.Find(s.heading)
	for _, l := range s.lines[:min(len(s.lines), linesOfMetadata+1)] {
		if s.isDated() || l.code || l.isProse() && !strings.ContainsAny(l.text, ":：") && l != s.lines[0] {
			return
		}
		if field := dateField().FindStringSubmatch(l.text); field != nil && dates.Find(field[1]).Leads {
			s.dating, s.day = field[1], dates.Find(field[1])
		}
	}
}

// settleOrder reads 04/03/2025 in the order of day and month that the other headings show, if they agree.
func settleOrder(dated []*section) {
	shown := map[dates.Order]bool{}
	for _, s := range dated {
		shown[s.day.Order] = true
	}
	if shown[dates.DayFirst] == shown[dates.MonthFirst] {
		return
	}
	order := dates.DayFirst
	if shown[dates.MonthFirst] {
		order = dates.MonthFirst
	}
	for _, s := range dated {
		s.day = s.day.Settle(order)
	}
}

var yearNamed = lazy.Regexp(`(?:^|\D)((?:19|20)\d\d)(?:\D|$)`)

func yearIn(names ...string) int {
	for _, name := range names {
		if m := yearNamed().FindStringSubmatch(name); m != nil {
			year, _ := strconv.Atoi(m[1]) // four digits
			return year
		}
	}
	return 0
}

// settleYears gives "March 4" the year of a heading above it, or else the one that puts it in line with the other
// entries. If none has a year, the note's own is that of the oldest, or the newest is the last before the file's time.
func (n *note) settleYears(dated []*section) {
	dated = slices.Clone(dated)
	if newestFirst(dated) {
		slices.Reverse(dated)
	}
	for i, s := range dated {
		if i == 0 || !slices.Equal(s.above, dated[i-1].above) {
			s.day.Year = cmp.Or(s.day.Year, yearIn(s.above...))
		}
	}
	known := slices.IndexFunc(dated, func(s *section) bool { return s.day.Year != 0 })
	if year := yearIn(n.stem, n.front.title, n.front.date, n.front.created); known < 0 && len(dated) > 0 {
		if year == 0 {
			known = len(dated) - 1
			saved, last := cmp.Or(n.Modified, time.Now()).In(n.Zone), dated[known].day
			if year = saved.Year(); dayOfYear(last) > saved.YearDay()+grace {
				year--
			}
		}
		known = max(known, 0)
		dated[known].day.Year = year
	}
	for i := known + 1; i < len(dated); i++ {
		day, before := &dated[i].day, dated[i-1].day
		day.Year = cmp.Or(day.Year, before.Year+yearsBetween(before, *day))
	}
	for i := known - 1; i >= 0; i-- {
		day, after := &dated[i].day, dated[i+1].day
		day.Year = after.Year - yearsBetween(*day, after)
	}
}

// grace is by how many days an entry may be out of line before it is taken to be of another year.
const grace = 31

func yearsBetween(earlier, later dates.Day) int {
	if dayOfYear(later) < dayOfYear(earlier)-grace {
		return 1
	}
	return 0
}

func dayOfYear(d dates.Day) int {
	return time.Date(2000, time.Month(d.Month), d.Day, 0, 0, 0, 0, time.UTC).YearDay()
}

// newestFirst reports whether most entries are older than the one above them. Where their days do not tell, the
// numbers in their headings do, as in "Session 12" or "14:30".
func newestFirst(dated []*section) bool {
	const year = 366
	trend, numbering := 0, 0
	for i := 1; i < len(dated); i++ {
		above, below := dated[i-1].day, dated[i].day
		days := dayOfYear(below) - dayOfYear(above)
		if above.Year != 0 && below.Year != 0 {
			days += year * (below.Year - above.Year)
		} else {
			days = (days+year+year/2)%year - year/2 // the shorter way round
		}
		trend += cmp.Compare(days, 0)
		numbering += cmp.Compare(dated[i].number(), dated[i-1].number())
	}
	return cmp.Or(trend, numbering) < 0
}

var entryNumber = lazy.Regexp(`(?i)^\W*(?:(?:session|day|entry|part|round|update|no)\W*(\d+)|(\d\d?):\d\d)`)

// number returns the number or the hour that a heading starts with, apart from its date, or 0.
func (s *section) number() int {
	m := entryNumber().FindStringSubmatch(strings.Replace(s.heading, s.day.Text, "", 1))
	if m == nil {
		return 0
	}
	number, _ := strconv.Atoi(m[1] + m[2]) // only digits
	return number
}

// timeOf returns the time of day that a section states. One after the file was saved is an appointment, or in another
// zone, and would hide the entry until then.
func (n *note) timeOf(s *section) (time.Time, bool) {
	at, ok := dates.At(s.dating, s.start)
	return at, ok && (n.Modified.IsZero() || !at.After(n.Modified) || s.start.After(n.Modified))
}
