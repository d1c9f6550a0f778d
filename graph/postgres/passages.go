package postgres

import (
	"strconv"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
	"github.com/yore/yore/temporal"
)

func (t *tx) Passages(scope graph.Scope, nums []uint32) ([]graph.PassageRow, error) {
	return numbered(t, "passages", scope, nums, (*codec.Codec).Passage,
		func(num uint32) graph.PassageRow { return graph.PassageRow{Num: num} })
}

func (t *tx) PutPassages(scope graph.Scope, rows []graph.PassageRow) error {
	return t.execIn(scope, len(rows), `insert into passages (scope, num, beliefs, detail)
		select $1, num, beliefs::bigint[], detail
		from unnest($2::bigint[], $3::text[], $4::bytea[]) given (num, beliefs, detail)
		on conflict (scope, num) do update set beliefs = excluded.beliefs, detail = excluded.detail`,
		column(rows, func(p *graph.PassageRow) int64 { return int64(p.Num) }),
		column(rows, func(p *graph.PassageRow) string { return beliefsColumn(p.Beliefs) }),
		details(rows, (*codec.Codec).Passage))
}

// beliefsColumn spells the array that in_view takes. An array of arrays could not have rows of different lengths.
func beliefsColumn(beliefs graph.Beliefs) string {
	array := append(make([]byte, 0, 96), '{')
	for _, b := range beliefs {
		for _, instant := range [...]temporal.Instant{b.Known.From, b.Known.Until, b.Valid.From, b.Valid.Until} {
			if len(array) > 1 {
				array = append(array, ',')
			}
			array = strconv.AppendInt(array, int64(instant), 10)
		}
	}
	return string(append(array, '}'))
}
