// Package note cuts a Markdown or plain text file into episodes, and gives each its id, its title and its date.
package note

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/extract/source/internal/dates"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

// A File is what is known of a note besides its content.
type File struct {
	Redacted *redact.Tally // if set, it counts what is redacted
	ID       string        // empty for a stream, whose Name says nothing about it
	Name     string
	Modified time.Time      // zero if unknown
	Zone     *time.Location // its author's
	InFolder bool           // the files beside it are read too
}

// A Part is a note, or one entry of it. Its date is zero if nothing in the note gives one.
type Part struct {
	graph.Episode
	// Edited is when the text last changed, for a part that is kept up to date. It is zero for the record of a day.
	Edited time.Time
	Err    error
}

// A note is a file on its way to becoming parts.
type note struct {
	File
	front frontMatter
	lines []line
	stem  string // its name without folder and extension
	title string
	kind  string

	datedLines bool // its entries are lines that open with a date
}

// instructionFiles tell an agent how to work in a project.
var instructionFiles = []string{"claude", "claude.local", "agents", "agents.override", "gemini"}

// indexEntry matches a line of MEMORY.md that points to a note beside it.
var indexEntry = lazy.Regexp(`^[-*] +\[[^]\n]*]\((?:\./)?[^/):\n]+\.md\)`)

// Parse returns the entries of a daily note or a journal, oldest first, or else the note as one part.
func Parse(f File, content string) []Part {
	front, body := cutFrontMatter(normalize(content))
	// A private span may hold a heading, so it has to go before one becomes a title or the start of an episode.
	body = redact.Policy{}.Counting(body, cmp.Or(f.Redacted, new(redact.Tally)))
	var relations []graph.Claim
	if front.permalink {
		body, relations = basicMemory(body)
	}
	n := &note{File: f, front: front, lines: outline(plain(body)), kind: front.kind}
	n.stem = strings.TrimSuffix(filepath.Base(f.Name), filepath.Ext(f.Name))
	n.title = cmp.Or(front.title, n.firstHeading())
	isIndex := func(l line) bool { return !l.code && indexEntry().MatchString(l.text) }
	switch name := strings.ToLower(n.stem); {
	case name == "memory" && f.InFolder && slices.ContainsFunc(n.lines, isIndex):
		if n.lines = slices.DeleteFunc(n.lines, isIndex); !hasProse(n.lines) {
			return nil
		}
	case slices.Contains(instructionFiles, name) || len(front.paths) > 0:
		n.kind = cmp.Or(n.kind, "procedure")
	}
	parts := n.split()
	if i := slices.IndexFunc(parts, func(p Part) bool { return p.ID == n.ID }); i >= 0 {
		for _, c := range relations {
			if c.Subject = cmp.Or(n.title, n.stem); c.Validate() == nil {
				parts[i].Facts = append(parts[i].Facts, c)
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return a.At.Compare(b.At) })
	return parts
}

// IsGenerated knows yore's own pages by their start, even after an editor has given them front matter.
func IsGenerated(head string) bool {
	_, body := cutFrontMatter(normalize(head))
	return strings.HasPrefix(body, graph.PageMark)
}

// normalize ends lines with "\n", and drops the byte order marks that joined files have in their middle.
func normalize(s string) string {
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(s))
}

func (n *note) split() []Part {
	n.markDatedLines()
	sections := n.sections()
	whole := n.whole(n.lines, sections)
	named := n.dateOfName()
	if whole.Err == nil && named.Alone {
		return n.dailyEntries(whole.At)
	}
	dated := slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return !s.isDated() })
	switch {
	case len(dated) == 0,
		(n.front.date != "" || n.front.created != "" || named.Text != "") && !isJournal(dated),
		len(dated) == 1 && (whole.Err != nil || dated[0].err != nil || !whole.At.IsZero()):
		if whole.Text == "" {
			return nil
		}
		return []Part{whole}
	}
	return n.journalEntries(sections)
}

