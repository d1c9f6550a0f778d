package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

// With a closing remark, a page is under the tightest caps of the hosts: 16,000 characters and 2,000 lines.
const (
	maxPageBytes = 14_000
	maxPageLines = 1_500

	// maxEntryRunes keeps any one entry within a page.
	maxEntryRunes = 2_500
)

// frame returns as many of the entries as fit a page, marked as remembered, and how many those are.
func frame(entries []string) (page string, shown int) {
	var body strings.Builder
	lines := 0
	for _, entry := range entries {
		entry = redact.Neutralize(text.Visible(entry)) + "\n"
		lines += strings.Count(entry, "\n")
		if shown > 0 && (body.Len()+len(entry) > maxPageBytes || lines > maxPageLines) {
			break
		}
		body.WriteString(entry)
		shown++
	}
	return redact.Frame(body.String()), shown
}

func leftOut(n int, wayOut string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("\n%d more did not fit: %s.", n, wayOut)
}

func factsPage(facts []graph.Fact) string {
	entries := make([]string, len(facts))
	for i, f := range facts {
		entries[i] = factEntry(f)
	}
	page, shown := frame(entries)
	return page + leftOut(len(entries)-shown, "give a predicate, or use recall")
}

// excerptPage gives up the earliest passages of x, if it must, to show the one that was asked for.
func excerptPage(x graph.Excerpt) string {
	var head, body []string
	if x.Fact != nil {
		head = append(head, factEntry(*x.Fact))
	}
	for _, piece := range x.Passages {
		body = append(body, pieceEntry(piece))
	}
	for _, claim := range x.Given {
		body = append(body, claimEntry(claim))
	}
	focus := slices.IndexFunc(x.Passages, func(p graph.Piece) bool { return p.Focus })
	for first := 0; ; first++ {
		page, shown := frame(slices.Concat(head, body[first:]))
		if end := first + shown - len(head); end > focus || first == focus {
			return page + excerptRemark(x, first, end)
		}
	}
}

// excerptRemark says how to read on, when only the passages from first up to end are shown.
func excerptRemark(x graph.Excerpt, first, end int) (remark string) {
	if first > 0 {
		remark = leftOut(first, "for earlier ones, expand "+reference(x.Passages[first-1].ID))
	}
	switch {
	case end < len(x.Passages):
		return remark + leftOut(len(x.Passages)-end, "to read on, expand "+reference(x.Passages[end].ID)+" with full")
	case x.Partial:
		return remark + "\nThere is more of it: expand with full."
	case x.Fact != nil && x.Episode != "" && len(x.Passages) == 0:
		return "\nIt was given outright, in episode " + reference(x.Episode) + "."
	}
	return remark + leftOut(len(x.Passages)+len(x.Given)-end, "list them with facts")
}

func reference(id string) string { return "[" + redact.Neutralize(id) + "]" }

func correctionPage(verb string, c graph.Correction) string {
	entries := []string{verb + " episode [" + c.Episode + "]"}
	if c.Fact != nil {
		entries[0] = verb + " [" + c.Fact.ID + "] " + oneLine(c.Fact.Text())
	} else if c.Verdict != "" {
		entries[0] = verb + " verdict [" + c.Verdict + "]"
	}
	for _, f := range c.Retired {
		entries = append(entries, "No longer holds: ["+f.ID+"] "+oneLine(f.Text()))
	}
	for _, f := range c.Added {
		entries = append(entries, "Holds now: "+factEntry(f))
	}
	page, shown := frame(entries)
	return page + leftOut(len(entries)-shown, "see history")
}
