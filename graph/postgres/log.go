package postgres

import (
	"fmt"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
)

// logBatchBytes bounds what one call of Log returns, to 8 MiB and one record.
const logBatchBytes = "8388608"

const recordColumns = `seq, (select name from scopes where id = scope),
	version, type, known, clock, store, author, body`

func (t *tx) Log(after uint64, limit int) ([]graph.Record, error) {
	if t.grant != nil {
		return t.LogOf(nil, after, limit)
	}
	return t.recordBatch("select * from log where seq > $1 order by seq limit $2", after, limit)
}

func (t *tx) LogOf(scopes []graph.Scope, after uint64, limit int) ([]graph.Record, error) {
	readable, err := t.readableAmong(scopes)
	if err != nil {
		return nil, err
	}
	return t.recordBatch("select * from log where seq = any (array("+nextIn("seq", "log")+"))",
		after, limit, ids(readable))
}

// nextIn selects up to $2 rows after $1 from the scopes $3, reading no more than that of each. With
// scope = wanted, the planner could walk all the table in order of seq.
func nextIn(columns, table string) string {
	return `select next.* from unnest($3::integer[]) wanted, lateral (
		select ` + columns + ` from ` + table + `
		where (scope, seq) > (wanted, $1) and scope <= wanted order by scope, seq limit $2
	) next order by seq limit $2`
}

func ids(scopes map[scopeID]graph.Scope) []scopeID { return slices.Collect(maps.Keys(scopes)) }

// recordBatch returns the records that a query selects, or the first of them if they are large.
func (t *tx) recordBatch(selection string, args ...any) ([]graph.Record, error) {
	return t.records(`select `+recordColumns+` from (
		select *, sum(octet_length(body)) over (order by seq) - octet_length(body) as before from (`+selection+`) batch
	) sized where before <= `+logBatchBytes+` order by seq`, args...)
}

func (t *tx) Records(seqs []uint64) ([]graph.Record, error) {
	return t.records(`select `+recordColumns+` from unnest($1::bigint[]) with ordinality wanted (number, place),
		lateral (select * from log where seq = number limit 1) found order by place`, bigints(seqs))
}

// records leaves out those that may not be read, since a number says nothing of its scope.
func (t *tx) records(sql string, args ...any) (records []graph.Record, _ error) {
	var (
		r                         graph.Record
		kind, store, author, body []byte
	)
	err := t.query([]any{&r.Seq, &r.Scope, &r.Version, &kind, &r.Known, &r.Stamp.Clock, &store, &author, &body}, func() {
		if scope, ok := t.named(r.Scope); ok {
			r.Scope, r.Type, r.Stamp.Store, r.Author, r.Body = scope, graph.RecordType(kind), string(store), string(author), body
			records = append(records, r)
		}
	}, sql, args...)
	return records, err
}

func (t *tx) Append(records []graph.Record) error {
	type record = graph.Record
	scopes, err := t.writableEach(column(records, func(r *record) graph.Scope { return r.Scope }))
	if err != nil {
		return err
	}
	t.queued.Queue(`update scopes set records = records + (select count(*) from unnest($1::integer[]) scope where scope = id)
		where id = any ($1)`, scopes)
	return t.exec(`insert into log (seq, scope, version, type, known, clock, store, author, body) select * from unnest(
		$1::bigint[], $2::integer[], $3::integer[], $4::bytea[], $5::bigint[],
		$6::bigint[], $7::bytea[], $8::bytea[], $9::bytea[])`,
		column(records, func(r *record) int64 { return int64(r.Seq) }), scopes,
		column(records, func(r *record) int { return r.Version }),
		column(records, func(r *record) []byte { return []byte(r.Type) }),
		column(records, func(r *record) int64 { return int64(r.Known) }),
		column(records, func(r *record) int64 { return int64(r.Stamp.Clock) }),
		column(records, func(r *record) []byte { return []byte(r.Stamp.Store) }),
		column(records, func(r *record) []byte { return []byte(r.Author) }),
		column(records, func(r *record) []byte { return r.Body }))
}

// countRecords fails if the log has lost a record of the scopes with the given stored names, or of any if that is nil.
func (t *tx) countRecords(stored []graph.Scope) error {
	var (
		scope graph.Scope
		lost  int
	)
	if err := t.query([]any{&scope, &lost}, func() {}, `select name, records - found
		from scopes, lateral (select count(*) as found from log where scope = id) kept
		where ($1::text[] is null or name = any ($1)) and found < records limit 1`, stored); err != nil || lost == 0 {
		return err
	}
	return fmt.Errorf("%w: its log lacks %d of the records of %s: restore a backup", graph.ErrCorrupt, lost, scope)
}

func (t *tx) writableEach(scopes []graph.Scope) (_ []scopeID, err error) {
	found := make([]scopeID, len(scopes))
	for i := 0; i < len(scopes) && err == nil; i++ {
		found[i], err = t.writable(scopes[i])
	}
	return found, err
}

func (t *tx) Pending(scopes []graph.Scope, after uint64, limit int) (rows []graph.PendingRow, _ error) {
	readable, err := t.readableAmong(scopes)
	if err != nil {
		return nil, err
	}
	var (
		seq     uint64
		scope   scopeID
		failure []byte
		tries   int
	)
	err = t.query([]any{&seq, &scope, &failure, &tries}, func() {
		rows = append(rows, graph.PendingRow{Seq: seq, Scope: readable[scope], Failure: string(failure), Tries: tries})
	}, nextIn("seq, scope, failure, tries", "pending"), after, limit, ids(readable))
	return rows, err
}

func (t *tx) PutPending(rows []graph.PendingRow, done []uint64) error {
	scopes, err := t.writableEach(column(rows, func(p *graph.PendingRow) graph.Scope { return p.Scope }))
	if err == nil && len(rows) > 0 {
		err = t.exec(`insert into pending (seq, scope, failure, tries)
			select * from unnest($1::bigint[], $2::integer[], $3::bytea[], $4::integer[])
			on conflict (seq) do update set scope = excluded.scope, failure = excluded.failure, tries = excluded.tries`,
			column(rows, func(p *graph.PendingRow) int64 { return int64(p.Seq) }), scopes,
			column(rows, func(p *graph.PendingRow) []byte { return []byte(p.Failure) }),
			column(rows, func(p *graph.PendingRow) int32 { return int32(p.Tries) }))
	}
	if err == nil && len(done) > 0 {
		err = t.deletePending(done)
	}
	return err
}

// deletePending spares the rows that may not be written, since a number says nothing of its scope.
func (t *tx) deletePending(seqs []uint64) error {
	if t.grant != nil {
		var (
			seq    uint64
			stored graph.Scope
			asked  = bigints(seqs)
		)
		seqs = nil
		if err := t.query([]any{&seq, &stored}, func() {
			if t.mayWrite(stored) {
				seqs = append(seqs, seq)
			}
		}, "select seq, (select name from scopes where id = scope) from pending where seq = any ($1)", asked); err != nil {
			return err
		}
	}
	return t.exec("delete from pending where seq = any ($1)", bigints(seqs))
}
