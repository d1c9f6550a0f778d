package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

const (
	rollbackTimeout = 5 * time.Second
	beginWriting    = "begin isolation level read committed"
	maxQueued       = 64 // statements
)

// A mode is how a transaction begins.
type mode struct {
	begin          string
	writes, locked bool
	locks          lockSet
	scopes         []graph.Scope // stored names, of those that will be read
}

var (
	reading  = mode{begin: "begin isolation level repeatable read, read only"}
	changing = mode{begin: beginWriting, writes: true}
	glancing = mode{} // one round trip needs no transaction, and so no other to end it
)

// writing begins under the locks of some scopes, after which each statement sees every earlier commit to them.
func writing(stored []graph.Scope) mode {
	return mode{begin: beginWriting, writes: true, locked: true, locks: locksOf(stored), scopes: stored}
}

// A tx is a [graph.Writer] on one transaction. Its writes are queued, and travel with the next read or the commit.
type tx struct {
	ctx    context.Context
	conn   *pgx.Conn // nil if there are no tables yet, so that every query finds nothing
	grant  *graph.Grant
	locks  lockSet
	head   graph.Head
	scopes map[graph.Scope]*scopeRecord // by stored name
	queued pgx.Batch
	failed error // the first failure, after which a commit would quietly roll back

	pause func() bool // gives way to the other reads, inside Overlap
	memo
	longLists *listCache

	inDraft, indexDue bool
	indexes           map[indexName]*keywordIndex
}

var (
	_ graph.Writer        = (*tx)(nil)
	_ graph.Counter       = (*tx)(nil)
	_ graph.ScopedLog     = (*tx)(nil)
	_ graph.DistantReader = (*tx)(nil)
	_ graph.UseKeeper     = (*tx)(nil)
)

// transactOn runs work in a transaction on conn, after any migration that is due. The caller must then roll back.
func (s *Store) transactOn(ctx context.Context, conn *pgx.Conn, m mode, work func(*tx) error) error {
	t := &tx{
		ctx: ctx, conn: conn, grant: s.grant, locks: m.locks, longLists: &s.longLists,
		scopes: map[graph.Scope]*scopeRecord{}, indexes: map[indexName]*keywordIndex{},
	}
	if !m.writes {
		t.memo = newMemo()
	}
	if m.begin == "" { // a glance travels with the look at the head
		return t.begin(m, work)
	}
	if err := t.begin(m, (*tx).flush); err != nil {
		return err
	}
	if err := work(t); err != nil || !m.writes {
		return err
	}
	t.queued.Queue("commit")
	err := t.flush()
	if err == nil && t.indexDue {
		s.buildIndexes(ctx)
	}
	return err
}

var errOldFormat = errors.New("the tables are of an older format")

// begin queues the start of a transaction, and calls send. It does so again after a migration, if one is due. A reader
// makes no tables, and goes on without any.
func (t *tx) begin(m mode, send func(*tx) error) error {
	t.queueBegin(m)
	if err := send(t); !errors.Is(err, errOldFormat) && !hasCode(err, undefinedTable, undefinedColumn) {
		return err
	}
	rollBack(t.ctx, t.conn)
	t.failed = nil
	exists := false
	if err := t.query([]any{&exists}, func() {}, "select to_regclass('yore.head') is not null"); err != nil {
		return err
	} else if !exists && !m.writes {
		t.conn = nil
		return nil
	}
	if err := migrate(t.ctx, t.conn); err != nil {
		return err
	}
	t.queueBegin(m)
	return send(t)
}

