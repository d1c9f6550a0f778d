package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/yore/yore/graph"
)

// scopedTables are those with the column scope. They hold all of a scope, beside its row in scopes and its points.
var scopedTables = []string{
	"log", "pending", "episodes", "passages", "facts", "pages", "tags",
	"keyword_indexes", "keyword_blocks", "vector_spaces", "vectors",
}

// maxDrafts keeps a crowd of purges from taking all the database's connections, as each has one outside the pool.
const maxDrafts = 2

// A draft is an empty store in the temporary tables of one session, which hide the real ones from it. Nobody else
// sees it or waits for it, and it goes with the session, also if the process is killed. It serves one call at a time.
type draft struct {
	store *Store
	conn  *pgx.Conn
}

var errNestedDraft = errors.New("a draft cannot be replaced or copied")

func (d draft) transact(ctx context.Context, m mode, work func(*tx) error) error {
	defer rollBack(ctx, d.conn)
	return d.store.transactOn(ctx, d.conn, m, work)
}

func (d draft) View(ctx context.Context, read func(graph.Reader) error) error {
	return d.transact(ctx, reading, func(t *tx) error { return read(t) })
}

func (d draft) Update(ctx context.Context, write func(graph.Writer) error) error {
	return d.transact(ctx, changing, func(t *tx) error { t.inDraft = true; return write(t) })
}

func (draft) Replace(context.Context, func(graph.Store) error, func(graph.Reader, graph.Store) error) error {
	return errNestedDraft
}

func (draft) Scratch(context.Context, func(graph.Store) error) error { return errNestedDraft }

func (draft) Verify(context.Context) error { return nil }

func (draft) Close() error { return nil }

// withDraft lends use a draft, unless there are no tables to copy the form of.
func (s *Store) withDraft(ctx context.Context, use func(draft) error) error {
	exists := false
	if err := s.view(ctx, func(t *tx) error { exists = t.conn != nil; return nil }); err != nil || !exists {
		return err
	}
	return s.drafts.run(ctx, func() error { return s.withNewDraft(ctx, use) })
}

func (s *Store) withNewDraft(ctx context.Context, use func(draft) error) error {
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
	var script strings.Builder
	script.WriteString("set temp_buffers = '128MB';")
	for _, table := range append([]string{"head", "scopes"}, scopedTables...) {
		fmt.Fprintf(&script, "create temporary table %s (like yore.%[1]s including all);", table)
	}
	script.WriteString(draftPoints)
	script.WriteString("insert into head (format) select format from yore.head")
	if _, err := conn.Exec(ctx, script.String()); err != nil {
		return explain(err)
	}
	return use(draft{s, conn})
}

// Scratch implements [graph.Store].
func (s *Store) Scratch(ctx context.Context, use func(graph.Store) error) error {
	if err := s.operatorOnly("check the store"); err != nil {
		return err
	}
	return s.withDraft(ctx, func(d draft) error { return use(d) })
}

// Replace implements [graph.Store].
func (s *Store) Replace(
	ctx context.Context, fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error,
) error {
	if err := s.operatorOnly("rebuild the store"); err != nil {
		return err
	}
	return s.replace(ctx, nil, fill, finish)
}

// ReplaceScopes implements [graph.Shared].
func (s *Store) ReplaceScopes(
	ctx context.Context, scopes []graph.Scope, fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error,
) error {
	stored, err := s.storedToWrite(scopes)
	if err != nil || len(stored) == 0 { // which would stand for all
		return err
	}
	return s.replace(ctx, stored, fill, finish)
}

// replace replaces the scopes with the given stored names, or all if that is nil.
func (s *Store) replace(
	ctx context.Context, stored []graph.Scope, fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error,
) error {
	return s.withDraft(ctx, func(d draft) error {
		if err := s.view(ctx, func(t *tx) error { return t.countRecords(stored) }); err != nil {
			return err
		}
		if err := fill(d); err != nil {
			return err
		}
		return s.turns.run(ctx, locksOf(stored), func() error { return d.takeOver(ctx, stored, finish) })
	})
}

func (d draft) takeOver(ctx context.Context, stored []graph.Scope, finish func(graph.Reader, graph.Store) error) error {
	if err := d.transact(ctx, glancing, func(t *tx) error {
		t.lock(forSession, locksOf(stored))
		return t.flush()
	}); err != nil {
		return err
	}
	if err := d.store.View(ctx, func(old graph.Reader) error { return finish(old, d) }); err != nil {
		return err
	}
	return d.transact(ctx, changing, func(t *tx) error { return t.install(stored) })
}

// install moves a draft's rows to the real tables. Readers see the old ones until it commits.
func (t *tx) install(stored []graph.Scope) error {
	// Only with their numbers spelled out does the planner know when the scopes are a small part of each table.
	var replaced string
	if err := t.query([]any{&replaced}, func() {}, `with gone as (
		delete from yore.scopes where $1::text[] is null or name = any ($1) returning id
	) select coalesce(string_agg(id::text, ', '), '0') from gone`, stored); err != nil {
		return err
	}
	for _, table := range scopedTables {
		t.queued.Queue("delete from yore." + table + " where scope in (" + replaced + ")")
	}
	t.installPoints(replaced)
	for _, table := range append([]string{"scopes"}, scopedTables...) {
		t.queued.Queue("insert into yore." + table + " select * from pg_temp." + table)
	}
	if err := t.lookForDueIndex(); err != nil {
		return err
	} else if stored != nil { // last, since other drafts wait for this row
		return t.exec("update yore.head set generation = generation + 1, written = written or (select written from pg_temp.head)")
	}
	t.queued.Queue("delete from yore.head")
	return t.exec("insert into yore.head select * from pg_temp.head")
}
