package cli

import (
	"fmt"

	"github.com/yore/yore/internal/eval"
)

func (a *app) printRetrieval(r *eval.Retrieval) {
	title := "Retrieval"
	if len(r.Without) > 0 {
		title += " without " + list(r.Without)
	}
	a.printScores(title, r.Reading)
	a.out.blank()
	var heading []cell
	for _, name := range []string{
		"category", "questions", fmt.Sprintf("recall@%d", r.K), "whole chain", "tokens", "p50 ms", "p95 ms",
	} {
		heading = append(heading, styled(dim, name))
	}
	rows := [][]cell{heading}
	for _, score := range r.Categories {
		rows = append(rows, retrievalRow(styled(plain, score.Category), score, eval.Score{}))
	}
	rows = append(rows, retrievalRow(styled(bold, "all"), r.Overall, eval.Score{}))
	for _, pass := range r.Ablation {
		name := "without " + string(pass.Without[len(pass.Without)-1])
		rows = append(rows, retrievalRow(styled(plain, name), pass.Overall, r.Overall))
	}
	a.out.table(rows)
}

func retrievalRow(name cell, s, base eval.Score) []cell {
	return []cell{
		name, styled(plain, number(s.Questions)),
		shareCell(s.Recall, base.Recall), shareCell(s.WholeChain, base.WholeChain),
		styled(plain, fmt.Sprintf("%.0f", s.Tokens)),
		styled(plain, fmt.Sprintf("%.1f", s.P50)), styled(plain, fmt.Sprintf("%.1f", s.P95)),
	}
}

// shareCell shows a share, and how far it is from base if there is one.
func shareCell(share, base *float64) cell {
	if share == nil {
		return styled(dim, "-")
	}
	c := styled(bold, fmt.Sprintf("%.3f", *share))
	if base != nil {
		c = append(c, span{dim, fmt.Sprintf("(%+.3f)", *share-*base)})
	}
	return c
}
