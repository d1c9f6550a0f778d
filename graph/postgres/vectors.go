package postgres

import "github.com/yore/yore/graph"

// A spaceID stands for the vectors that one model made for one scope.
type spaceID struct {
	scope scopeID
	space int64
}

func coordinatesOf(v graph.Vector) []float32 {
	return column(v.Values, func(b *byte) float32 { return float32(int8(*b)) })
}

func vectorAt(coordinates []float32, scale float32) graph.Vector {
	return graph.Vector{Values: column(coordinates, func(x *float32) byte { return byte(int8(*x)) }), Scale: scale}
}

func (t *tx) Embedded(scope graph.Scope) (map[graph.Space]uint32, error) {
	id, err := t.readable(scope)
	if err != nil {
		return nil, err
	}
	var (
		name     []byte
		embedded uint32
	)
	counts := map[graph.Space]uint32{}
	return counts, t.query([]any{&name, &embedded}, func() { counts[graph.Space(name)] = embedded },
		"select name, embedded from vector_spaces where scope = $1", id)
}

func (t *tx) Vectors(scope graph.Scope, space graph.Space, nums []uint32) (rows []graph.VectorRow, _ error) {
	id, err := t.readable(scope)
	if err != nil || len(nums) == 0 {
		return nil, err
	}
	var (
		num         uint32
		text        int64
		scale       float32
		coordinates []float32
	)
	err = t.query([]any{&num, &text, &scale, &coordinates}, func() {
		rows = append(rows, graph.VectorRow{Num: num, Text: graph.Key(text), Vector: vectorAt(coordinates, scale)})
	}, `select num, text, scale, `+coordinatesOfPoint+`
		from unnest($3::bigint[]) with ordinality wanted (number, place), lateral (
			select * from vectors where scope = $1 and space = $2 and num = number limit 1
		) v order by place`, id, hash64(string(space)), bigints(nums))
	return rows, err
}

// coordinatesOfPoint looks up the point of v, a row of vectors in the scope $1 and the space $2.
const coordinatesOfPoint = "(select coordinates from points where scope = $1 and space = $2 and point = v.point)"

func (t *tx) AppendVectors(scope graph.Scope, space graph.Space, rows []graph.VectorRow) error {
	if len(rows) == 0 {
		return nil
	}
	id, err := t.writable(scope)
	if err != nil {
		return err
	}
	type row = graph.VectorRow
	hash, points := hash64(string(space)), column(rows, func(r *row) int64 { return hash64(string(r.Values)) })
	for i := range rows {
		if err := t.exec("insert into points values ($1, $2, $3, $4) on conflict do nothing",
			id, hash, points[i], coordinatesOf(rows[i].Vector)); err != nil {
			return err
		}
	}
	if err := t.exec(`insert into vectors
		select $1, $2, * from unnest($3::bigint[], $4::bigint[], $5::bigint[], $6::real[])`, id, hash,
		column(rows, func(r *row) int64 { return int64(r.Num) }),
		column(rows, func(r *row) int64 { return int64(r.Text) }),
		points, column(rows, func(r *row) float32 { return r.Scale })); err != nil {
		return err
	}
	embedded := rows[len(rows)-1].Num
	err = t.exec(`insert into vector_spaces values ($1, $2, $3, $4, $5)
		on conflict (scope, space) do update set embedded = $5`, id, hash, []byte(space), len(rows[0].Values), embedded)
	if err != nil || t.inDraft || embedded <= exactVectors {
		return err
	}
	return t.lookForDueIndex()
}

// draftPoints makes a draft's table of points, without the HNSW indexes of the real one.
const draftPoints = `create temporary table points (
	like yore.points including storage, primary key (scope, space, point)
) with (toast_tuple_target = 8160);`

// installPoints leaves alone the points that a draft has too, since an HNSW index is slow to take them again.
// scopes lists the numbers of those that are replaced.
func (t *tx) installPoints(scopes string) {
	const same = " where (scope, space, point) = (p.scope, p.space, p.point) offset 0)"
	t.queued.Queue(`delete from yore.points p where scope in (` + scopes + `)
		and not exists (select from pg_temp.points` + same)
	t.queued.Queue(`insert into yore.points select * from pg_temp.points p
		where not exists (select from yore.points` + same)
}
