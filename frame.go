package yore

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

const (
	bytesPerToken = 4
	maxQuoteBytes = 700
	maxNameBytes  = 200
)

// A Reminder is memory written out for an agent's context.
type Reminder struct {
	Text  string     `json:"text"` // in its frame; empty if there is nothing to say
	Items []Reminded `json:"items"`
}

// Reminded is one line of a [Reminder], and why it is there.
type Reminded struct {
	ID        string  `json:"id"`
	Scope     Scope   `json:"scope"`
	Reason    string  `json:"reason"`
	Relevance float64 `json:"relevance,omitempty"` // to the prompt, if there was one
	Text      string  `json:"text,omitempty"`      // filled in by [Memory.LastInjection] alone
}

// A section is the results that have one reason to be in a reminder.
type section struct {
	heading, reason string
	results         []Result
	leads           bool // it takes what room it needs before the others take turns
	whole           bool // its texts may be as long as a pinned block
}

// A slot is the place of one result among sections.
type slot struct{ section, rank int }

// turns returns the order in which results get room. The sections take turns, so that a long one crowds out no other.
func turns(sections []section) []slot {
	var leading, others []slot
	for i, s := range sections {
		for rank := range s.results {
			if s.leads {
				leading = append(leading, slot{i, rank})
			} else {
				others = append(others, slot{i, rank})
			}
		}
	}
	byRank := func(a, b slot) int { return a.rank - b.rank }
	slices.SortStableFunc(leading, byRank)
	slices.SortStableFunc(others, byRank)
	return append(leading, others...)
}

// frame writes what fits in a budget of tokens.
func frame(budget int, sections ...section) Reminder {
	room := budget*bytesPerToken - len(redact.Frame("")+"\n")
	bodies, items := make([]string, len(sections)), make([][]Reminded, len(sections))
	for _, at := range turns(sections) {
		i, s := at.section, sections[at.section]
		r, quoteBytes := s.results[at.rank], maxQuoteBytes
		if s.whole {
			quoteBytes = MaxPinBytes
		}
		line := lineFor(r, quoteBytes)
		if bodies[i] == "" && s.heading != "" {
			line = s.heading + ":\n" + line
		}
		if len(line) <= room {
			bodies[i], room = bodies[i]+line, room-len(line)
			items[i] = append(items[i], Reminded{ID: r.ID, Scope: r.Scope, Reason: s.reason, Relevance: r.Relevance})
		}
	}
	reminder := Reminder{Items: []Reminded{}}
	for _, some := range items {
		reminder.Items = append(reminder.Items, some...)
	}
	if len(reminder.Items) > 0 {
		reminder.Text = redact.Frame(strings.Join(bodies, "")) + "\n"
	}
	return reminder
}

// lineFor writes a result on one line, with its date.
func lineFor(r Result, quoteBytes int) string {
	if r.Fact != nil {
		return "- " + defuse(datedFact(r.Fact)) + "\n"
	}
	who := "noted"
	if r.Speaker != "" {
		who = oneLine(r.Speaker, maxNameBytes) + " said"
	}
	if r.Title != "" {
		who += " in " + oneLine(r.Title, maxNameBytes)
		if heading, body, _ := strings.Cut(r.Text, "\n"); body != "" && strings.Trim(heading, "# \r") == r.Title {
			r.Text = body
		}
	}
	line := r.At.Format(time.DateOnly) + ", " + who + `: "` + oneLine(markBreaks(r.Text), quoteBytes) + `"`
	switch {
	case r.Successor != nil:
		line += " Partly outdated; now " + datedFact(r.Successor)
	case r.Outdated:
		line += " Partly outdated."
	}
	return "- " + defuse(line+" ["+oneLine(r.ID, maxNameBytes)+"]") + "\n"
}

func datedFact(f *Fact) string {
	day := func(i temporal.Instant) string { return i.Time().Format(time.DateOnly) }
	notes := []string{"said " + day(f.Said)}
	if f.Valid.From != temporal.Dawn {
		notes[0] = "since " + day(f.Valid.From)
	}
	if f.Valid.Until != temporal.Forever {
		notes = append(notes, "until "+day(f.Valid.Until))
	}
	if f.Replaced != "" {
		notes = append(notes, "replaced "+oneLine(f.Replaced, maxNameBytes))
	}
	if f.Status == Disputed {
		notes = append(notes, "disputed")
	}
	return oneLine(f.Text(), maxQuoteBytes) + " (" + strings.Join(notes, ", ") + ")"
}

// markBreaks keeps a paragraph that ends with no punctuation, such as a heading, from running into the next.
func markBreaks(s string) string {
	return bareBreak().ReplaceAllString(strings.TrimSpace(s), "$1 / ")
}

var bareBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\pL\pN])[ \t\r]*\n[ \t\r]*\n`) })

// oneLine drops line breaks and what cannot be seen, and cuts the rest to about limit bytes.
func oneLine(s string, limit int) string {
	s = strings.Join(strings.Fields(text.Visible(s)), " ")
	if len(s) > limit {
		return strings.ToValidUTF8(s[:limit], "") + "…"
	}
	return s
}

// hostMarkup finds the start of what could end or imitate the wrapping that a host puts around the frame.
var hostMarkup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<(\s*/|\s*system|<<+|\|)`) })

func defuse(line string) string {
	if !strings.Contains(line, "<") {
		return line
	}
	line = hostMarkup().ReplaceAllStringFunc(line, func(s string) string { return strings.ReplaceAll(s, "<", "&lt;") })
	return redact.Neutralize(line)
}
