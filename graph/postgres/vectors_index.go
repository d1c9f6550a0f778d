package postgres

import (
	"context"
	"fmt"
	"sync"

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

// isIndexed tells whether that index is built.
const isIndexed = "exists (select from pg_index where indexrelid = to_regclass('yore.' || " + hnswName + ") and indisvalid)"

// indexed is the condition of a space's HNSW index. The sums keep the planner from preferring the primary key.
func (id spaceID) indexed() string {
	return fmt.Sprintf("scope + 0 = %d and space + 0 = '%d'::bigint", id.scope, id.space)
}

// halved is what an HNSW index holds. Half precision loses nothing of a byte.
func halved(array, schema string, dimensions int) string {
	return fmt.Sprintf("(%s::%s.halfvec(%d))", array, schema, dimensions)
}

// nextIndex returns the statements that build the index of the largest space that lacks one, if there is room for it.
// The index of a space that is gone is dropped once there is no other room.
func (t *tx) nextIndex() (statements []string, _ error) {
	var (
		id           spaceID
		dimensions   int
		name, schema string
		others       int
		unused       *string
	)
	err := t.query([]any{&id.scope, &id.space, &dimensions, &name, &schema, &others, &unused}, func() {},
		`select scope, space, dimensions, name, schema, others.* from (
			select scope, space, dimensions, `+hnswName+` as name, schema from yore.vector_spaces, `+pgvectorSchema+` e (schema)
			where embedded > $1 and dimensions <= $2 and not `+isIndexed+` order by embedded desc limit 1
		) due, lateral (
			select count(*), min(indexname) filter (where indexname not in (select `+hnswName+` from yore.vector_spaces))
			from pg_indexes where schemaname = 'yore' and starts_with(indexname, 'points_hnsw_') and indexname <> name
		) others`, exactVectors, indexedDimensions)
	if err != nil || name == "" || others >= mostIndexes && unused == nil {
		return nil, err
	}
	drop := func(name string) string {
		return "drop index concurrently if exists " + pgx.Identifier{"yore", name}.Sanitize()
	}
	if others >= mostIndexes {
		statements = append(statements, drop(*unused))
	}
	return append(statements, drop(name), // what is left of a build that was cut off
		fmt.Sprintf("create index concurrently %s on yore.points using hnsw (%s %s.halfvec_cosine_ops) where %s",
			name, halved("coordinates", schema, dimensions), schema, id.indexed())), nil
}

func (t *tx) lookForDueIndex() error {
	statements, err := t.nextIndex()
	t.indexDue = len(statements) > 0
	return err
}

// An indexer builds indexes in the background, where no write waits for them. Until then a search is exact.
type indexer struct {
	busy sync.Mutex // held by the goroutine that builds
	err  error      // of the last build
}

func (x *indexer) wait() error {
	x.busy.Lock()
	defer x.busy.Unlock()
	return x.err
}

// buildIndexes starts on the indexes that are due, unless a server is at them. What it misses, a later write finds.
func (s *Store) buildIndexes(ctx context.Context) {
	x := &s.indexer
	if !x.busy.TryLock() {
		return
	}
	go func() {
		defer x.busy.Unlock()
		if x.err = s.buildDueIndexes(context.WithoutCancel(ctx)); x.err != nil {
			x.err = fmt.Errorf("all is saved, but search by meaning stays slow until its index can be built: %w", x.err)
		}
	}()
}

func (s *Store) buildDueIndexes(ctx context.Context) error {
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	var more bool
	err = conn.QueryRow(ctx, "select pg_try_advisory_lock("+indexLock+")").Scan(&more)
	for more && err == nil {
		var statements []string
		err = s.transactOn(ctx, conn, glancing, func(t *tx) (err error) { statements, err = t.nextIndex(); return err })
		for i := 0; i < len(statements) && err == nil; i++ {
			_, err = conn.Exec(ctx, statements[i])
		}
		more = len(statements) > 0
	}
	return explain(err)
}
