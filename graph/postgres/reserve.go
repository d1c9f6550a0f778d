package postgres

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/yore/yore/graph"
)

// reserveTimeout stands in for a caller's deadline: a query that is cut off would end the session, and all its locks.
const reserveTimeout = 10 * time.Second

// reservations are advisory locks on a session of their own, which the database frees if the process dies.
type reservations struct {
	mu   sync.Mutex
	conn *pgx.Conn
	held map[graph.Key]bool // a session can take its own lock twice, so the process must tell its callers apart
}

// Reserve implements [graph.Shared]. A restart of the database frees the keys early, so some work may be done twice.
func (s *Store) Reserve(ctx context.Context, keys []graph.Key) (taken []graph.Key, release func(), err error) {
	r := &s.reserved
	r.mu.Lock()
	defer r.mu.Unlock()
	free := slices.DeleteFunc(slices.Clone(keys), func(key graph.Key) bool { return r.held[key] })
	if taken, err = s.tryLocks(ctx, free); errors.Is(err, errDisconnected) {
		taken, err = s.tryLocks(ctx, free)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, key := range taken {
		r.held[key] = true
	}
	conn := r.conn
	return taken, func() { r.release(ctx, conn, taken) }, nil
}

func (s *Store) tryLocks(ctx context.Context, keys []graph.Key) (taken []graph.Key, err error) {
	r := &s.reserved
	if r.conn == nil || r.conn.IsClosed() {
		if r.conn, err = s.connect(ctx); err != nil {
			return nil, err
		}
	}
	if r.held == nil {
		r.held = map[graph.Key]bool{}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reserveTimeout)
	defer cancel()
	rows, _ := r.conn.Query(ctx, "select key from unnest($1::bigint[]) key where pg_try_advisory_lock(key)", bigints(keys))
	locked, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil {
		_ = r.conn.Close(ctx) // it may hold some of them
	}
	return column(locked, func(key *int64) graph.Key { return graph.Key(*key) }), explain(err)
}

func (r *reservations) release(ctx context.Context, conn *pgx.Conn, keys []graph.Key) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, key := range keys {
		delete(r.held, key)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reserveTimeout)
	defer cancel()
	_, err := conn.Exec(ctx, "select pg_advisory_unlock(key) from unnest($1::bigint[]) key", bigints(keys))
	if err != nil {
		_ = conn.Close(ctx) // which frees them too
	}
}

func (r *reservations) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.conn != nil {
		_ = r.conn.Close(context.Background())
	}
}
