// Package postgres keeps a graph in a PostgreSQL database that many servers and people share.
//
// Reads see a snapshot and wait for nobody. Writes to one scope take turns, and those to different scopes do not wait
// for each other: locks.go says how. Access is checked in access.go alone. The scripts in migrations describe the tables.
//
// Purge, move and rebuild replay the log into a draft while others go on working. The draft then locks its scopes,
// catches up, and replaces the real rows in one transaction, for which the database needs room three times over.
//
// After a lost connection, a transaction that had not begun is tried again. One that had begun fails.
package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/yore/yore/graph"
)

const connectTimeout = 5 * time.Second

// sessionSettings apply unless the URL has its own. They are set after connecting, since PgBouncer refuses them as
// start-up parameters.
var sessionSettings = map[string]string{
	"application_name": "yore",
	// Every statement is written for an index. A plan that was cached while a table was small must not scan it.
	"enable_seqscan": "off",
	"jit":            "off",
	// Else statements about few rows are planned anew each time, which takes longer than running them.
	"plan_cache_mode": "force_generic_plan",
	// A writer whose machine has vanished must not hold up the others.
	"idle_in_transaction_session_timeout": "2min",
	"tcp_keepalives_idle":                 "30",
	"tcp_keepalives_interval":             "10",
}

// A Store is a [graph.Store] in a database.
type Store struct {
	*database
	grant *graph.Grant // nil for the operator, who may do everything
}

var _ graph.Shared = (*Store)(nil)

// A database is what a store shares with those that are limited by a grant.
type database struct {
	pool      func() (*pgxpool.Pool, error)
	lockers   func() (*pgxpool.Pool, error) // a pool for those who may wait for a lock, so that readers never do
	turns     turns
	drafts    queue
	reserved  reservations
	indexer   indexer
	longLists listCache
	pause     func() // between two looks at the writes that are open
}

// New returns the store at a postgres:// URL. It connects when it is first used; the first write makes the tables.
func New(url string) *Store {
	return &Store{database: &database{
		pool:      sync.OnceValues(func() (*pgxpool.Pool, error) { return newPool(url) }),
		lockers:   sync.OnceValues(func() (*pgxpool.Pool, error) { return newPool(url) }),
		turns:     turns{lines: map[int32]*line{}},
		pause:     func() { time.Sleep(cutPause) },
		longLists: listCache{lists: map[blockName][]posting{}},
		drafts:    make(queue, maxDrafts),
	}}
}

func newPool(url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // whose words may quote the password
		return nil, fmt.Errorf("%w: the database's URL is not of the form "+
			"postgres://USER:PASSWORD@HOST:PORT/NAME?OPTION=VALUE, or names a file that cannot be read", graph.ErrInvalid)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	// A transaction that cannot begin is tried again, so a ping after each quiet second would only cost a round trip.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	settings, startUp := maps.Clone(sessionSettings), config.ConnConfig.RuntimeParams
	for name := range settings {
		settings[name] = cmp.Or(startUp[name], settings[name])
	}
	settings["search_path"] = "yore" // a URL that was written for another program must not lead to its tables
	maps.DeleteFunc(startUp, func(name, _ string) bool { return settings[name] != "" })
	config.ConnConfig.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		encoded, _ := json.Marshal(settings) // strings always encode
		return conn.ExecParams(ctx, "select set_config(key, value, false) from json_each_text($1)",
			[][]byte{encoded}, nil, nil, nil).Read().Err
	}
	return pgxpool.NewWithConfig(context.Background(), config)
}

// Close ends the connections of s, and of every store that [Store.As] made of it. It waits for an index that is being
// built, and reports one that could not be.
func (s *Store) Close() error {
	if s.grant != nil {
		return nil
	}
	err := s.indexer.wait()
	s.reserved.close()
	for _, open := range []func() (*pgxpool.Pool, error){s.pool, s.lockers} {
		if pool, err := open(); err == nil {
			pool.Close()
		}
	}
	return err
}

// View implements [graph.Store].
func (s *Store) View(ctx context.Context, read func(graph.Reader) error) error {
	return s.view(ctx, func(t *tx) error { return read(t) })
}

// ViewScopes implements [graph.Shared].
func (s *Store) ViewScopes(ctx context.Context, scopes []graph.Scope, read func(graph.Reader) error) error {
	m := reading
	m.scopes = s.storedReadable(scopes)
	return s.transact(ctx, m, func(t *tx) error { return read(t) })
}

func (s *Store) view(ctx context.Context, read func(*tx) error) error {
	return s.transact(ctx, reading, read)
}

func (s *Store) glance(ctx context.Context, read func(*tx) error) error {
	return s.transact(ctx, glancing, read)
}

// Update implements [graph.Store].
func (s *Store) Update(ctx context.Context, write func(graph.Writer) error) error {
	return s.update(ctx, nil, func(t *tx) error { return write(t) })
}

func (s *Store) update(ctx context.Context, stored []graph.Scope, write func(*tx) error) error {
	m := writing(stored)
	return s.turns.run(ctx, m.locks, func() error { return s.transact(ctx, m, write) })
}

// change runs a write that is no part of any scope, and so needs no lock.
func (s *Store) change(ctx context.Context, write func(*tx) error) error {
	return s.transact(ctx, changing, write)
}

// transact runs work in a transaction. If that cannot begin, as after a restart of the database, it tries once more on
// a new connection. Work that has begun is never repeated, unless it is a glance.
func (s *Store) transact(ctx context.Context, m mode, work func(*tx) error) error {
	open := s.pool
	if m.locked {
		open = s.lockers
	}
	pool, err := open()
	if err != nil {
		return err
	}
	begun := false
	attempt := func() error {
		conn, err := pool.Acquire(ctx)
		if err != nil {
			return explain(err)
		}
		defer release(ctx, conn, m)
		return explain(s.transactOn(ctx, conn.Conn(), m, func(t *tx) error { begun = m.begin != ""; return work(t) }))
	}
	if err = attempt(); !begun && errors.Is(err, errDisconnected) {
		pool.Reset()
		err = attempt()
	}
	return err
}

// release ends any transaction on a connection, and gives that back. A reader has its answer, and need not wait.
func release(ctx context.Context, conn *pgxpool.Conn, m mode) {
	end := func() {
		rollBack(ctx, conn.Conn())
		conn.Release()
	}
	if m.writes || m.begin == "" {
		end()
	} else {
		go end()
	}
}

// connect opens a session outside the pool, for what must last longer than a transaction.
func (d *database) connect(ctx context.Context) (*pgx.Conn, error) {
	pool, err := d.pool()
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	return conn, explain(err)
}

// Verify implements [graph.Store]. Checksums of pages are the database's to keep.
func (s *Store) Verify(ctx context.Context) error {
	if err := s.operatorOnly("check the store"); err != nil {
		return err
	}
	return s.view(ctx, func(t *tx) error { return t.countRecords(nil) })
}
