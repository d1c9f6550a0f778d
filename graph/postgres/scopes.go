package postgres

import (
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

func (t *tx) Scopes() ([]graph.Scope, error) {
	scopes, err := t.everyReadable()
	return slices.Sorted(maps.Values(scopes)), err
}

func (t *tx) Scope(scope graph.Scope) (row graph.ScopeRow, _ error) {
	record, err := t.readableRecord(scope)
	if err != nil || record.detail == nil {
		return row, err
	}
	decode(t, record.detail, &row, (*codec.Codec).Scope)
	return row, t.failed
}

func (t *tx) PutScope(scope graph.Scope, row graph.ScopeRow) error {
	record, err := t.writableRecord(scope)
	if err != nil {
		return err
	}
	record.detail = codec.Encode(&row, (*codec.Codec).Scope)
	return t.exec("update scopes set detail = $2 where id = $1", record.id, record.detail)
}

// queryIn is query with the number of a scope as $1. If that is empty, or nothing is asked for, it sends nothing.
func (t *tx) queryIn(scope graph.Scope, asked int, fields []any, each func(), sql string, args ...any) error {
	if asked == 0 {
		return nil
	}
	id, err := t.readable(scope)
	if err != nil || id == 0 {
		return err
	}
	return t.query(fields, each, sql, append([]any{id}, args...)...)
}

// execIn is exec with the number of a scope as $1. With no rows to write, it sends nothing.
func (t *tx) execIn(scope graph.Scope, rows int, sql string, args ...any) error {
	if rows == 0 {
		return nil
	}
	id, err := t.writable(scope)
	if err != nil {
		return err
	}
	return t.exec(sql, append([]any{id}, args...)...)
}
