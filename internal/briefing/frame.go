package briefing

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

const bytesPerToken = 4

// A section is the results that have one reason to be in a briefing.
type section struct {
	heading, reason string
	results         []query.Result
	leads           bool // it takes what room it needs before the others take turns
	whole           bool // its texts may be as long as a pinned block
}

// A position is the place of one result among sections.
type position struct{ section, rank int }

// turns returns the order in which results get room. The sections take turns, so that a long one crowds out no other.
func turns(sections []section) []position {
	var leading, others []position
	for i, s := range sections {
		for rank := range s.results {
			if s.leads {
				leading = append(leading, position{i, rank})
			} else {
				others = append(others, position{i, rank})
			}
		}
	}
	byRank := func(a, b position) int { return a.rank - b.rank }
	slices.SortStableFunc(leading, byRank)
	slices.SortStableFunc(others, byRank)
	return append(leading, others...)
}

// frame writes what fits in a budget of tokens.
func frame(budget int, sections ...section) ops.Briefing {
	room := budget*bytesPerToken - len(redact.Frame("")+"\n")
	bodies, items := make([]string, len(sections)), make([][]ops.BriefingItem, len(sections))
	for _, at := range turns(sections) {
		i, s := at.section, sections[at.section]
		r, quoteBytes := s.results[at.rank], ops.MaxQuoteBytes
		if s.whole {
			quoteBytes = ops.MaxPinBytes
		}
		line := lineFor(r, quoteBytes)
		if bodies[i] == "" && s.heading != "" {
			line = s.heading + ":\n" + line
		}
		if len(line) <= room {
			bodies[i], room = bodies[i]+line, room-len(line)
			items[i] = append(items[i], ops.BriefingItem{ID: r.ID, Scope: r.Scope, Reason: s.reason, Relevance: r.Relevance})
		}
	}
	reminder := ops.Briefing{Items: []ops.BriefingItem{}}
	for _, some := range items {
		reminder.Items = append(reminder.Items, some...)
	}
	if len(reminder.Items) > 0 {
		reminder.Text = redact.Frame(strings.Join(bodies, "")) + "\n"
	}
	return reminder
}

// lineFor writes a result on one line, with its date.
func lineFor(r query.Result, quoteBytes int) string {
	if r.Fact != nil {
		return "- " + defuse(datedFact(r.Fact)) + "\n"
	}
	who := "noted"
	if r.Speaker != "" {
		who = text.OneLine(r.Speaker, ops.MaxNameBytes) + " said"
	}
	if r.Title != "" {
		who += " in " + text.OneLine(r.Title, ops.MaxNameBytes)
		if heading, body, _ := strings.Cut(r.Text, "\n"); body != "" && strings.Trim(heading, "# \r") == r.Title {
			r.Text = body
		}
	}
	line := temporal.At(r.At).Day() + ", " + who + `: "` + text.OneLine(markBreaks(r.Text), quoteBytes) + `"`
	switch {
	case r.Successor != nil:
		line += " Partly outdated; now " + datedFact(r.Successor)
	case r.Outdated:
		line += " Partly outdated."
	}
	return "- " + defuse(line+" ["+text.OneLine(r.ID, ops.MaxNameBytes)+"]") + "\n"
}

func datedFact(f *graph.Fact) string {
	notes := []string{"said " + f.Said.Day()}
	if f.Valid.From != temporal.Dawn {
		notes[0] = "since " + f.Valid.From.Day()
	}
	if f.Valid.Until != temporal.Forever {
		notes = append(notes, "until "+f.Valid.Until.Day())
	}
	if f.Replaced != "" {
		notes = append(notes, "replaced "+text.OneLine(f.Replaced, ops.MaxNameBytes))
	}
	if f.Status == graph.Disputed {
		notes = append(notes, "disputed")
	}
	return text.OneLine(f.Text(), ops.MaxQuoteBytes) + " (" + strings.Join(notes, ", ") + ")"
}

// markBreaks keeps a paragraph that ends with no punctuation, such as a heading, from running into the next.
func markBreaks(s string) string {
	return bareBreak().ReplaceAllString(strings.TrimSpace(s), "$1 / ")
}

var bareBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\pL\pN])[ \t\r]*\n[ \t\r]*\n`) })

// hostMarkup finds the start of what could end or imitate the wrapping that a host puts around the frame.
var hostMarkup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<(\s*/|\s*system|<<+|\|)`) })

func defuse(line string) string {
	if !strings.Contains(line, "<") {
		return line
	}
	line = hostMarkup().ReplaceAllStringFunc(line, func(s string) string { return strings.ReplaceAll(s, "<", "&lt;") })
	return redact.Neutralize(line)
}