// whole returns lines as the part that stands for the note itself, with the first date that it states. A date that
// cannot be read is an error unless another can, since the file's time would misplace the note without a word.
func (n *note) whole(lines []line, sections []*section) Part {
	p := n.part(n.ID, n.front.around(join(lines)), n.title)
	try := func(place string, at time.Time, err error) bool {
		if err != nil {
			p.Err = cmp.Or(p.Err, fmt.Errorf("the date in the %s: %w", place, err))
		} else if !at.IsZero() {
			p.At, p.Err = at, nil
		}
		return !p.At.IsZero()
	}
	inFront := func(value string) bool {
		at, err := n.parseDate(value)
		return try("front matter", at, err)
	}
	inName := func() bool {
		at, err := n.dateOfName().Start(n.Zone)
		return try("file name", at, err)
	}
	inHeading := func() bool {
		if len(sections) == 0 {
			return false
		}
		at, err := n.dateOfTitle(sections)
		return try("first heading", at, err)
	}
	edited, _ := n.parseDate(n.front.modified)
	if inFront(n.front.date) || !inFront(n.front.created) && (inName() || inHeading()) {
		p.Edited = edited
	} else {
		p.Edited = cmp.Or(edited, n.Modified)
		if p.At.IsZero() {
			inFront(n.front.modified)
		}
	}
	return p
}

// parseDate reads a value of the front matter. A template's placeholder is no date.
func (n *note) parseDate(value string) (time.Time, error) {
	if strings.Contains(value, "{{") || strings.Contains(value, "<%") {
		return time.Time{}, nil
	}
	at, err := dates.Parse(value, n.Zone)
	if day := dates.Find(value); err != nil && day.Year != 0 {
		return day.Start(n.Zone)
	}
	return at, err
}

// dateOfName returns the whole date in the file's name, if it has one.
func (n *note) dateOfName() dates.Day {
	if day := dates.Find(strings.ReplaceAll(n.stem, "_", "-")); day.Year != 0 {
		return day
	}
	return dates.Day{}
}

// dateOfTitle returns the date in the note's title, or on a line under it.
func (n *note) dateOfTitle(sections []*section) (time.Time, error) {
	heading := n.firstHeading()
	for _, s := range sections {
		if s.isDated() && (s.heading == heading || s.level == 0) {
			at, timed := n.timeOf(s)
			if !timed {
				at = s.start
			}
			return at, s.err
		}
	}
	if day := dates.Find(heading); day.Year != 0 {
		return day.Start(n.Zone)
	}
	return time.Time{}, nil
}

// part returns a part under the given headings, the innermost first. Its title has them all, and the file's name if
// that adds a word, so that it is found by any of them.
func (n *note) part(id, text string, headings ...string) Part {
	if n.ID != "" {
		headings = append(slices.Clip(headings), n.stem)
	}
	var named, known []string
	for _, heading := range headings {
		undated := strings.Replace(heading, dates.Find(strings.ReplaceAll(heading, "_", "-")).Text, "", 1)
		words := strings.FieldsFunc(strings.ToLower(undated), func(r rune) bool { return !unicode.IsLetter(r) })
		adds := slices.ContainsFunc(words, func(w string) bool { return len(w) > 2 && !slices.Contains(known, w) })
		if adds || heading != "" && heading == headings[0] && len(named) == 0 {
			named, known = append(named, heading), append(known, words...)
		}
	}
	p := Part{Episode: graph.Episode{ID: id, Text: text, Kind: n.kind, Paths: n.front.paths}}
	if len(named) > 0 {
		p.Title = named[0]
	}
	if len(named) > 1 {
		p.Title += " (" + strings.Join(named[1:], ", ") + ")"
	}
	return p
}

// partID names a part of a file. The parts of a stream have no id.
func (n *note) partID(part string) string {
	if n.ID == "" {
		return ""
	}
	return n.ID + "#" + part
}

func hasProse(lines []line) bool { return slices.ContainsFunc(lines, line.isProse) }

// firstHeading returns the first heading, without its markup.
func (n *note) firstHeading() string {
	if title := titleLine(n.lines); title != "" {
		return title
	}
	for _, l := range n.lines {
		if l.level > 0 && l.level != dateLineLevel {
			return l.heading
		}
	}
	return ""
}

// titleLine returns the first line if it is a heading as plain text has them: underlined, only a date, or set apart
// and no sentence.
func titleLine(lines []line) string {
	if len(lines) < 2 {
		return ""
	}
	first := strings.TrimSpace(lines[0].text)
	if first == "" || len(first) > maxTitleBytes || strings.ContainsAny(first[:1], "#-*<>|`~![{") {
		return ""
	}
	if setApart := strings.Trim(lines[1].text, "=- \t\n") == ""; setApart && !endsSentence(first) || lines[0].level > 0 {
		return first
	}
	return ""
}
