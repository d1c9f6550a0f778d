package eval

import (
	"slices"
	"time"
	"unicode/utf8"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/query"
)

const charsPerToken = 4

// A tally gathers the outcomes of questions.
type tally struct {
	recalls, chains []float64
	chars           int
	times           []time.Duration
}

func (t *tally) add(q question, results []query.Result, took time.Duration) {
	t.times = append(t.times, took)
	for _, r := range results {
		t.chars += utf8.RuneCountInString(r.Text)
	}
	if len(q.Evidence) > 0 {
		t.recalls = append(t.recalls, float64(countFound(q.Evidence, results, comesFrom))/float64(len(q.Evidence)))
	}
	if len(q.Facts) > 0 {
		t.chains = append(t.chains, float64(countFound(q.Facts, results, joins)/len(q.Facts))) // all or nothing
	}
}

func countFound[T any](labels []T, results []query.Result, meets func(query.Result, T) bool) (found int) {
	for _, label := range labels {
		if slices.ContainsFunc(results, func(r query.Result) bool { return meets(r, label) }) {
			found++
		}
	}
	return found
}

// comesFrom looks at the first source alone, or a fact that was often repeated would count as many results.
func comesFrom(r query.Result, want graph.Source) bool {
	return len(r.Sources) > 0 && r.Sources[0].Episode == want.Episode &&
		(want.Turn == "" || r.Sources[0].Turn == want.Turn)
}

// joins ignores the predicate and the order, since the vocabulary may rename or reverse a relation.
func joins(r query.Result, triple []string) bool {
	if r.Fact == nil {
		return false
	}
	subject, object, a, b := fold(r.Fact.Subject), fold(r.Fact.Object), fold(triple[0]), fold(triple[2])
	return subject == a && object == b || subject == b && object == a
}

func (t *tally) score(category string) Score {
	n := len(t.times)
	slices.Sort(t.times)
	percentile := func(p int) float64 { return float64(t.times[(n*p+99)/100-1]) / float64(time.Millisecond) }
	return Score{
		Category: category, Questions: n, Recall: mean(t.recalls), WholeChain: mean(t.chains),
		Tokens: float64(t.chars) / charsPerToken / float64(n), P50: percentile(50), P95: percentile(95),
	}
}

func mean(values []float64) *float64 {
	if len(values) == 0 {
		return nil
	}
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return new(sum / float64(len(values)))
}
