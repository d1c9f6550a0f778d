package postgres

import (
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
	"github.com/yore/yore/temporal"
)

// A memo is what a transaction has read. Nothing can change under one that does not write, so that asks for nothing
// twice, and may ask ahead. In one that writes, the maps are nil.
type memo struct {
	rows  map[rowName][]byte
	tags  map[tagName][]uint64
	edges map[edgeSearch]map[graph.Key][]graph.Edge
}

func newMemo() memo {
	return memo{map[rowName][]byte{}, map[tagName][]uint64{}, map[edgeSearch]map[graph.Key][]graph.Edge{}}
}

// orFresh returns a map of a memo, or one for a single call if there is none.
func orFresh[K comparable, V any](kept map[K]V) map[K]V {
	if kept == nil {
		return map[K]V{}
	}
	return kept
}

type rowName struct {
	table string
	graph.Ref
}

// keepRow notes the detail of a row that came along with something else.
func (m memo) keepRow(table string, scope graph.Scope, num uint32, detail []byte) {
	if m.rows != nil && detail != nil {
		m.rows[rowName{table, graph.Ref{Scope: scope, Num: num}}] = detail
	}
}

// numbered returns those of some rows of a table that exist, in the order asked.
func numbered[T any](
	t *tx, table string, scope graph.Scope, nums []uint32, layout func(*codec.Codec, *T), blank func(uint32) T,
) ([]T, error) {
	if len(nums) == 0 {
		return nil, t.failed
	}
	known := orFresh(t.rows)
	name := func(num uint32) rowName { return rowName{table, graph.Ref{Scope: scope, Num: num}} }
	missing := slices.DeleteFunc(slices.Clone(nums), func(num uint32) bool { return known[name(num)] != nil })
	var (
		num    uint32
		detail []byte
	)
	if err := t.queryIn(scope, len(missing), []any{&num, &detail}, func() { known[name(num)] = detail },
		`select wanted, detail from unnest($2::bigint[]) wanted,
		lateral (select detail from `+table+` where scope = $1 and num = wanted limit 1) found`, bigints(missing)); err != nil {
		return nil, err
	}
	rows := make([]T, 0, len(nums))
	for _, num := range nums {
		if detail := known[name(num)]; detail != nil {
			rows = append(rows, blank(num))
			decode(t, detail, &rows[len(rows)-1], layout)
		}
	}
	return rows, t.failed
}

// firstInView returns up to limit of some rows' numbers, for those that are in view. Their details come along.
func (t *tx) firstInView(
	table string, scope graph.Scope, view graph.View, nums []uint32, limit int,
) (shown []uint32, _ error) {
	var (
		num    uint32
		detail []byte
	)
	err := t.queryIn(scope, len(nums), []any{&num, &detail}, func() {
		shown = append(shown, num)
		t.keepRow(table, scope, num, detail)
	}, `select wanted, detail from unnest($2::bigint[]) with ordinality asked (wanted, place), lateral (
		select detail from `+table+` where scope = $1 and num = wanted and in_view(beliefs, $3, $4, $5) is not null limit 1
	) found order by place limit $6`, bigints(nums), int64(min(view.KnownAt, temporal.Forever-1)), int64(view.AsOf), view.All, limit)
	return shown, err
}
