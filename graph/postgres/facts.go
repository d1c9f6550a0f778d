package postgres

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
	"github.com/yore/yore/temporal"
)

func (t *tx) Facts(scope graph.Scope, nums []uint32) ([]graph.FactRow, error) {
	return numbered(t, "facts", scope, nums, (*codec.Codec).Fact,
		func(num uint32) graph.FactRow { return graph.FactRow{Num: num} })
}

// FactsSince implements [graph.DistantReader].
func (t *tx) FactsSince(scope graph.Scope, link graph.Link, limit int) (rows []graph.FactRow, _ error) {
	var (
		num    uint32
		detail []byte
	)
	err := t.queryIn(scope, limit, []any{&num, &detail}, func() {
		rows = append(rows, graph.FactRow{Num: num})
		decode(t, detail, &rows[len(rows)-1], (*codec.Codec).Fact)
	}, `select num, detail from facts where subject = $2 and -scope = -$1::integer and predicate = $3 and start >= $4
		order by start, id limit $5`, keyColumn(link.Subject), []byte(link.Predicate), int64(link.Start), limit)
	return rows, err
}

func (t *tx) FindFacts(scope graph.Scope, facts []graph.FactKey) ([]uint32, error) {
	var (
		place int
		num   uint32
	)
	nums := make([]uint32, len(facts))
	err := t.queryIn(scope, len(facts), []any{&place, &num}, func() { nums[place-1] = num },
		`select place, num from unnest($2::bigint[], $3::bigint[], $4::bytea[], $5::bigint[])
			with ordinality k (id, subject, predicate, start, place), lateral (
			select num from facts where subject = k.subject and -scope = -$1::integer
				and predicate = k.predicate and start = k.start and id = k.id limit 1
		) found`, factKeyColumns(facts)...)
	return nums, err
}

func factKeyColumns(facts []graph.FactKey) []any {
	return []any{
		column(facts, func(f *graph.FactKey) int64 { return keyColumn(f.ID) }),
		column(facts, func(f *graph.FactKey) int64 { return keyColumn(f.Subject) }),
		column(facts, func(f *graph.FactKey) []byte { return []byte(f.Predicate) }),
		column(facts, func(f *graph.FactKey) int64 { return int64(f.Start) }),
	}
}

func (t *tx) PutFacts(scope graph.Scope, rows []graph.FactRow) error {
	return t.execIn(scope, len(rows), `insert into facts
		(scope, id, subject, predicate, start, object, num, until, beliefs, detail)
		select $1, id, subject, predicate, start, object, num, until, beliefs::bigint[], detail from unnest(
			$2::bigint[], $3::bigint[], $4::bytea[], $5::bigint[], $6::bigint[],
			$7::bigint[], $8::bigint[], $9::text[], $10::bytea[]
		) given (id, subject, predicate, start, object, num, until, beliefs, detail) on conflict (scope, num)
		do update set until = excluded.until, beliefs = excluded.beliefs, detail = excluded.detail`,
		append(factKeyColumns(column(rows, func(f *graph.FactRow) graph.FactKey { return f.FactKey })),
			column(rows, func(f *graph.FactRow) int64 { return keyColumn(f.Object) }),
			column(rows, func(f *graph.FactRow) int64 { return int64(f.Num) }),
			column(rows, untilColumn), column(rows, versionsColumn), details(rows, (*codec.Codec).Fact))...)
}

func untilColumn(f *graph.FactRow) *int64 {
	if valid, believed := f.In(graph.Latest); believed {
		return new(int64(valid.Until))
	}
	return nil
}

func versionsColumn(f *graph.FactRow) string {
	return beliefsColumn(column(f.Versions, func(v *graph.FactVersion) graph.Belief {
		return graph.Belief{Known: v.Known, Valid: temporal.Interval{From: f.Start, Until: v.Until}}
	}))
}
