package postgres

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

// Rows are looked up by "lateral (… limit 1)", since the planner may turn a join into a scan of the scope.

func (t *tx) Episodes(scope graph.Scope, ids []string) ([]graph.EpisodeRow, error) {
	rows := column(ids, func(id *string) graph.EpisodeRow { return graph.EpisodeRow{ID: *id} })
	var (
		place  int
		detail []byte
	)
	err := t.queryIn(scope, len(ids), []any{&place, &detail},
		func() { decode(t, detail, &rows[place-1], (*codec.Codec).Episode) },
		`select place, detail from unnest($2::bytea[]) with ordinality asked (wanted, place),
		lateral (select detail from episodes where scope = $1 and id = wanted limit 1) found`,
		column(ids, func(id *string) []byte { return []byte(*id) }))
	return rows, err
}

func (t *tx) ScanEpisodes(scope graph.Scope, after string, limit int) (rows []graph.EpisodeRow, _ error) {
	var id, detail []byte
	err := t.queryIn(scope, limit, []any{&id, &detail}, func() {
		rows = append(rows, graph.EpisodeRow{ID: string(id)})
		decode(t, detail, &rows[len(rows)-1], (*codec.Codec).Episode)
	}, "select id, detail from episodes where scope = $1 and id > $2 order by id limit $3", []byte(after), limit)
	return rows, err
}

func (t *tx) PutEpisodes(scope graph.Scope, rows []graph.EpisodeRow) error {
	return t.execIn(scope, len(rows), `insert into episodes (scope, id, detail)
		select $1, * from unnest($2::bytea[], $3::bytea[]) on conflict (scope, id) do update set detail = excluded.detail`,
		column(rows, func(e *graph.EpisodeRow) []byte { return []byte(e.ID) }), details(rows, (*codec.Codec).Episode))
}
