package yore

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"
)

// The names of the worker's state beside the store.
const (
	leaseName   = "worker"
	wakeName    = "wake"
	backoffName = "backoff"
)

const (
	leaseWait  = 200 * time.Millisecond // outlasts a look by Working, and a worker that is just leaving
	tendEvery  = time.Second
	firstPause = time.Minute
	lastPause  = time.Hour
)

// A chore is one kind of background work. It counts failures that the write survives in the receipt.
type chore struct {
	name string
	do   func(w *writer, ctx context.Context, scopes []Scope) (done int, err error)
}

// chores are done in order. Each backs off by itself, so that a dead model holds up no other.
var chores = []chore{
	{"embed", (*writer).embedPending}, {"extract", (*writer).readPending}, {"dream", (*writer).dreamIfDue},
}

// Work drains the inbox, embeds and reads what is pending, and returns once nothing new has been captured meanwhile.
// If another worker is at it, Work leaves it to that one. After a model fails, it is left alone for a minute, then
// two, and so on up to an hour; [Memory.Extract] does not wait. For a server it only delivers the inbox, and keeps
// trying for some minutes.
func (m *Memory) Work(ctx context.Context, observer Observer) error {
	for {
		limited, cancel := context.WithTimeout(ctx, leaseWait)
		lease, err := m.sidecar().Lock(limited, leaseName)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return ctx.Err()
		} else if err != nil {
			return err
		}
		if err = m.sidecar().Remove(wakeName); err != nil {
			lease.Release()
			return err
		}
		err = errors.Join(m.takeHandovers(ctx), m.workOnce(ctx, observer))
		lease.Release()
		// Looking only after the release loses no wake-up: whoever saw the lease held had left the mark by then.
		var woken bool
		if readErr := m.sidecar().Read(wakeName, &woken); !woken || ctx.Err() != nil {
			return cmp.Or(err, readErr)
		}
	}
}

// Working reports whether a worker is running. If so, it will also see to all that was captured before the call.
func (m *Memory) Working() bool { return m.sidecar().Locked(leaseName) }

func (m *Memory) wakeWorker() error { return m.sidecar().Write(wakeName, true) }

func (m *Memory) workOnce(ctx context.Context, observer Observer) error {
	if m.server != nil {
		return m.deliverPatiently(ctx)
	}
	m.newWriter(observer).takeInbox(ctx)
	backoffs := map[string]backoff{}
	_ = m.sidecar().Read(backoffName, &backoffs) // if it is damaged, the worst is an early attempt
	return m.doChores(ctx, observer, backoffs)
}

// Tend is [Memory.Work] for a server, and runs until ctx ends. It also sees to what other processes write, and shares
// the work with other servers of the same database. Its failures go to the observer's Warn.
func (m *Memory) Tend(ctx context.Context, observer Observer) {
	if m.server != nil {
		return // that one tends its own store
	}
	var (
		seen     string
		seenAt   time.Time
		backoffs = map[string]backoff{}
	)
	for observer = observer.complete(); ; {
		position, err := m.graph.Position(ctx)
		// Even with no news, a pause may be over, or a server that had reserved work may have died.
		if err == nil && (position != seen || time.Since(seenAt) > firstPause) {
			seen, seenAt = position, time.Now()
			err = m.doChores(ctx, observer, backoffs)
		}
		if err != nil && ctx.Err() == nil {
			observer.Warn(err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(tendEvery):
		}
	}
}

func (m *Memory) doChores(ctx context.Context, observer Observer, backoffs map[string]backoff) error {
	scopes, err := m.Scopes(ctx)
	if err != nil || len(scopes) == 0 {
		return err
	}
	for _, c := range chores {
		before := backoffs[c.name]
		if before.holds(time.Now()) {
			continue
		}
		w := m.newWriter(observer)
		done, choreErr := c.do(w, ctx, scopes)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failed := choreErr != nil || w.receipt.Failed > 0 || w.receipt.EmbedFailed
		if backoffs[c.name] = before.after(done, failed, time.Now()); backoffs[c.name] != before {
			choreErr = errors.Join(choreErr, m.sidecar().Write(backoffName, backoffs))
		}
		err = errors.Join(err, choreErr)
	}
	return err
}

func (w *writer) embedPending(ctx context.Context, scopes []Scope) (int, error) {
	err := w.embed(ctx, scopes, math.MaxInt)
	return w.receipt.Embedded, err
}

func (w *writer) readPending(ctx context.Context, scopes []Scope) (_ int, err error) {
	if w.opts.Extractor == None {
		return 0, nil // and spare counting what will wait for good
	}
	todo := job{scopes: scopes, last: math.MaxUint64}
	if todo.total, err = w.countUnread(ctx, todo); err != nil {
		return 0, err
	}
	return w.read(ctx, todo)
}

// A backoff is how long a chore rests after a failure. The zero value is no rest.
type backoff struct {
	Failed time.Time     `json:"failed,omitzero"`
	Pause  time.Duration `json:"pause,omitzero"`
}

// holds is false before the failure too, in case the clock was set back.
func (b backoff) holds(now time.Time) bool {
	return !now.Before(b.Failed) && now.Before(b.Failed.Add(b.Pause))
}

func (b backoff) after(done int, failed bool, now time.Time) backoff {
	switch {
	case !failed:
		return backoff{}
	case done > 0: // the model is alive, and one bad episode should not keep the others waiting for long
		return backoff{now, firstPause}
	}
	return backoff{now, min(max(2*b.Pause, firstPause), lastPause)}
}
