package postgres

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A writer takes its advisory locks before all else and in one order, so writers cannot deadlock: first the store's,
// which it shares unless it may write anywhere, and then those of its scopes, by ascending key.
//
// Locks with two halves are apart from reserved keys, which have one. The second of "yore" is the function advance's.
const (
	storeLock  = "2037346917, 1" // "yore"
	indexLock  = "2037346917, 3"
	scopeLocks = "2037346918" // the other half is a scope's key

	// A writer to some scopes also shares the lock markers + n, where n is the last number that was given out before
	// it began. Nobody waits for that one. It tells readers where the log may yet gain a record.
	markers = "(2037346917::bigint << 32)"
)

const (
	mostScopeLocks = 32 // a write to more takes the whole store, as the database has room for few locks
	cutPause       = 10 * time.Millisecond
)

// A lockSet is the keys of the scopes that a writer may change, ascending. With none, it has the whole store.
type lockSet []int32

func scopeKey(stored graph.Scope) int32 { return int32(hash64(string(stored)) & math.MaxInt32) }

func locksOf(stored []graph.Scope) lockSet {
	keys := column(stored, func(scope *graph.Scope) int32 { return scopeKey(*scope) })
	slices.Sort(keys)
	if keys = slices.Compact(keys); len(keys) > mostScopeLocks {
		return nil
	}
	return keys
}

func (l lockSet) covers(stored graph.Scope) bool {
	return len(l) == 0 || slices.Contains(l, scopeKey(stored))
}

// The functions that take a lock until the end of a transaction, or of a session.
const (
	forTransaction = "pg_advisory_xact_lock"
	forSession     = "pg_advisory_lock"
)

// lock queues the taking of some locks.
func (t *tx) lock(take string, locks lockSet) {
	if len(locks) == 0 {
		t.queued.Queue("select " + take + "(" + storeLock + ")")
		return
	}
	t.queued.Queue("select " + take + "_shared(" + storeLock + ")")
	t.queued.Queue("select "+take+"("+scopeLocks+", key) from unnest($1::integer[]) key", []int32(locks))
	t.queued.Queue("select " + take + "_shared(" + markers + " + greatest(seq, last_value)) from yore.head, last_seq")
}

var errFirstWrite = errors.New("the store has no history yet")

// UpdateScopes implements [graph.Shared].
func (s *Store) UpdateScopes(ctx context.Context, scopes []graph.Scope, write func(graph.Writer) error) error {
	stored, err := s.storedToWrite(scopes)
	if err != nil {
		return err
	}
	err = s.update(ctx, stored, func(t *tx) error {
		if len(t.locks) > 0 && !t.head.Written { // so it must change the row of head
			return errFirstWrite
		}
		return write(t)
	})
	if errors.Is(err, errFirstWrite) {
		return s.Update(ctx, write)
	}
	return err
}

// Advance implements [graph.Counter].
func (t *tx) Advance(records int, clock, known temporal.Instant) (graph.Head, error) {
	h := t.head
	err := t.query([]any{&h.Seq, &h.Clock, &h.Known}, func() {}, "select * from advance($1, $2, $3)",
		records, int64(clock), int64(known))
	return h, err
}

// Cut implements [graph.Shared]. It waits only for a write to one of the scopes that another of them has overtaken.
func (s *Store) Cut(ctx context.Context, scopes []graph.Scope) (graph.Cut, error) {
	var (
		stored          = s.storedReadable(scopes)
		last, lastOfOwn graph.Cut
		open            *uint64
	)
	// A write that was numbered before these records shows its marker by now, unless it has ended.
	err := s.glance(ctx, func(t *tx) error {
		t.ask([]any{&last.Seq, &last.Known}, func() {}, "select seq, known from log order by seq desc limit 1")
		t.ask([]any{&lastOfOwn.Seq, &lastOfOwn.Known}, func() {}, `select seq, known from scopes, lateral (
			select seq, known from log where scope >= id and scope <= id order by scope desc, seq desc limit 1
		) latest where name = any ($1) order by seq desc limit 1`, stored)
		return t.oldestWrite(stored, &open)
	})
	if err != nil || open == nil || *open >= last.Seq {
		return last, err
	} else if len(stored) == 0 {
		lastOfOwn = last
	}
	for err == nil && open != nil && *open < lastOfOwn.Seq { // a wait in the database would keep a connection from readers
		s.pause()
		err = s.glance(ctx, func(t *tx) error { return t.oldestWrite(stored, &open) })
	}
	return lastOfOwn, err
}

// oldestWrite finds the lowest marker of the writes that are open in some scopes, or in any if there are none.
func (t *tx) oldestWrite(stored []graph.Scope, marker **uint64) error {
	return t.query([]any{marker}, func() {}, `select min(marker) from (
		select min((classid::bigint << 32 | objid::bigint) - `+markers+`)
			filter (where objsubid = 1 and mode = 'ShareLock') as marker
		from pg_locks where locktype = 'advisory' and granted
			and database = (select oid from pg_database where datname = current_database())
		group by pid having bool_or(objsubid = 2 and classid = `+scopeLocks+`
			and (cardinality($1::bigint[]) = 0 or objid::bigint = any ($1)))
	) writers`, column(stored, func(scope *graph.Scope) int32 { return scopeKey(*scope) }))
}

// turns has a process's writers to one scope wait outside the pool, whose connections they leave to other scopes.
type turns struct {
	mu    sync.Mutex
	lines map[int32]*line
}

type line struct {
	queue
	length int
}

// run calls do in its turn for each of the locks.
func (ts *turns) run(ctx context.Context, locks lockSet, do func() error) error {
	if len(locks) == 0 {
		return do()
	}
	key := locks[0]
	ts.mu.Lock()
	l := ts.lines[key]
	if l == nil {
		l = &line{queue: make(queue, 1)}
		ts.lines[key] = l
	}
	l.length++
	ts.mu.Unlock()
	defer func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		if l.length--; l.length == 0 {
			delete(ts.lines, key)
		}
	}()
	return l.run(ctx, func() error { return ts.run(ctx, locks[1:], do) })
}

// A queue runs as many things at once as it has room for.
type queue chan struct{}

func (q queue) run(ctx context.Context, do func() error) error {
	select {
	case q <- struct{}{}:
		defer func() { <-q }()
		return do()
	case <-ctx.Done():
		return ctx.Err()
	}
}
