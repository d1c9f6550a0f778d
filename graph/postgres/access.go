package postgres

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/yore/yore/graph"
)

// Every row belongs to a scope, and names it by a number. This file is the only place where a name becomes a number,
// and it asks the grant each time. So no statement can reach what the grant leaves out, whatever route led to it.

// As returns s as the holder of a grant sees it. Other scopes are empty, and cannot be written.
func (s *Store) As(grant graph.Grant) *Store { return &Store{s.database, &grant} }

func (s *Store) operatorOnly(action string) error {
	if s.grant == nil {
		return nil
	}
	return fmt.Errorf("%w: no token may %s: ask whoever runs the database", graph.ErrForbidden, action)
}

// A scopeID stands for a scope in the rows of other tables. No row has 0.
type scopeID int32

type scopeRecord struct {
	id     scopeID
	detail []byte
}

// readable returns the number of a scope, or 0 if it has none or may not be read.
func (t *tx) readable(scope graph.Scope) (scopeID, error) {
	record, err := t.readableRecord(scope)
	return record.id, err
}

func (t *tx) readableRecord(scope graph.Scope) (*scopeRecord, error) {
	stored, allowed := scope, true
	if t.grant != nil {
		stored, allowed = t.grant.Readable(scope)
	}
	if !allowed {
		return &scopeRecord{}, nil
	}
	return t.scopeRecord(stored)
}

// writable returns the number of a scope that may be written, and gives it one if need be.
func (t *tx) writable(scope graph.Scope) (scopeID, error) {
	record, err := t.writableRecord(scope)
	return record.id, err
}

func (t *tx) writableRecord(scope graph.Scope) (*scopeRecord, error) {
	stored, err := storedToWrite(t.grant, scope)
	if err != nil {
		return &scopeRecord{}, err
	} else if !t.locks.covers(stored) {
		return &scopeRecord{}, graph.Errorf(graph.ErrBusy, "%s changed meanwhile: run the command again", scope)
	}
	record, err := t.scopeRecord(stored)
	if err == nil && record.id == 0 {
		// In a draft, a scope keeps the number that it has in the store.
		err = t.query([]any{&record.id}, func() {}, `insert into scopes (id, name)
			values (coalesce((select id from yore.scopes where name = $1), nextval('yore.scopes_id_seq')), $1) returning id`,
			string(stored))
	}
	return record, err
}

func storedToWrite(grant *graph.Grant, scope graph.Scope) (graph.Scope, error) {
	if grant == nil {
		return scope, nil
	}
	return grant.Writable(scope)
}

// storedToWrite returns the stored names of scopes that must all be writable, each once.
func (s *Store) storedToWrite(scopes []graph.Scope) (_ []graph.Scope, err error) {
	stored := slices.Compact(slices.Sorted(slices.Values(scopes)))
	for i := 0; i < len(stored) && err == nil; i++ {
		stored[i], err = storedToWrite(s.grant, stored[i])
	}
	return stored, err
}

// storedReadable returns the stored names of some scopes. One that may not be read is given a name that no scope has.
func (s *Store) storedReadable(scopes []graph.Scope) []graph.Scope {
	return column(scopes, func(scope *graph.Scope) graph.Scope {
		if s.grant == nil {
			return *scope
		} else if stored, ok := s.grant.Readable(*scope); ok {
			return stored
		}
		return ""
	})
}

// askScopes queues a look at some scopes, with the rows of their keyword indexes.
func (t *tx) askScopes(stored []graph.Scope) {
	if len(stored) == 0 {
		return
	}
	var (
		name   graph.Scope
		record scopeRecord
		x      keywordIndex
	)
	t.ask([]any{&name, &record.id, &record.detail}, func() { t.scopes[name] = new(record) },
		`select wanted, coalesce(id, 0), detail from unnest($1::text[]) wanted
		left join lateral (select id, detail from scopes where name = wanted limit 1) found on true`, stored)
	t.ask([]any{&x.scope, &x.kind, &x.docs, &x.length, &x.segments, &x.bases, &x.sizes, &x.initials}, func() {
		x.lists = map[int64][]*postingList{}
		t.indexes[x.indexName] = new(x)
	}, `select id, wanted, coalesce(docs, 0), coalesce(length, 0), segments, bases, sizes, initials
		from scopes cross join unnest($2::smallint[]) wanted
		left join lateral (select * from keyword_indexes where scope = id and kind = wanted limit 1) found on true
		where name = any ($1)`, stored, []int16{int16(graph.KindPassage), int16(graph.KindFact)})
}

func (t *tx) scopeRecord(stored graph.Scope) (record *scopeRecord, err error) {
	if record = t.scopes[stored]; record == nil {
		record = &scopeRecord{}
		err = t.query([]any{&record.id, &record.detail}, func() {},
			"select id, detail from scopes where name = $1", string(stored))
		t.scopes[stored] = record
	}
	return record, err
}

// named returns a stored scope as the reader knows it, if they may read it.
func (t *tx) named(stored graph.Scope) (graph.Scope, bool) {
	if t.grant == nil {
		return stored, true
	}
	return t.grant.Named(stored)
}

func (t *tx) mayWrite(stored graph.Scope) bool {
	scope, readable := t.named(stored)
	_, err := storedToWrite(t.grant, scope)
	return readable && err == nil
}

// everyReadable returns the scopes that may be read.
func (t *tx) everyReadable() (map[scopeID]graph.Scope, error) {
	prefixes := []string{""}
	if t.grant != nil {
		prefixes = t.grant.Prefixes()
	}
	var (
		id     scopeID
		stored graph.Scope
	)
	scopes := map[scopeID]graph.Scope{}
	return scopes, t.query([]any{&id, &stored}, func() {
		if scope, ok := t.named(stored); ok {
			scopes[id] = scope
		}
	}, `select id, name from unnest($1::text[]) prefix
		join scopes on name between prefix and prefix || $2 and detail is not null`,
		prefixes, string(unicode.MaxRune)) // which chr would refuse, unless the database's encoding is UTF8
}

// readableAmong returns those of some scopes that exist and may be read. No scopes means all.
func (t *tx) readableAmong(scopes []graph.Scope) (map[scopeID]graph.Scope, error) {
	if len(scopes) == 0 {
		return t.everyReadable()
	}
	found := map[scopeID]graph.Scope{}
	for _, scope := range scopes {
		if id, err := t.readable(scope); err != nil {
			return nil, err
		} else if id != 0 {
			found[id] = scope
		}
	}
	return found, nil
}
