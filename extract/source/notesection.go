package source

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
)

// A noteLine is one line of a note, with its line end.
type noteLine struct {
	text    string
	fenced  bool   // part of a code block
	level   int    // of the heading that it is, or 0
	heading string // without its markup
}

func noteLines(body string) iter.Seq[noteLine] {
	return func(yield func(noteLine) bool) {
		fenced := false
		for text := range strings.Lines(body) {
			trimmed := strings.TrimSpace(text)
			if strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
				fenced = !fenced
			}
			line := noteLine{text: text, fenced: fenced}
			if !fenced {
				line.level, line.heading = parseHeading(trimmed)
			}
			if !yield(line) {
				return
			}
		}
	}
}

// dateLineLevel ranks a line that is only a date, as plain text journals have, below every Markdown heading.
const dateLineLevel = 7

func parseHeading(line string) (level int, heading string) {
	text := strings.TrimLeft(line, "#")
	if len(text) > maxTitleBytes {
		return 0, ""
	}
	if text != line && strings.HasPrefix(text, " ") {
		level = len(line) - len(text)
		if open := strings.TrimRight(text, "#"); strings.HasSuffix(open, " ") { // but "C#" keeps its sign
			text = open
		}
		return level, strings.TrimSpace(text)
	}
	if text = strings.Trim(line, "*:"); isDate(text) {
		return dateLineLevel, text
	}
	return 0, ""
}

func isDate(s string) bool { return len(s) >= 8 && len(s) <= 32 && findDate(s) == s }

// hasProse reports whether there is more to body than headings.
func hasProse(body string) bool {
	for line := range noteLines(body) {
		if line.level == 0 && strings.TrimSpace(line.text) != "" {
			return true
		}
	}
	return false
}

// dailyEntries splits a day's note at its second-level and timed headings, so that what is appended to it is a new
// episode. An entry's clock time has no zone, so entries are a second apart instead, which keeps their order.
func dailyEntries(note graph.Episode) []Item {
	var (
		items []Item
		text  strings.Builder
		prose bool
	)
	flush := func() {
		e := note
		e.Text = strings.TrimSpace(text.String())
		if n := len(items); n > 0 {
			e.ID, e.At = partID(note.ID, fmt.Sprint(n+1)), note.At.Add(time.Duration(n)*time.Second)
		}
		items, prose = append(items, Item{Episode: e}), false
		text.Reset()
	}
	for line := range noteLines(note.Text) {
		if prose && (line.level == 2 || line.level > 0 && clockTime().MatchString(line.heading)) {
			flush()
		}
		text.WriteString(line.text)
		prose = prose || line.level == 0 && strings.TrimSpace(line.text) != ""
	}
	if prose {
		flush()
	}
	return items
}

// A section is a dated heading with what stands below it.
type section struct {
	noteLine
	body strings.Builder
	at   time.Time
	err  error
}

// datedSections separates the sections with a date in their heading from the rest. A date after latest is a plan.
func datedSections(body string, latest time.Time) (sections []*section, rest string) {
	var (
		undated strings.Builder
		open    *section
	)
	for line := range noteLines(body) {
		if open != nil && line.level > 0 && line.level <= open.level && open.level != dateLineLevel {
			open = nil
		}
		if date := findDate(line.heading); date != "" {
			if at, err := parseAt(date); latest.IsZero() || !at.After(latest.AddDate(0, 0, 1)) {
				open = &section{noteLine: line, at: at, err: err}
				sections = append(sections, open)
			}
		}
		if open != nil {
			open.body.WriteString(line.text)
		} else {
			undated.WriteString(line.text)
		}
	}
	return sections, strings.TrimSpace(undated.String())
}

// journalEntries makes an episode of each dated section. Its id holds its date, so entries can be added at either end.
func journalEntries(note graph.Episode, sections []*section) []Item {
	var items []Item
	seen := map[string]int{}
	for _, s := range sections {
		e := note
		e.Title, e.Text, e.At = s.heading, strings.TrimSpace(s.body.String()), s.at
		key := s.at.Format(time.DateOnly)
		if seen[key]++; seen[key] > 1 {
			key += fmt.Sprint(".", seen[key])
		}
		e.ID = partID(note.ID, key)
		if s.err != nil {
			items = append(items, Item{Err: fmt.Errorf("the date in the heading %q: %w", s.heading, s.err)})
		} else if hasProse(e.Text) || !isDate(s.heading) {
			items = append(items, Item{Episode: e})
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return a.Episode.At.Compare(b.Episode.At) })
	return items
}

// partID names a part of a file. The parts of a stream have no id.
func partID(fileID, part string) string {
	if fileID == "" {
		return ""
	}
	return fileID + "#" + part
}

// splitNote returns the episodes of a note: those of a day, those of a journal, or the note as it is.
func splitNote(f file, note graph.Episode, front frontMatter) []Item {
	stem := f.stem()
	var err error
	if note.At, err = noteDate(front, stem, firstHeading(note.Text)); err == nil && isDate(stem) {
		note.Text = front.around(note.Text)
		return dailyEntries(note)
	}
	named, _ := noteDate(frontMatter{date: front.date}, stem, "")
	sections, rest := datedSections(note.Text, f.modified)
	if len(sections) == 0 || !named.IsZero() && !isJournal(sections) ||
		len(sections) == 1 && (cmp.Or(err, sections[0].err) != nil || !note.At.IsZero()) {
		if note.Text = front.around(note.Text); note.Text == "" {
			return nil
		}
		return []Item{{Episode: note, Err: err}}
	}
	items := journalEntries(note, sections)
	if note.Text = front.around(rest); hasProse(note.Text) {
		note.At, err = noteDate(front, stem, "")
		return append(items, Item{Episode: note, Err: err})
	}
	if len(items) > 0 && rest == "" {
		items[0].Episode.ID = note.ID // as it was while the journal had one entry
	}
	return items
}

// isJournal reports whether several headings begin with their date, and do not merely speak of one.
func isJournal(sections []*section) bool {
	n := 0
	for _, s := range sections {
		if strings.HasPrefix(s.heading, findDate(s.heading)) {
			n++
		}
	}
	return n > 1
}
