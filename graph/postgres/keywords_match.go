package postgres

import (
	"cmp"
	"math"
	"slices"

	"github.com/yore/yore/graph"
)

// These bound the work of a search. Candidates come from so many postings of the rarest terms, the latest first.
// Commoner terms add to their scores, but bring no candidates of their own.
const (
	candidatePostings = 4096 // or more, for many hits
	postingsPerHit    = 50
)

func (x *keywordIndex) meanLength() float64 { return float64(x.length) / float64(max(x.docs, 1)) }

func (t *tx) TermStats(scope graph.Scope, kind graph.Kind, terms []string) (graph.TermStats, error) {
	x, lists, err := t.lookUp(scope, kind, terms)
	if err != nil {
		return graph.TermStats{}, err
	}
	frequencies := column(lists, func(l *[]*postingList) int { return frequency(*l) })
	return graph.TermStats{Docs: int(x.docs), MeanLength: x.meanLength(), Frequency: frequencies}, nil
}

func (t *tx) Match(
	scope graph.Scope, view graph.View, kind graph.Kind, terms []graph.Term, limit int,
) ([]graph.Hit, error) {
	x, lists, err := t.lookUp(scope, kind, column(terms, func(term *graph.Term) string { return term.Text }))
	total := frequency(slices.Concat(lists...))
	if err != nil || total == 0 || limit <= 0 {
		return nil, err
	}
	// Most documents are in view, so rank a few more than are wanted, and rank again with more only if need be.
	for depth := 2 * min(limit, total); ; depth *= 8 {
		plan := planMatch(terms, lists, max(candidatePostings, postingsPerHit*min(limit, total), 2*depth))
		if err := t.readLong(x, plan.lists()); err != nil {
			return nil, err
		}
		nums, err := t.firstInView(tableOf[kind], scope, view, plan.best(depth, x.meanLength()), limit)
		if err != nil || len(nums) == limit || depth >= total {
			return column(nums, func(num *uint32) graph.Hit { return plan.hit(graph.Ref{Scope: scope, Num: *num}, len(terms)) }), err
		}
	}
}

var tableOf = [...]string{graph.KindPassage: "passages", graph.KindFact: "facts"}

// A matchPlan has the lists of each segment that has candidates, under the segment's number.
type matchPlan map[int64][]plannedList

// A plannedList is a list's part in a search.
type plannedList struct {
	*postingList
	term   int
	weight float64
	taken  int // how many of its last postings are candidates
}

// planMatch takes candidates from budget postings of the rarest terms.
func planMatch(terms []graph.Term, lists [][]*postingList, budget int) matchPlan {
	var all []plannedList
	for i, term := range terms {
		for _, list := range lists[i] {
			all = append(all, plannedList{postingList: list, term: i, weight: max(term.Weight, 1e-9)})
		}
	}
	docs := column(lists, func(l *[]*postingList) int { return frequency(*l) })
	slices.SortFunc(all, func(a, b plannedList) int {
		return cmp.Or(docs[a.term]-docs[b.term], a.term-b.term, cmp.Compare(b.segment, a.segment))
	})
	plan := matchPlan{}
	for _, l := range all {
		if l.taken = min(budget, l.size); l.taken > 0 || plan[l.segment] != nil {
			plan[l.segment], budget = append(plan[l.segment], l), budget-l.taken
		}
	}
	return plan
}

func (plan matchPlan) lists() (all []*postingList) {
	for _, lists := range plan {
		for _, l := range lists {
			all = append(all, l.postingList)
		}
	}
	return all
}

// best returns the numbers of the best candidates, the later of equals first.
func (plan matchPlan) best(count int, meanLength float64) []uint32 {
	var ranked []uint64 // the bits of a score, which sort as it does, and then a number
	for _, lists := range plan {
		docs := candidatesIn(lists)
		scores := make([]float64, len(docs))
		for _, l := range lists {
			rest := l.postings
			for i, doc := range docs {
				if rest = seek(rest, doc); len(rest) > 0 && docOf(rest[0]) == doc {
					scores[i] += l.weight * graph.Saturate(countOf(rest[0]), lengthOf(rest[0]), meanLength)
				}
			}
		}
		for i, doc := range docs {
			ranked = append(ranked, uint64(math.Float32bits(float32(scores[i])))<<32|uint64(lists[0].base+int64(doc)))
		}
	}
	slices.Sort(ranked)
	slices.Reverse(ranked)
	return column(ranked[:min(count, len(ranked))], func(both *uint64) uint32 { return uint32(*both) })
}

// candidatesIn returns the documents that are taken from the lists of one segment, ascending.
func candidatesIn(lists []plannedList) (docs []int32) {
	for _, l := range lists {
		for _, p := range l.postings[l.size-l.taken:] {
			docs = append(docs, docOf(p))
		}
	}
	slices.Sort(docs)
	return slices.Compact(docs)
}

// seek drops the postings of the documents before doc. It is quickest where those are few.
func seek(postings []posting, doc int32) []posting {
	end := 0
	for end < len(postings) && docOf(postings[end]) < doc {
		postings, end = postings[end+1:], 2*end+1
	}
	before, _ := slices.BinarySearch(postings[:min(end, len(postings))], doc<<16)
	return postings[before:]
}

// hit returns what the lists have of a candidate.
func (plan matchPlan) hit(ref graph.Ref, terms int) graph.Hit {
	hit, doc := graph.Hit{Ref: ref, Counts: make([]int, terms)}, int32(ref.Num%segmentSpan)
	for _, lists := range plan {
		for i := 0; i < len(lists) && lists[i].base == baseOf(ref.Num); i++ {
			if rest := seek(lists[i].postings, doc); len(rest) > 0 && docOf(rest[0]) == doc {
				hit.Length, hit.Counts[lists[i].term] = lengthOf(rest[0]), countOf(rest[0])
			}
		}
	}
	return hit
}
