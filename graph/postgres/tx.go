package postgres

import (
	"cmp"
	"context"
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
	begin  []string
	writes bool
}

var (
	reading = mode{[]string{"begin isolation level repeatable read, read only"}, false}
	// Under the lock, each statement sees every earlier commit.
	writing  = mode{[]string{beginWriting, "select pg_advisory_xact_lock(" + writeLock + ")"}, true}
	drafting = mode{[]string{beginWriting}, true}
	glancing = mode{} // one statement needs no transaction, and so no round trip to end it
)

// A tx is a [graph.Writer] on one transaction. Its writes are queued, and travel with the next read or the commit.
type tx struct {
	ctx    context.Context
	conn   *pgx.Conn // nil if there are no tables yet, so that every query finds nothing
	grant  *graph.Grant
	head   graph.Head
	scopes map[graph.Scope]*scopeRecord // by stored name
	queued pgx.Batch
	failed error // the first failure, after which a commit would quietly roll back

	pause func() bool        // gives way to the other reads, inside Overlap
	trips int                // to the database so far
	rows  map[rowName][]byte // the details that were read; nil in a transaction that writes

	inDraft bool
	indexes map[indexName]*keywordIndex
}

var (
	_ graph.Writer        = (*tx)(nil)
	_ graph.ScopedLog     = (*tx)(nil)
	_ graph.DistantReader = (*tx)(nil)
	_ graph.UseKeeper     = (*tx)(nil)
)

// transactOn runs work in a transaction on conn, after any migration that is due.
func (s *Store) transactOn(ctx context.Context, conn *pgx.Conn, m mode, work func(*tx) error) error {
	t := &tx{
		ctx: ctx, conn: conn, grant: s.grant,
		scopes: map[graph.Scope]*scopeRecord{}, indexes: map[indexName]*keywordIndex{},
	}
	if !m.writes {
		t.rows = map[rowName][]byte{}
	}
	defer rollBack(ctx, conn)
	format, err := t.begin(m)
	if err == nil && format < len(migrations()) && (format > 0 || m.writes) {
		rollBack(ctx, conn)
		if err = migrate(ctx, conn); err == nil {
			format, err = t.begin(m)
		}
	}
	if err != nil {
		return err
	}
	if format == 0 {
		t.conn = nil
	}
	if err := work(t); err != nil || !m.writes {
		return err
	}
	t.queued.Queue("commit")
	return t.flush()
}

// begin also reads the head, and returns the format of the tables: 0 if there are none.
func (t *tx) begin(m mode) (format int, err error) {
	for _, sql := range m.begin {
		t.queued.Queue(sql)
	}
	h := &t.head
	err = t.query([]any{&format, &h.Store, &h.Generation, &h.Rules, &h.Seq, &h.Gaps, &h.Clock, &h.Known, &h.Written},
		func() {}, "select format, store, generation, rules, seq, gaps, clock, known, written from head")
	if hasCode(err, undefinedTable) {
		t.failed = nil
		return 0, nil
	} else if known := len(migrations()); format > known {
		return 0, fmt.Errorf("%w (format %d; this one reads %d): upgrade yore", graph.ErrNewerStore, format, known)
	}
	return format, err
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
	t.queued.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, fields, func() error { each(); return nil })
		return err
	})
	return t.await()
}

func (t *tx) flush() error {
	batch := t.queued
	if t.queued = (pgx.Batch{}); t.failed == nil {
		t.trips++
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
	t.head = h
	return t.exec(`update head set (store, generation, rules, seq, gaps, clock, known, written)
		= ($1, $2, $3, $4, $5, $6, $7, $8) where single`,
		h.Store, h.Generation, h.Rules, h.Seq, h.Gaps, int64(h.Clock), int64(h.Known), h.Written)
}
