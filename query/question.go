package query

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

const (
	maxTerms     = 64  // as many as a termSet holds; a longer question keeps its rarest
	maxTermsRead = 512 // distinct terms looked up
	priorDocs    = 10  // keeps the weights of a nearly empty store in proportion
	minKnown     = 0.1 // the share of a question's weight that the store must have seen for keywords to count
)

// A question is a query's terms, weighed by how rare they are in the store.
type question struct {
	terms      []graph.Term // those that the store has seen come first
	known      int          // how many of them there are
	index      map[string]int
	rarest     float64 // the weight of a term seen once
	meanLength map[graph.Kind]float64
}

// A termSet has a bit for each term of the question.
type termSet uint64

func firstTerms(n int) termSet { return 1<<n - 1 }

func (s *search) readQuestion() error {
	terms := distinct(text.Terms(s.Query))
	terms = terms[:min(len(terms), maxTermsRead)]
	q := &question{index: map[string]int{}, meanLength: map[graph.Kind]float64{}}
	docs, frequency := priorDocs, make([]int, len(terms))
	for _, kind := range []graph.Kind{graph.KindPassage, graph.KindFact} {
		stats, err := s.snapshot.TermStats(kind, terms)
		if err != nil {
			return err
		}
		docs += stats.Docs
		q.meanLength[kind] = max(stats.MeanLength, 1)
		for i, n := range stats.Frequency {
			frequency[i] += n
		}
	}
	q.weigh(terms, frequency, docs)
	s.question, s.periods = q, s.namedPeriods()
	return nil
}

func (q *question) weigh(terms []string, frequency []int, docs int) {
	q.rarest = idf(1, docs)
	var unseen []graph.Term
	for i, term := range terms {
		if frequency[i] == 0 {
			unseen = append(unseen, graph.Term{Text: term, Weight: q.rarest})
		} else {
			q.terms = append(q.terms, graph.Term{Text: term, Weight: idf(frequency[i], docs)})
		}
	}
	slices.SortStableFunc(q.terms, byRarity)
	q.known = min(len(q.terms), maxTerms)
	q.terms = append(q.terms, unseen...)
	q.terms = q.terms[:min(len(q.terms), maxTerms)]
	for i, term := range q.terms {
		q.index[term.Text] = i
	}
}

func byRarity(a, b graph.Term) int { return cmp.Compare(b.Weight, a.Weight) }

func idf(frequency, docs int) float64 {
	return math.Log(1 + (float64(max(docs-frequency, 0))+0.5)/(float64(frequency)+0.5))
}

// in returns the terms of the question that s holds.
func (q *question) in(s string) termSet {
	var set termSet
	for _, term := range text.Terms(s) {
		if i, ok := q.index[term]; ok {
			set |= 1 << i
		}
	}
	return set
}

func (q *question) all() termSet { return firstTerms(len(q.terms)) }

func (q *question) weight(set termSet) float64 { return set.weight(q.terms) }

func (set termSet) weight(terms []graph.Term) float64 {
	sum := 0.0
	for ; set != 0; set &= set - 1 {
		sum += terms[bits.TrailingZeros64(uint64(set))].Weight
	}
	return sum
}

// coverage returns the share of the question that set accounts for, leaving aside words that nothing could match.
func (q *question) coverage(set termSet) float64 {
	whole := q.weight(set | firstTerms(q.known))
	if whole == 0 {
		return 1
	}
	return q.weight(set) / whole
}

// isFamiliar reports whether the store has seen more of the question than a commonplace word.
func (q *question) isFamiliar() bool {
	return q.known > 0 && q.weight(firstTerms(q.known)) >= minKnown*min(q.weight(q.all()), 4*q.rarest)
}

// distinct returns the first of each value, in order.
func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(values, func(v T) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}
