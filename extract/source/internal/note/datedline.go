package note

import (
	"slices"
	"strings"

	"github.com/yore/yore/extract/source/internal/dates"
	"github.com/yore/yore/internal/lazy"
)

var (
	logName = lazy.Regexp(`(?i)(?:^|\PL)(?:(?:dev|work|change)?logs?|journal|diary|progress|sessions)(?:\PL|$)`)
	// entryOpening matches the bold words that a line starts with, or else its words up to a colon or a dash. A line
	// that a program logged has a time there.
	entryOpening = lazy.Regexp(`^(?:[-*] +)?\*\*([^*]{8,200})\*\*|^[-*] +(.{8,40}?)(?:: | [-–—] )|` +
		`^(\d{4}-\d\d-\d\d(?: \pL[^:\n]{0,80})?)(?::\s| [-–—] )`)
	listItem = lazy.Regexp(`^[-*] `)
)

// markDatedLines makes headings of the lines that open with a date in a log, such as "**2025-03-04 — Tiles**" and
// "- 2025-03-04: cached the tiles". Outside a log, or under a dated heading, such a line only speaks of that day.
func (n *note) markDatedLines() {
	isDated := func(l line) bool { return l.level > 0 && l.level != dateLineLevel && dates.Find(l.heading).Text != "" }
	if n.dateOfName().Text != "" || slices.ContainsFunc(n.lines, isDated) {
		return
	}
	named := logName().MatchString(n.stem) || logName().MatchString(n.title)
	logLevel := 0 // of the heading that opened a log
	last := ""    // the date of the entry that is open
	for i := range n.lines {
		l := &n.lines[i]
		if l.level > 0 && l.level != dateLineLevel {
			if l.level <= logLevel {
				logLevel = 0
			}
			if last = ""; logLevel == 0 && logName().MatchString(l.heading) {
				logLevel = l.level
			}
		}
		if l.level > 0 || l.code || !named && logLevel == 0 {
			continue
		}
		m := entryOpening().FindStringSubmatch(l.text)
		if m == nil || m[3] != "" && i > 0 && n.lines[i-1].isProse() { // a sentence may wrap just before a date
			continue
		}
		heading := strings.Trim(m[1]+m[2]+m[3], ": ")
		day := dates.Find(heading)
		leads := day.Leads || entryNumber().MatchString(heading)
		if sameDay := day.Text == last && listItem().MatchString(l.text); day.Year != 0 && leads && !sameDay {
			l.level, l.heading, last = dateLineLevel, heading, day.Text
			n.datedLines = true
			l.runsOn = strings.Trim(l.text[len(m[0]):], ": \t\n") != ""
		}
	}
}
