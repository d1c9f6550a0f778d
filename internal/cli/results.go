package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/text"
)

// printResults prints facts and passages in one order, best first. The facts line up as a table would.
func (a *app) printResults(req yore.Request, results []yore.Result) {
	var facts []yore.Fact
	for _, r := range results {
		if r.Fact != nil {
			facts = append(facts, *r.Fact)
		}
	}
	rows, asked, trimmed := a.factRows(facts), text.KeywordsOf(req.Query), false
	widths := columnWidths(rows)
	for i, r := range results {
		if i > 0 && (r.Fact == nil || results[i-1].Fact == nil) {
			a.out.blank()
		}
		if r.Fact != nil {
			a.out.row(rows[0], widths)
			rows = rows[1:]
		} else {
			shown := r.Text
			if req.Budget == 0 { // else the size was chosen already
				shown = asked.Snippet(r.Text)
			}
			trimmed = trimmed || shown != r.Text
			a.printPassage(nil, r, shown, asked)
		}
		a.printExplanation(r)
	}
	if trimmed && !a.hideIDs {
		a.hint("Long passages are cut at …; yore show ID prints one whole, with what surrounds it.")
	}
}

// printPassage prints a heading that starts with label, and the text shown of a passage.
func (a *app) printPassage(label cell, r yore.Result, shown string, asked text.Keywords) {
	a.out.line(indent, append(label, a.passageHeading(r.At, r.Speaker, r.Title, r.ID)...))
	a.out.block(indent+indent, shown, highlighter(asked))
	if next := r.Successor; next != nil {
		a.out.line(indent+indent, cell{{yellow, "outdated; now " + next.Text()}, {dim, "(" + next.Period() + ")"}})
	} else if r.Outdated {
		a.out.line(indent+indent, styled(yellow, "outdated"))
	}
}

func (a *app) passageHeading(at time.Time, speaker, title, id string) cell {
	heading := cell{{cyan, at.UTC().Format(time.DateOnly)}, {bold, speaker}, {plain, title}}
	if !a.hideIDs {
		heading = append(heading, span{dim, id})
	}
	return heading
}

func (a *app) printExplanation(r yore.Result) {
	if r.Explain == nil {
		return
	}
	sum := fmt.Sprintf("score %.2f =", r.Score)
	for i, share := range r.Explain.Shares {
		switch {
		case share.Score < 0:
			sum += " -"
		case i > 0:
			sum += " +"
		}
		sum += fmt.Sprintf(" %.2f %s", max(share.Score, -share.Score), share.Channel)
	}
	a.out.line(indent+indent, styled(dim, fmt.Sprintf("%s; relevance %.2f", sum, r.Relevance)))
	if len(r.Explain.Path) > 0 {
		a.out.line(indent+indent, styled(dim, "via "+strings.Join(r.Explain.Path, " → ")))
	}
}
