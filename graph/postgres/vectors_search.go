package postgres

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// hnswSettings have a search keep 800 candidates, and go on while the view hides too many of them.
const hnswSettings = `select set_config('hnsw.ef_search', '800', true),
	set_config('hnsw.iterative_scan', 'relaxed_order', true)`

// Each statement of a search takes the scope, the space, the query's coordinates, the limit, and then the view.
const (
	// closestFirst takes points in the order of a query, and stops when enough of their passages are in view.
	// The sums keep the planner from walking the primary key.
	closestFirst = `select num, scale, ` + coordinatesOfPoint + ` from (%s) closest, lateral (
		select * from vectors where point = closest.point and scope + 0 = $1 and space + 0 = $2 order by num desc
	) v where (select in_view(beliefs, $5, $6, $7) from passages where scope = $1 and num = v.num) is not null limit $4`
	// inViewFirst compares the query with each passage in view, which suits a view that hides nearly all.
	inViewFirst = `select num, scale, coordinates from (
		select num as number from passages where scope = $1 and in_view(beliefs, $5, $6, $7) is not null
	) shown, lateral (
		select num, scale, ` + coordinatesOfPoint + ` from vectors v
		where scope = $1 and space = $2 and num = number limit 1
	) v order by %s, num desc limit $4`
)

func (t *tx) Nearest(
	scope graph.Scope, view graph.View, space graph.Space, query graph.Vector, limit int,
) ([]graph.Similar, error) {
	id, err := t.readable(scope)
	if err != nil || limit <= 0 || len(query.Values) > mostDimensions {
		return nil, err
	}
	var (
		schema  string
		indexed bool
	)
	within := spaceID{id, hash64(string(space))}
	if err := t.query([]any{&schema, &indexed}, func() {},
		`select schema, `+isIndexed+`
		from vector_spaces, `+pgvectorSchema+` e (schema) where scope = $1 and space = $2 and dimensions = $3`,
		id, within.space, len(query.Values)); err != nil || schema == "" {
		return nil, err
	}
	search := func(sql string) (found []graph.Similar, _ error) {
		var (
			num         uint32
			scale       float32
			coordinates []float32
		)
		err := t.query([]any{&num, &scale, &coordinates}, func() {
			similarity := float32(query.Similarity(vectorAt(coordinates, scale)))
			ref := graph.Ref{Scope: scope, Num: num}
			found = append(found, graph.Similar{Ref: ref, Similarity: float64(similarity)})
		}, sql, id, within.space, coordinatesOf(query), limit,
			int64(min(view.KnownAt, temporal.Forever-1)), int64(view.AsOf), view.All)
		slices.SortFunc(found, func(a, b graph.Similar) int {
			return cmp.Or(cmp.Compare(b.Similarity, a.Similarity), cmp.Compare(b.Ref.Num, a.Ref.Num))
		})
		return found, err
	}
	exact := fmt.Sprintf("coordinates::%s.vector operator(%[1]s.<=>) (select $3::real[]::%[1]s.vector)", schema)
	if !indexed {
		const every = "select point from points where scope = $1 and space = $2 order by "
		return search(fmt.Sprintf(closestFirst, every+exact))
	}
	t.queued.Queue(hnswSettings)
	found, err := search(fmt.Sprintf(closestFirst, fmt.Sprintf(
		"select point from points where %s order by %s operator(%s.<=>) (select %s)", within.indexed(),
		halved("coordinates", schema, len(query.Values)), schema, halved("$3::real[]", schema, len(query.Values)))))
	if err != nil || len(found) == limit {
		return found, err
	}
	return search(fmt.Sprintf(inViewFirst, exact))
}
