package postgres

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// candidatePostings bounds the work of a search. Candidates come from so many postings of the rarest terms, the latest
// first. Commoner terms add to their scores, but bring no candidates of their own.
const candidatePostings = 8192

// A postingList is where one term's postings in one segment are.
type postingList struct {
	segment, base, block int64
	start, end           int32
	peak                 posting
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
	var unknown []int64
	for _, hash := range hashes {
		if _, known := x.lists[hash]; !known {
			unknown, x.lists[hash] = append(unknown, hash), nil
		}
	}
	if len(unknown) > 0 && x.docs > 0 {
		var (
			term int64
			l    postingList
		)
		err = t.query([]any{&term, &l.segment, &l.base, &l.block, &l.start, &l.end, &l.peak},
			func() { x.lists[term] = append(x.lists[term], l) },
			`select term, s.segment, base, last, ends[place], ends[place + 1], peaks[place]
			from unnest($3::bigint[], $4::bigint[]) s (segment, base), unnest($5::bigint[]) term, lateral (
				select last, terms, ends, peaks, width_bucket(term, terms) as place from keyword_blocks
				where scope = $1 and kind = $2 and segment = s.segment and last >= term order by last limit 1
			) block where terms[place] = term`, x.scope, x.kind, x.segments, x.bases, unknown)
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
		plan := planMatch(terms, lists, x.meanLength(), max(candidatePostings, 2*depth))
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
	term   int
	weight float64
	leads  bool    // its documents are candidates
	rest   float64 // the most that the lists of its segment that do not lead can add to a score
}

// planMatch lets the rarest terms lead, until they have budget postings. It leaves out segments without candidates.
func planMatch(terms []graph.Term, lists [][]postingList, meanLength float64, budget int) (plan []plannedList) {
	for i, term := range terms {
		for _, list := range lists[i] {
			plan = append(plan, plannedList{postingList: list, term: i, weight: max(term.Weight, 1e-9)})
		}
	}
	docs := column(lists, func(l *[]postingList) int { return frequency(*l) })
	slices.SortFunc(plan, func(a, b plannedList) int {
		return cmp.Or(cmp.Compare(docs[a.term], docs[b.term]), cmp.Compare(a.term, b.term), cmp.Compare(b.segment, a.segment))
	})
	led, rest := map[int64]bool{}, map[int64]float64{}
	for i := range plan {
		if l := &plan[i]; budget > 0 {
			l.leads, led[l.segment], budget = true, true, budget-l.size()
		} else {
			rest[l.segment] += l.weight * graph.Saturate(countOf(l.peak), lengthOf(l.peak), meanLength)
		}
	}
	for i := range plan {
		plan[i].rest = rest[plan[i].segment]
	}
	return slices.DeleteFunc(plan, func(l plannedList) bool { return !led[l.segment] })
}

const (
	// earned is what the posting p adds to a score: [graph.Saturation], with its parameters in $12 to $14.
	earned = `weight * $12::float8 * ((p & 7) + 1) / ((p & 7) + 1 + $13::float8 + $14::float8 * (p >> 3 & 8191))`
	// probed searches a list for each of docs, by halving, and gives the postings that it finds as p.
	probed = `lateral (
		select doc, postings[width_bucket(doc << 16 | 65535, postings)] as p from (select unnest(docs) as doc) wanted offset 0
	) probe where p >> 16 = doc`
)

// rankSQL sums the leading lists, and probes the others for those candidates that could still be among the best $15.
// It returns the postings of the best $16 of these that are in view.
func rankSQL(table string) string {
	return `with lists as materialized (
		select l.*, (
			select postings[start + 1 : stop] from keyword_blocks
			where scope = $1 and kind = $2 and segment = l.segment and last = block
		) as postings
		from unnest($3::bigint[], $4::bigint[], $5::bigint[], $6::integer[], $7::integer[], $8::integer[], $9::float8[],
			$10::boolean[], $11::float8[]) l (segment, base, block, start, stop, term, weight, leads, rest)
	), candidates as materialized (
		select base + (p >> 16) as num, min(segment) as segment, min(rest) as rest, sum(` + earned + `) as score
		from (select segment, base, weight, rest, unnest(postings) as p from lists where leads) led group by 1
	), contenders as materialized (
		select num, segment, score from candidates where score + rest >= coalesce(
			(select score * 0.999999 from candidates order by score desc offset $15::bigint - 1 limit 1), 0)
	), ranked as (
		select num, min(segment) as segment, sum(score)::real as score from (
			select * from contenders
			union all
			select base + doc, segment, ` + earned + `
			from (select segment, array_agg((num & 32767)::integer) as docs from contenders group by 1) c
			join lists using (segment), ` + probed + ` and not leads
		) parts group by num order by score desc, num desc limit $15
	), hits as materialized (
		select * from ranked where (
			select in_view(beliefs, $17, $18, $19) from ` + table + ` where scope = $1 and num = ranked.num
		) is not null order by score desc, num desc limit $16
	)
	select num, score, null, null from hits
	union all
	select base + doc, null, term, p
	from (select segment, array_agg((num & 32767)::integer) as docs from hits group by 1) h
	join lists using (segment), ` + probed
}

var rankStatements = [...]string{graph.KindPassage: rankSQL("passages"), graph.KindFact: rankSQL("facts")}

// rank returns the best limit documents in view among the best depth, the later of equals first.
func (t *tx) rank(x *keywordIndex, plan []plannedList, view graph.View, terms, depth, limit int) ([]graph.Hit, error) {
	type list = plannedList
	s := graph.SaturationAt(x.meanLength())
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
	}, rankStatements[x.kind], x.scope, x.kind,
		column(plan, func(l *list) int64 { return l.segment }), column(plan, func(l *list) int64 { return l.base }),
		column(plan, func(l *list) int64 { return l.block }), column(plan, func(l *list) int32 { return l.start }),
		column(plan, func(l *list) int32 { return l.end }), column(plan, func(l *list) int32 { return int32(l.term) }),
		column(plan, func(l *list) float64 { return l.weight }), column(plan, func(l *list) bool { return l.leads }),
		column(plan, func(l *list) float64 { return l.rest }), s.Ceiling, s.Half, s.HalfPerTerm, depth, limit,
		int64(min(view.KnownAt, temporal.Forever-1)), int64(view.AsOf), view.All)
	return slices.SortedFunc(maps.Values(hits), func(a, b graph.Hit) int {
		return cmp.Or(cmp.Compare(scores[b.Ref.Num], scores[a.Ref.Num]), cmp.Compare(b.Ref.Num, a.Ref.Num))
	}), err
}
