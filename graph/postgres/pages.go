package postgres

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

// A statement about slots takes them as $2 to $5, and calls each q.
const (
	slotArrays = "$2::bigint[], $3::integer[], $4::bytea[], $5::bigint[]"
	slotNames  = "entity, side, predicate, context"
	inSlot     = `scope = $1 and p.entity = q.entity and p.side = q.side
		and p.predicate = q.predicate and p.context = q.context`
)

func slotColumns[T any](rows []T, slot func(*T) *graph.Slot, more ...any) []any {
	return append([]any{
		column(rows, func(r *T) int64 { return keyColumn(slot(r).Entity) }),
		column(rows, func(r *T) int32 { return int32(slot(r).Side) }),
		column(rows, func(r *T) []byte { return []byte(slot(r).Predicate) }),
		column(rows, func(r *T) int64 { return keyColumn(slot(r).Context) }),
	}, more...)
}

func (t *tx) Shared(scope graph.Scope, slots []graph.Slot) ([]bool, error) {
	var place int
	shared := make([]bool, len(slots))
	err := t.queryIn(scope, len(slots), []any{&place}, func() { shared[place-1] = true },
		`select place from unnest(`+slotArrays+`) with ordinality q (`+slotNames+`, place),
		lateral (select from pages p where `+inSlot+` and lane = $6 limit 1) found`,
		slotColumns(slots, func(s *graph.Slot) *graph.Slot { return s }, keyColumn(0))...)
	return shared, err
}

func (t *tx) Pages(scope graph.Scope, queries []graph.PageQuery) ([][]graph.Page, error) {
	type query = graph.PageQuery
	const inLane = "select detail from pages p where not whole and " + inSlot + " and p.lane = q.lane"
	var (
		place  int
		detail []byte
	)
	found := make([][]graph.Page, len(queries))
	err := t.queryIn(scope, len(queries), []any{&place, &detail}, func() {
		page := graph.Page{Slot: queries[place-1].Slot}
		decode(t, detail, &page, (*codec.Codec).Page)
		found[place-1] = append(found[place-1], page)
	}, `select place, detail from unnest(`+slotArrays+`, $6::bigint[], $7::bigint[], $8::bigint[], $9::boolean[])
		with ordinality q (`+slotNames+`, lane, since, through, whole, place), lateral (
			(select detail from pages p where whole and `+inSlot+` offset 0) union all
			(`+inLane+` and start < since order by start desc limit 1) union all
			(`+inLane+` and start between since and through offset 0) union all
			(`+inLane+` and start > through order by start limit 1)
		) found`, slotColumns(queries, func(q *query) *graph.Slot { return &q.Slot },
		column(queries, func(q *query) int64 { return keyColumn(q.Lane) }),
		column(queries, func(q *query) int64 { return int64(q.From) }),
		column(queries, func(q *query) int64 { return int64(q.Through) }),
		column(queries, func(q *query) bool { return q.Whole }))...)
	for _, pages := range found {
		slices.SortFunc(pages, func(a, b graph.Page) int {
			return cmp.Or(cmp.Compare(a.Lane, b.Lane), cmp.Compare(a.Start, b.Start))
		})
	}
	return found, err
}

type pageKey struct {
	graph.Slot
	lane, start int64
}

func keyOfPage(p *graph.Page) pageKey { return pageKey{p.Slot, keyColumn(p.Lane), int64(p.Start)} }

func pageColumns(keys []pageKey, more ...any) []any {
	return append(slotColumns(keys, func(k *pageKey) *graph.Slot { return &k.Slot },
		column(keys, func(k *pageKey) int64 { return k.lane }), column(keys, func(k *pageKey) int64 { return k.start }),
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
			select found.ctid from unnest(`+slotArrays+`, $6::bigint[], $7::bigint[]) q (`+slotNames+`, lane, start),
			lateral (select ctid from pages p where `+inSlot+` and p.lane = q.lane and p.start = q.start limit 1) found))`,
			pageColumns(gone)...),
		t.execIn(scope, len(fresh), `insert into pages (scope, `+slotNames+`, lane, start, detail)
			select $1, * from unnest(`+slotArrays+`, $6::bigint[], $7::bigint[], $8::bytea[])
			on conflict (scope, `+slotNames+`, lane, start) do update set detail = excluded.detail`,
			pageColumns(keys, details(fresh, (*codec.Codec).Page))...),
	)
}
