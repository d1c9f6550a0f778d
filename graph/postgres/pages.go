package postgres

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
	"github.com/yore/yore/temporal"
)

// A statement about timelines takes them as $2 to $5, and calls each q.
const (
	timelineArrays = "$2::bigint[], $3::integer[], $4::bytea[], $5::bigint[]"
	timelineNames  = "entity, side, predicate, context"
	inTimeline     = `scope = $1 and p.entity = q.entity and p.side = q.side
		and p.predicate = q.predicate and p.context = q.context`
)

func timelineColumns[T any](rows []T, timeline func(*T) *graph.TimelineKey, more ...any) []any {
	return append([]any{
		column(rows, func(r *T) int64 { return keyColumn(timeline(r).Entity) }),
		column(rows, func(r *T) int32 { return int32(timeline(r).Side) }),
		column(rows, func(r *T) []byte { return []byte(timeline(r).Predicate) }),
		column(rows, func(r *T) int64 { return keyColumn(timeline(r).Context) }),
	}, more...)
}

func (t *tx) Shared(scope graph.Scope, timelines []graph.TimelineKey) ([]bool, error) {
	var place int
	shared := make([]bool, len(timelines))
	err := t.queryIn(scope, len(timelines), []any{&place}, func() { shared[place-1] = true },
		`select place from unnest(`+timelineArrays+`) with ordinality q (`+timelineNames+`, place),
		lateral (select from pages p where `+inTimeline+` and lane = $6 limit 1) found`,
		timelineColumns(timelines, func(s *graph.TimelineKey) *graph.TimelineKey { return s }, keyColumn(0))...)
	return shared, err
}

func (t *tx) Pages(scope graph.Scope, queries []graph.PageQuery) ([][]graph.Page, error) {
	type query = graph.PageQuery
	const inPartition = "select p.lane, start, detail from pages p where not whole and " + inTimeline + " and p.lane = q.lane"
	var (
		place            int
		partition, start int64
		detail           []byte
	)
	found := make([][]graph.Page, len(queries))
	err := t.queryIn(scope, len(queries), []any{&place, &partition, &start, &detail}, func() {
		page := graph.Page{Timeline: queries[place-1].Timeline, Partition: keyFrom(partition), Start: temporal.Instant(start)}
		decode(t, detail, &page, (*codec.Codec).Page)
		found[place-1] = append(found[place-1], page)
	}, `select place, found.* from unnest(`+timelineArrays+`, $6::bigint[], $7::bigint[], $8::bigint[], $9::boolean[])
		with ordinality q (`+timelineNames+`, lane, since, through, whole, place), lateral (
			(select p.lane, start, detail from pages p where whole and `+inTimeline+` offset 0) union all
			(`+inPartition+` and start < since order by start desc limit 1) union all
			(`+inPartition+` and start between since and through offset 0) union all
			(`+inPartition+` and start > through order by start limit 1)
		) found`, timelineColumns(queries, func(q *query) *graph.TimelineKey { return &q.Timeline },
		column(queries, func(q *query) int64 { return keyColumn(q.Partition) }),
		column(queries, func(q *query) int64 { return int64(q.From) }),
		column(queries, func(q *query) int64 { return int64(q.Through) }),
		column(queries, func(q *query) bool { return q.Whole }))...)
	for _, pages := range found {
		slices.SortFunc(pages, func(a, b graph.Page) int {
			return cmp.Or(cmp.Compare(a.Partition, b.Partition), cmp.Compare(a.Start, b.Start))
		})
	}
	return found, err
}

type pageKey struct {
	graph.TimelineKey
	partition, start int64
}

func keyOfPage(p *graph.Page) pageKey {
	return pageKey{p.Timeline, keyColumn(p.Partition), int64(p.Start)}
}

func pageColumns(keys []pageKey, more ...any) []any {
	return append(timelineColumns(keys, func(k *pageKey) *graph.TimelineKey { return &k.TimelineKey },
		column(keys, func(k *pageKey) int64 {
			return k.partition
		}), column(keys, func(k *pageKey) int64 { return k.start }),
	), more...)
}

func (t *tx) PutPages(scope graph.Scope, stale, fresh []graph.Page) error {
	keys, replaced := column(fresh, keyOfPage), make(map[pageKey]bool, len(fresh))
	for _, key := range keys {
		replaced[key] = true
	}
	gone := slices.DeleteFunc(column(stale, keyOfPage), func(key pageKey) bool { return replaced[key] })
	return cmp.Or(
		t.execIn(scope, len(gone), `delete from pages where ctid = any (array(
			select found.ctid from unnest(`+timelineArrays+`, $6::bigint[], $7::bigint[]) q (`+timelineNames+`, lane, start),
			lateral (select ctid from pages p where `+inTimeline+` and p.lane = q.lane and p.start = q.start limit 1) found))`,
			pageColumns(gone)...),
		t.execIn(scope, len(fresh), `insert into pages (scope, `+timelineNames+`, lane, start, detail)
			select $1, * from unnest(`+timelineArrays+`, $6::bigint[], $7::bigint[], $8::bytea[])
			on conflict (scope, `+timelineNames+`, lane, start) do update set detail = excluded.detail`,
			pageColumns(keys, details(fresh, (*codec.Codec).Page))...),
	)
}