// queueBegin also asks for the head, and for the scopes that are expected.
func (t *tx) queueBegin(m mode) {
	if m.begin != "" {
		t.queued.Queue(m.begin)
	}
	if m.locked {
		t.lock(forTransaction, m.locks)
	}
	t.queued.Queue(`select format, store, generation, rules, written, greatest(seq, (select last_value from last_seq)),
		greatest(clock, (select last_value from last_clock)), greatest(known, (select last_value from last_known)) from head`,
	).QueryRow(func(row pgx.Row) error {
		h, format, known := &t.head, 0, len(migrations())
		err := row.Scan(&format, &h.Store, &h.Generation, &h.Rules, &h.Written, &h.Seq, &h.Clock, &h.Known)
		if format > known {
			return fmt.Errorf("%w (format %d; this one reads %d): upgrade yore", graph.ErrNewerStore, format, known)
		} else if err == nil && format < known {
			return errOldFormat
		}
		return err
	})
	t.askScopes(m.scopes)
}

// rollBack ends any open transaction. If that fails, the pool discards the connection.
func rollBack(ctx context.Context, conn *pgx.Conn) {
	if !conn.IsClosed() && conn.PgConn().TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
		defer cancel()
		_, _ = conn.Exec(ctx, "rollback")
	}
}

// exec queues a statement, which keeps its arguments until it is sent. If it fails, a later call says so.
func (t *tx) exec(sql string, args ...any) error {
	if t.queued.Queue(sql, args...); t.queued.Len() < maxQueued {
		return nil
	}
	return t.flush()
}

// query scans each row of the answer into fields, and then calls each, which must not query.
func (t *tx) query(fields []any, each func(), sql string, args ...any) error {
	if t.conn == nil {
		return nil
	}
	t.ask(fields, each, sql, args...)
	return t.await()
}

// ask queues a query, which the next one takes along.
func (t *tx) ask(fields []any, each func(), sql string, args ...any) {
	t.queued.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, fields, func() error { each(); return nil })
		return err
	})
}

func (t *tx) flush() error {
	batch := t.queued
	if t.queued = (pgx.Batch{}); t.failed == nil {
		err := t.conn.SendBatch(t.ctx, &batch).Close()
		t.failed = cmp.Or(t.failed, explain(err)) // a row may have been malformed
	}
	return t.failed
}

// column gathers one field of some rows, as an array for unnest.
func column[T, F any](rows []T, field func(*T) F) []F {
	values := make([]F, len(rows))
	for i := range rows {
		values[i] = field(&rows[i])
	}
	return values
}

// bigints keeps all 64 bits of each number, so the highest ones become negative.
func bigints[T ~uint32 | ~uint64](numbers []T) []int64 {
	return column(numbers, func(n *T) int64 { return int64(*n) })
}

// keyColumn keeps the order of keys, so that every store breaks ties alike.
func keyColumn(key graph.Key) int64 { return int64(key ^ 1<<63) }

func keyFrom(column int64) graph.Key { return graph.Key(column) ^ 1<<63 }

func keyColumns(keys []graph.Key) []int64 {
	return column(keys, func(key *graph.Key) int64 { return keyColumn(*key) })
}

// decode reads a detail. If that is malformed, the transaction fails.
func decode[T any](t *tx, detail []byte, row *T, layout func(*codec.Codec, *T)) {
	defer func() {
		if cause := recover(); cause != nil {
			damage, ok := cause.(codec.Damage)
			if !ok {
				panic(cause)
			}
			t.failed = fmt.Errorf("%w: %s: run yore rebuild, or restore a backup", graph.ErrCorrupt, damage)
		}
	}()
	codec.Decode(detail, row, layout)
}

func details[T any](rows []T, layout func(*codec.Codec, *T)) [][]byte {
	return column(rows, func(row *T) []byte { return codec.Encode(row, layout) })
}

func (t *tx) Head() (graph.Head, error) { return t.head, nil }

func (t *tx) PutHead(h graph.Head) error {
	if t.head = h; len(t.locks) > 0 { // only the counters have changed, and Advance has kept those
		return nil
	}
	return t.exec(`update head set (store, generation, rules, seq, clock, known, written)
		= ($1, $2, $3, $4, $5, $6, $7) where single`,
		h.Store, h.Generation, h.Rules, h.Seq, int64(h.Clock), int64(h.Known), h.Written)
}
