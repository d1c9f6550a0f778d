package postgres

import (
	"context"
	"encoding/json"
)

// A State is what the servers of a database note for each other, as a file's workers do in a folder beside it. It is no
// part of the log, and only the operator may use it.
type State struct {
	ctx   context.Context
	store *Store
}

// State returns the state of the database, for as long as ctx lasts.
func (s *Store) State(ctx context.Context) State { return State{ctx, s} }

// Read decodes the named value into v. If there is none, it leaves v as it is.
func (s State) Read(name string, v any) error {
	if err := s.store.operatorOnly("read the servers' state"); err != nil {
		return err
	}
	var value []byte
	if err := s.store.glance(s.ctx, func(t *tx) error {
		return t.query([]any{&value}, func() {}, "select value from state where name = $1", name)
	}); err != nil || value == nil {
		return err
	}
	return json.Unmarshal(value, v)
}

// Write replaces the named value.
func (s State) Write(name string, v any) error {
	if err := s.store.operatorOnly("write the servers' state"); err != nil {
		return err
	}
	value, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return s.store.change(s.ctx, func(t *tx) error {
		return t.exec("insert into state values ($1, $2) on conflict (name) do update set value = $2", name, value)
	})
}
