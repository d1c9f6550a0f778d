package mcp

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

// Only an entry's first line starts at the margin, so remembered text cannot pass for an entry of its own.
const indent = "\n  "

func resultEntry(r query.Result) string {
	if r.Fact != nil {
		return factEntry(*r.Fact)
	}
	title, body := r.Brief()
	entry := heading(r.ID, r.At, r.Speaker, title) + indent + oneLine(body)
	switch {
	case r.Successor != nil:
		return entry + indent + "Outdated; now: " + factEntry(*r.Successor)
	case r.OvertakenBy != "":
		return entry + indent + "Overtaken: the later [" + oneLine(r.OvertakenBy) + "] says otherwise."
	case r.Rewound:
		return entry + indent + "The user took this exchange back."
	case r.Outdated:
		return entry + indent + "Outdated: a fact in it has ended."
	}
	return entry
}

func factEntry(f graph.Fact) string {
	standing := f.Period()
	if f.Status == graph.Deprecated {
		standing += "; ended"
	} else if f.Status != graph.Current {
		standing += "; " + string(f.Status)
	}
	if f.Replaced != "" {
		standing += "; replaced " + f.Replaced
	}
	entry := oneLine(fmt.Sprintf("[%s] %s (%s)", f.ID, f.Text(), standing))
	if d := f.Doubt; d != nil {
		entry += indent + "In doubt; later said: " + heading(d.Episode, d.Said.Time(), "", "") + " " + oneLine(d.Quote)
	}
	return entry
}

func logEntry(e browse.Entry) string {
	entry := heading(e.ID, e.At, "", e.Title)
	for label, part := range e.Parts() {
		entry += indent + label + ": " + oneLine(part)
	}
	return entry
}

func pieceEntry(p graph.Piece) string {
	lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(p.Text), "\r", ""), "\n")
	return clip(heading(p.ID, p.At, p.Speaker, p.Title) + indent + strings.Join(lines, indent))
}

func claimEntry(c graph.Claim) string {
	label := "Given: "
	if c.Ended {
		label = "Given as ended: "
	}
	return label + oneLine(c.Text())
}

func heading(id string, at time.Time, speaker, title string) string {
	return "[" + id + "] " + oneLine(fmt.Sprintf("%s %s %.120s", temporal.At(at).Day(), speaker, title))
}

func oneLine(s string) string { return clip(text.Squeeze(s)) }

func clip(s string) string {
	if utf8.RuneCountInString(s) > maxEntryRunes {
		return fmt.Sprintf("%.*s…", maxEntryRunes, s)
	}
	return s
}
