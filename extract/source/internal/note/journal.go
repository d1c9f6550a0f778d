package note

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

var clockTime = lazy.Regexp(`\b[012]?\d:[0-5]\d\b`)

// dailyEntries splits a day's note at its second-level and timed headings, so that what is appended to it is a new
// episode.
func (n *note) dailyEntries(start time.Time) []Part {
	entries := []*section{{start: start}}
	for _, l := range outline(n.front.around(join(n.lines))) {
		last := entries[len(entries)-1]
		if l.level == 2 || l.level > 0 && clockTime().MatchString(l.heading) {
			if hasProse(last.lines) {
				last = &section{start: start}
				entries = append(entries, last)
			}
			last.heading, last.dating = l.heading, l.heading
		}
		last.lines = append(last.lines, l)
	}
	entries = slices.DeleteFunc(entries, func(s *section) bool { return !hasProse(s.lines) })
	times := n.times(entries)
	parts := make([]Part, len(entries))
	for i, s := range entries {
		id := n.ID
		if i > 0 {
			id = n.partID(strconv.Itoa(i + 1))
		}
		parts[i] = n.part(id, join(s.lines), cmp.Or(s.heading, n.title), n.title)
		parts[i].At = times[s]
	}
	return parts
}

// times dates entries that are listed oldest first. One that states no time follows the one before it by a second,
// which keeps the order of a day.
func (n *note) times(entries []*section) map[*section]time.Time {
	times, latest := map[*section]time.Time{}, map[int64]time.Time{}
	for _, s := range entries {
		before, follows := latest[s.start.Unix()]
		at, timed := n.timeOf(s)
		switch sameMinute := !at.After(before) && before.Sub(at) < time.Minute; {
		case follows && (!timed || sameMinute):
			at = before.Add(time.Second)
		case !timed:
			at = s.start
		}
		times[s], latest[s.start.Unix()] = at, at
	}
	return times
}

// isJournal reports whether several headings begin with their date, and do not merely speak of one.
func isJournal(dated []*section) bool {
	leading := 0
	for _, s := range dated {
		if s.day.Leads {
			leading++
		}
	}
	return leading > 1
}

// gather joins each section to the entry that it stands under. What comes before the first entry is the introduction.
func gather(sections []*section) (introduction []line, entries []*section) {
	var open *section
	closing := 0 // the level of a heading that ends it
	for i, s := range sections {
		switch {
		case s.isDated(), open != nil && s.level <= closing:
			if s.level != dateLineLevel {
				closing = s.level
			} else if open == nil && i > 0 { // a dated line may have headings under it, down from the one that it is under
				closing = sections[i-1].level
			}
			open = s
			entries = append(entries, s)
		case open != nil:
			open.lines = append(open.lines, s.lines...)
		default:
			introduction = append(introduction, s.lines...)
		}
	}
	return introduction, entries
}

// journalEntries makes a part of each dated section. Its id holds its date, so entries can be added at either end.
// Where most sections are dated, the others take the day of the entry before them, or they would pass for news.
func (n *note) journalEntries(sections []*section) []Part {
	rest, entries := gather(sections)
	var dated []*section
	undated := 0
	for _, s := range entries {
		if s.isDated() {
			dated = append(dated, s)
		} else if hasProse(s.lines) {
			undated++
		}
	}
	mostlyDated := len(dated) >= undated
	for i, s := range entries {
		if !s.isDated() && !mostlyDated {
			rest = append(rest, s.lines...)
		} else if !s.isDated() {
			s.start, s.dating = entries[i-1].start, ""
		}
	}
	inTime := slices.Clone(entries)
	if newestFirst(dated) {
		slices.Reverse(inTime)
	}
	times := n.times(inTime)

	var parts []Part
	seen := map[string]int{}
	for _, s := range inTime {
		key := s.start.Format(time.DateOnly)
		if !s.isDated() {
			key = fmt.Sprintf("%.4x", sha256.Sum256([]byte(s.heading)))
		}
		if seen[key]++; seen[key] > 1 {
			key += fmt.Sprint(".", seen[key])
		}
		p := n.part(n.partID(key), join(s.lines), slices.Concat([]string{s.heading}, s.above, []string{n.front.title})...)
		p.At = times[s]
		switch {
		case s.isDated() && s.err != nil:
			parts = append(parts, Part{Err: fmt.Errorf("the date in the heading %q: %w", s.heading, s.err)})
		case s.isDated() && (hasProse(s.lines) || !s.day.Alone):
			parts = append(parts, p)
		case !s.isDated() && mostlyDated && hasProse(s.lines):
			p.Dating, p.Edited = graph.DateOfFile, n.Modified
			parts = append(parts, p)
		}
	}

	whole := n.whole(rest, nil)
	if hasProse(outline(whole.Text)) {
		if whole.At.IsZero() && mostlyDated {
			first := slices.MinFunc(dated, func(a, b *section) int { return a.start.Compare(b.start) })
			whole.At, whole.Dating = first.start, graph.DateOfFile
		}
		return append([]Part{whole}, parts...)
	}
	// A log of dated lines may be stored whole, with the date of its file, which its oldest entry must not inherit.
	if len(parts) > 0 && join(rest) == "" && undated == 0 && !n.datedLines {
		oldest := slices.MinFunc(parts, func(a, b Part) int { return a.At.Compare(b.At) })
		i := slices.IndexFunc(parts, func(p Part) bool { return p.ID == oldest.ID })
		parts[i].ID = n.ID // as it was while the journal had one entry
	}
	return parts
}
