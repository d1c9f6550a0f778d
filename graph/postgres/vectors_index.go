package postgres

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
)

// Each large space of a scope has an HNSW index of its own, so that no scope's vectors can crowd out another's.
// Any other is searched by comparing every vector.
const (
	exactVectors      = 4096 // up to so many, that is as fast as an index
	mostIndexes       = 64   // each slows the planning of every statement on points
	indexedDimensions = 4000 // pgvector's limits
	mostDimensions    = 16000
)

// pgvectorSchema selects where pgvector is, if its version has iterative scans.
const pgvectorSchema = `(select extnamespace::regnamespace::text from pg_extension
	where extname = 'vector' and extversion !~ '^0\.[0-7]\.')`

// VectorSearch reports whether the database has pgvector 0.8 or later, or will get it with its first write.
// Without it, nothing is found by meaning.
func (s *Store) VectorSearch(ctx context.Context) (available bool, err error) {
	pool, err := s.pool()
	if err != nil {
		return false, err
	}
	err = pool.QueryRow(ctx, "select "+pgvectorSchema+` is not null or to_regclass('yore.head') is null and exists (
		select from pg_available_extension_versions where name = 'vector' and version !~ '^0\.[0-7]\.'
		and (trusted or current_setting('is_superuser')::boolean))`).Scan(&available)
	return available, explain(err)
}

// hnswName names the HNSW index of a row of vector_spaces.
const hnswName = "format('points_hnsw_%s_%s', scope, to_hex(space))"

// indexed is the condition of a space's HNSW index. The sums keep the planner from preferring the primary key.
func (id spaceID) indexed() string {
	return fmt.Sprintf("scope + 0 = %d and space + 0 = '%d'::bigint", id.scope, id.space)
}

// halved is what an HNSW index holds. Half precision loses nothing of a byte.
func halved(array, schema string, dimensions int) string {
	return fmt.Sprintf("(%s::%s.halfvec(%d))", array, schema, dimensions)
}

// indexLargeSpaces builds the HNSW indexes that are due, the largest first, while there is room for them.
func (t *tx) indexLargeSpaces() error {
	var (
		id           spaceID
		dimensions   int
		name, schema string
		due          []string
	)
	if err := t.query([]any{&id.scope, &id.space, &dimensions, &name, &schema}, func() {
		due = append(due, fmt.Sprintf("create index %s on yore.points using hnsw (%s %s.halfvec_cosine_ops) where %s",
			name, halved("coordinates", schema, dimensions), schema, id.indexed()))
	}, `select scope, space, dimensions, `+hnswName+`, schema from yore.vector_spaces, `+pgvectorSchema+` e (schema)
		where embedded > $1 and dimensions <= $2 and to_regclass('yore.' || `+hnswName+`) is null
		order by embedded desc`,
		exactVectors, indexedDimensions); err != nil || len(due) == 0 {
		return err
	}
	room, err := t.roomForIndexes()
	for i := 0; i < min(len(due), room) && err == nil; i++ {
		err = t.exec(due[i])
	}
	return err
}

// roomForIndexes drops the indexes of spaces that are gone only once there is no other room, as that holds up readers.
func (t *tx) roomForIndexes() (room int, _ error) {
	var (
		name   string
		used   bool
		unused []string
	)
	room = mostIndexes
	err := t.query([]any{&name, &used}, func() {
		if room--; !used {
			unused = append(unused, name)
		}
	}, `select indexname, indexname in (select `+hnswName+` from yore.vector_spaces)
		from pg_indexes where schemaname = 'yore' and starts_with(indexname, 'points_hnsw_')`)
	if err != nil || room > 0 || len(unused) == 0 {
		return room, err
	}
	return room + 1, t.exec("drop index " + pgx.Identifier{"yore", slices.Min(unused)}.Sanitize())
}
