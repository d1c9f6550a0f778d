package postgres

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
)

func (t *tx) Tag(scope graph.Scope, tags []graph.Tag) error {
	return t.execIn(scope, len(tags), `insert into tags (scope, key, num)
		select $1, * from unnest($2::bigint[], $3::bigint[]) order by 2, 3`,
		column(tags, func(tag *graph.Tag) int64 { return keyColumn(tag.Key) }),
		column(tags, func(tag *graph.Tag) int64 { return int64(tag.Num) }))
}

type tagName struct {
	scope graph.Scope
	key   graph.Key
}

func (t *tx) Tagged(scope graph.Scope, tags []graph.Key) ([][]uint64, error) {
	known := orFresh(t.tags)
	missing := slices.DeleteFunc(slices.Clone(tags), func(key graph.Key) bool {
		_, read := known[tagName{scope, key}]
		return read
	})
	var (
		place int
		num   uint64
	)
	nums := make([][]uint64, len(missing))
	err := t.queryIn(scope, len(missing), []any{&place, &num}, func() { nums[place-1] = append(nums[place-1], num) },
		`select place, num from unnest($2::bigint[]) with ordinality asked (wanted, place),
		lateral (select num from tags where scope = $1 and key = wanted offset 0) found`, keyColumns(missing))
	for i, key := range missing {
		slices.Sort(nums[i])
		known[tagName{scope, key}] = slices.Compact(nums[i])
	}
	return column(tags, func(key *graph.Key) []uint64 { return slices.Clone(known[tagName{scope, *key}]) }), cmp.Or(err, t.failed)
}
