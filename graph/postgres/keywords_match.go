package postgres

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// These bound the work of a search. Candidates come from so many postings of the rarest terms, the latest first.
// Commoner terms add to their scores, but bring no candidates of their own.
const (
	candidatePostings = 4096 // or more, for many hits
	postingsPerHit    = 50
)

// A postingList is where one term's postings in one segment are.
type postingList struct {
	segment, base, block int64
	start, end           int32
}

func (l *postingList) size() int { return int(l.end - l.start) }

func frequency(lists []postingList) (docs int) {
	for i := range lists {
		docs += lists[i].size()
	}
	return docs
}

func (x *keywordIndex) meanLength() float64 { return float64(x.length) / float64(max(x.docs, 1)) }

// lookUp returns an index and the lists of each term. It asks for a term once, though a search first weighs it and
// then matches it.
func (t *tx) lookUp(scope graph.Scope, kind graph.Kind, terms []string) (*keywordIndex, [][]postingList, error) {
	id, err := t.readable(scope)
	if err != nil {
		return nil, nil, err
	}
	x, err := t.keywordIndex(id, kind)
	if err != nil {
		return nil, nil, err
	}
	hashes := column(terms, func(term *string) int64 { return hash64(*term) })
	unknown := map[int64][]postingList{}
	for _, hash := range hashes {
		if _, known := x.lists[hash]; !known {
			unknown[hash] = nil
		}
	}
	if len(unknown) > 0 && x.docs > 0 {
		var (
			term int64
			l    postingList
		)
		err = t.query([]any{&term, &l.segment, &l.base, &l.block, &l.start, &l.end},
			func() { unknown[term] = append(unknown[term], l) },
			`select term, s.segment, base, last, ends[place], ends[place + 1]
			from unnest($3::bigint[], $4::bigint[]) s (segment, base), unnest($5::bigint[]) term, lateral (
				select last, terms, ends, width_bucket(term, terms) as place from keyword_blocks
				where scope = $1 and kind = $2 and segment = s.segment and last >= term order by last limit 1
			) block where terms[place] = term`, x.scope, x.kind, x.segments, x.bases, slices.Sorted(maps.Keys(unknown)))
		maps.Copy(x.lists, unknown)
	}
	return x, column(hashes, func(hash *int64) []postingList { return x.lists[*hash] }), err
}

func (t *tx) TermStats(scope graph.Scope, kind graph.Kind, terms []string) (graph.TermStats, error) {
	x, lists, err := t.lookUp(scope, kind, terms)
	if err != nil {
		return graph.TermStats{}, err
	}
	frequencies := column(lists, func(l *[]postingList) int { return frequency(*l) })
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
		hits, err := t.rank(x, plan, view, len(terms), depth, limit)
		if err != nil || len(hits) == limit || depth >= total {
			for i := range hits {
				hits[i].Ref.Scope = scope
			}
			return hits, err
		}
	}
}

// A plannedList is a list's part in a search.
type plannedList struct {
	postingList
	term   int32
	weight float64
	probe  int32 // its place among the lists of its segment that only add to scores; 0 if it brings candidates
}

// planMatch takes candidates from budget postings of the rarest terms. It leaves out segments without candidates.
func planMatch(terms []graph.Term, lists [][]postingList, budget int) (plan []plannedList) {
	var all []plannedList
	for i, term := range terms {
		for _, list := range lists[i] {
			all = append(all, plannedList{postingList: list, term: int32(i), weight: max(term.Weight, 1e-9)})
		}
	}
	docs := column(lists, func(l *[]postingList) int { return frequency(*l) })
	slices.SortFunc(all, func(a, b plannedList) int {
		return cmp.Or(docs[a.term]-docs[b.term], int(a.term-b.term), cmp.Compare(b.segment, a.segment))
	})
	probes := map[int64]int32{} // for each segment with candidates
	for _, l := range all {
		if taken := min(budget, l.size()); taken > 0 {
			latest := l
			latest.start = l.end - int32(taken)
			plan, probes[l.segment], budget, l.end = append(plan, latest), 0, budget-taken, latest.start
		}
		if _, wanted := probes[l.segment]; wanted && l.size() > 0 {
			probes[l.segment]++
			l.probe = probes[l.segment]
			plan = append(plan, l)
		}
	}
	return plan
}

// earned is what a posting adds to a score: a [graph.Saturation], with its parameters in $11 to $13.
func earned(weight, posting string) string {
	return fmt.Sprintf("%s * $11::float8 / (1 + ($12::float8 + $13::float8 * (%s >> 3 & %d)) / (%[2]s %% %[4]d + 1))",
		weight, posting, longest, mostCount)
}

