package briefing

import (
	"strings"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

// The most bytes of a note and of a statement, until every line has its place.
const (
	headlineBytes  = 200
	statementBytes = 340
)

// A line is one item of a briefing, told briefly and in detail.
type line struct {
	ops.BriefingItem
	brief, detail string
}

// linesOf returns results in at most limit bytes of text each, and as headlines where room is short.
func linesOf(results []query.Result, limit int) []line {
	lines := wholeLines(results, limit)
	for i, r := range results {
		if r.Fact == nil {
			r.Text, r.Title = headline(bodyOf(r)), ""
		}
		lines[i].brief = lineFor(r, statementBytes)
	}
	return lines
}

// wholeLines returns lines that are told in detail or not at all.
func wholeLines(results []query.Result, limit int) []line {
	lines := make([]line, len(results))
	for i, r := range results {
		told := lineFor(r, limit)
		lines[i] = line{ops.BriefingItem{ID: r.ID, Scope: r.Scope, Relevance: r.Relevance}, told, told}
		if r.Fact == nil {
			lines[i].Sentences = text.Pick(r.Text, limit)
		}
	}
	return lines
}

// lineFor writes a result on one line, with its date and its id.
func lineFor(r query.Result, limit int) string {
	if r.Fact != nil {
		return item(datedFact(r.Fact, limit), r.ID)
	}
	who := "noted"
	if r.Speaker != "" {
		who = text.OneLine(r.Speaker, ops.MaxNameBytes) + " said"
	}
	if title, _ := r.Brief(); title != "" {
		who += " in " + text.OneLine(title, ops.MaxNameBytes)
	}
	told := temporal.At(r.At).Day() + ", " + who + `: "` + text.OneLine(markBreaks(bodyOf(r)), limit) + `"`
	switch {
	case r.Successor != nil:
		told += " Partly outdated; now " + datedFact(r.Successor, statementBytes)
	case r.Outdated:
		told += " Partly outdated."
	}
	return item(told, r.ID)
}

func item(told, id string) string {
	return "- " + defuse(told+" ["+text.OneLine(id, ops.MaxNameBytes)+"]") + "\n"
}

// bodyOf returns a passage's text less the heading that its title repeats, and less what was retracted.
func bodyOf(r query.Result) string {
	heading, body, _ := strings.Cut(r.Text, "\n")
	if name := strings.Trim(heading, "# \r"); body != "" && name != "" && strings.HasPrefix(r.Title, name) {
		r.Text = body
	}
	return strike(r.Text, r.Retracted)
}

func strike(s string, retracted []string) string {
	for _, quote := range retracted {
		s = strings.ReplaceAll(s, quote, "[retracted]")
	}
	return s
}

func datedFact(f *graph.Fact, limit int) string {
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
	if d := f.Doubt; d != nil {
		notes = append(notes, "in doubt, as "+d.Said.Day()+` says "`+text.OneLine(d.Quote, headlineBytes)+`"`)
	}
	return abridge(f.Text(), limit) + " (" + strings.Join(notes, ", ") + ")"
}

// line writes what came of a session, what is open and what is next, in at most limit bytes each.
func (h handoff) line(limit int) line {
	told := item(temporal.At(h.At).Day()+", "+text.OneLine(h.Title, headlineBytes), h.ID)
	for label, part := range h.Parts() {
		told += "  " + label + ": " + defuse(abridge(strike(part, h.retracted), limit)) + "\n"
	}
	if h.outdated {
		told += "  Part of this has changed since.\n"
	}
	return line{ops.BriefingItem{ID: h.ID, Scope: h.Scope}, told, told}
}

// headline returns the first paragraph of a note, or as much of that as makes a short line.
func headline(note string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(note, "\r", "")), "\n\n")
	return text.OneLine(first, headlineBytes)
}

// abridge shortens s in the middle, since a lesson ends with its fix, a decision with its reason, and a session with
// its outcome.
func abridge(s string, limit int) string {
	sentences := text.Sentences(s)
	if len(s) <= limit || len(sentences) < 2 {
		return text.OneLine(s, limit)
	}
	last := sentences[len(sentences)-1]
	end := text.OneLine(s[last.Start:last.End], max(limit/2, limit-last.Start))
	return text.OneLine(s[:last.Start], max(limit-len(end), min(last.Start, limit/2))) + " " + end
}

// markBreaks keeps a paragraph that ends with no punctuation, such as a heading, from running into the next.
func markBreaks(s string) string {
	return bareBreak().ReplaceAllString(strings.TrimSpace(s), "$1 / ")
}

var bareBreak = lazy.Regexp(`([\pL\pN])[ \t\r]*\n[ \t\r]*\n`)

// hostMarkup finds the start of what could end or imitate the wrapping that a host puts around the frame.
var hostMarkup = lazy.Regexp(`(?i)<(\s*/|\s*system|<<+|\|)`)

func defuse(line string) string {
	if !strings.Contains(line, "<") {
		return line
	}
	line = hostMarkup().ReplaceAllStringFunc(line, func(s string) string { return strings.ReplaceAll(s, "<", "&lt;") })
	return redact.Neutralize(line)
}
