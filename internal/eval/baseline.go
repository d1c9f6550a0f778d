package eval

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

// A baseline is what recall has to beat: textbook BM25 over the same passages and given facts, with the same stems.
// It knows nothing of context, graphs or time, except that it leaves out what is said after the time asked about.
type baseline map[graph.Scope]*index

type index struct {
	documents []document
	postings  map[string]map[int]float64 // how often each document has a term
	length    float64                    // of all documents
}

type document struct {
	query.Result
	length float64
}

func newBaseline(ctx context.Context, episodes io.Reader, kind string) (baseline, error) {
	b := baseline{}
	for item := range source.Read(ctx, episodes, episodesFile) {
		if item.Err != nil {
			return nil, item.Err
		}
		e := item.Episode
		add := func(r query.Result, turn, words string) {
			if r.At, r.Sources = e.At, []graph.Source{{Episode: e.ID, Turn: turn}}; kind == "" || kind == r.Kind {
				b.add(cmp.Or(e.Scope, graph.User), r, text.Terms(words))
			}
		}
		for turn := range len(e.Turns) + 1 {
			part := e.Part(turn)
			for _, span := range text.Passages(part.Text, graph.MaxPassageChars) {
				said := part.Text[span.Start:span.End]
				add(query.Result{Kind: query.KindPassage, Text: said}, part.ID, e.Title+" "+part.Speaker+" "+said)
			}
		}
		for _, claim := range e.Facts {
			fact := &graph.Fact{Subject: claim.Subject, Predicate: claim.Predicate, Object: claim.Object}
			add(query.Result{Kind: query.KindFact, Text: fact.Text(), Fact: fact}, claim.Turn, fact.Text())
		}
	}
	return b, nil
}

func (b baseline) add(scope graph.Scope, r query.Result, terms []string) {
	if b[scope] == nil {
		b[scope] = &index{postings: map[string]map[int]float64{}}
	}
	x := b[scope]
	for _, term := range terms {
		if x.postings[term] == nil {
			x.postings[term] = map[int]float64{}
		}
		x.postings[term][len(x.documents)]++
	}
	x.documents, x.length = append(x.documents, document{r, float64(len(terms))}), x.length+float64(len(terms))
}

// Recall returns the best documents of the scope, the first written of equals first.
func (b baseline) Recall(_ context.Context, at Setting, req query.Request) ([]query.Result, error) {
	const k1, lengthShare = 1.2, 0.75
	var asOf temporal.Date
	x := b[graph.Scope(at.Scope)]
	if err := asOf.UnmarshalText([]byte(at.AsOf)); err != nil || x == nil {
		return nil, err
	}
	all, scores, found := float64(len(x.documents)), map[int]float64{}, []int{}
	for _, term := range text.KeywordsOf(req.Query) {
		having := float64(len(x.postings[term]))
		for i, count := range x.postings[term] {
			d := x.documents[i]
			if !asOf.IsZero() && temporal.At(d.At) > asOf.Last() {
				continue
			}
			if scores[i] == 0 {
				found = append(found, i)
			}
			half := k1 * (1 - lengthShare + lengthShare*d.length*all/x.length)
			scores[i] += math.Log(1+(all-having+0.5)/(having+0.5)) * count * (k1 + 1) / (count + half)
		}
	}
	slices.SortFunc(found, func(i, j int) int { return cmp.Or(cmp.Compare(scores[j], scores[i]), i-j) })
	results := make([]query.Result, min(len(found), cmp.Or(req.Limit, query.DefaultLimit)))
	for n := range results {
		results[n] = x.documents[found[n]].Result
	}
	return results, nil
}