// upTo finds in a list, by halving, the posting of the document doc, or else an earlier one.
func upTo(list string) string { return list + "[width_bucket(doc << 16 | 65535, " + list + ")]" }

// rankSQL scores the candidates of each segment, which has up to so many lists to probe. Of the best $14, it returns
// the best $15 that are in view: a row with the score, and one for each posting.
//
// Long lists are copied as seldom as can be: a slice is made element by element, so array_cat fetches a whole block
// instead, and the scan for each segment's candidates passes over taken alone.
func rankSQL(kind graph.Kind, probes int32) string {
	var columns, added strings.Builder
	for i := int32(1); i <= probes; i++ {
		fmt.Fprintf(&columns, ", max(postings) filter (where probe = %d) as l%[1]d", i)
		fmt.Fprintf(&columns, ", max(weight) filter (where probe = %d) as w%[1]d", i)
		found, weight := upTo(fmt.Sprint("l", i)), fmt.Sprint("w", i)
		fmt.Fprintf(&added, " + case when %s >> 16 = doc then %s else 0 end", found, earned(weight, found))
	}
	table := map[graph.Kind]string{graph.KindPassage: "passages", graph.KindFact: "facts"}[kind]
	return `with lists as materialized (
		select l.*, (
			select case when start = 0 and stop = ends[cardinality(ends)] then array_cat(postings, null)
				else postings[start + 1 : stop] end from keyword_blocks
			where scope = $1 and kind = $2 and segment = l.segment and last = block
		) as postings
		from unnest($3::bigint[], $4::bigint[], $5::bigint[], $6::integer[], $7::integer[], $8::integer[],
			$9::float8[], $10::integer[]) l (segment, base, block, start, stop, term, weight, probe)
	), taken as materialized (
		select segment, weight, postings from lists where probe = 0
	), ranked as (
		select segment, doc, base + doc as num, (score` + added.String() + `)::real as score
		from (select segment, base` + columns.String() + ` from lists group by 1, 2) s, lateral (
			select p >> 16 as doc, sum(` + earned("weight", "p") + `) as score
			from (select weight, unnest(postings) as p from taken where segment = s.segment) each
			group by 1
		) candidates order by 4 desc, 3 desc limit $14
	), hits as materialized (
		select * from ranked where (
			select in_view(beliefs, $16, $17, $18) from ` + table + ` where scope = $1 and num = ranked.num
		) is not null order by score desc, num desc limit $15
	)
	select num, score, null, null from hits
	union all
	select num, null, term, ` + upTo("postings") + ` from hits join lists using (segment)
	where ` + upTo("postings") + ` >> 16 = doc`
}

// rank returns the best limit documents in view among the best depth, the later of equals first.
func (t *tx) rank(x *keywordIndex, plan []plannedList, view graph.View, terms, depth, limit int) ([]graph.Hit, error) {
	type list = plannedList
	s, probes := graph.SaturationAt(x.meanLength()), column(plan, func(l *list) int32 { return l.probe })
	var (
		num     uint32
		score   *float32
		term, p *int32
	)
	hits, scores := map[uint32]graph.Hit{}, map[uint32]float32{}
	err := t.query([]any{&num, &score, &term, &p}, func() {
		if score != nil {
			scores[num] = *score
			return
		}
		if _, seen := hits[num]; !seen {
			hits[num] = graph.Hit{Ref: graph.Ref{Num: num}, Length: lengthOf(*p), Counts: make([]int, terms)}
		}
		hits[num].Counts[*term] = countOf(*p)
	}, rankSQL(graph.Kind(x.kind), slices.Max(probes)), x.scope, x.kind,
		column(plan, func(l *list) int64 { return l.segment }), column(plan, func(l *list) int64 { return l.base }),
		column(plan, func(l *list) int64 { return l.block }), column(plan, func(l *list) int32 { return l.start }),
		column(plan, func(l *list) int32 { return l.end }), column(plan, func(l *list) int32 { return l.term }),
		column(plan, func(l *list) float64 { return l.weight }), probes, s.Ceiling, s.Half, s.HalfPerTerm, depth, limit,
		int64(min(view.KnownAt, temporal.Forever-1)), int64(view.AsOf), view.All)
	return slices.SortedFunc(maps.Values(hits), func(a, b graph.Hit) int {
		return cmp.Or(cmp.Compare(scores[b.Ref.Num], scores[a.Ref.Num]), cmp.Compare(b.Ref.Num, a.Ref.Num))
	}), err
}
