package local

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/reading"
)

const backoffName = "backoff" // of each task's rest, beside the store

const lookEvery = time.Second

// A task is one kind of background work. It counts failures that it survives in the receipt.
type task struct {
	name string
	do   func(w work, ctx context.Context, scopes []graph.Scope) (done int, err error)
}

// tasks are done in order. Each backs off by itself, so that a dead model holds up no other.
var tasks = []task{
	{"embed", work.embedPending}, {"extract", work.readPending}, {"dream", work.dreamIfDue},
}

// DoTasks does the background work once. After a model fails, it is left alone for a minute, then two, and so on up
// to an hour; Extract does not wait.
func (s *Store) DoTasks(ctx context.Context, observer ops.Observer) error {
	backoffs := map[string]ops.Backoff{}
	_ = s.state.Read(backoffName, &backoffs) // if it is damaged, the worst is an early attempt
	return s.doTasks(ctx, observer, backoffs)
}

// RunWorker does a server's background work until ctx ends. It also sees to what other processes write, and shares
// the work with other servers of the same database. Its failures go to the observer's Warn.
func (s *Store) RunWorker(ctx context.Context, observer ops.Observer) {
	var (
		seen     string
		seenAt   time.Time
		backoffs = map[string]ops.Backoff{}
	)
	for observer = observer.Complete(); ; {
		position, err := s.Graph.Position(ctx)
		// Even with no news, a pause may be over, or a server that had reserved work may have died.
		if err == nil && (position != seen || time.Since(seenAt) > ops.FirstPause) {
			seen, seenAt = position, time.Now()
			err = s.doTasks(ctx, observer, backoffs)
		}
		if err != nil && ctx.Err() == nil {
			observer.Warn(err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(lookEvery):
		}
	}
}

func (s *Store) doTasks(ctx context.Context, observer ops.Observer, backoffs map[string]ops.Backoff) error {
	scopes, err := s.Graph.Scopes(ctx)
	if err != nil || len(scopes) == 0 {
		return err
	}
	for _, c := range tasks {
		before := backoffs[c.name]
		if before.Holds(time.Now()) {
			continue
		}
		w := s.newWork(observer)
		done, taskErr := c.do(w, ctx, scopes)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failed := taskErr != nil || w.receipt.Failed > 0 || w.receipt.EmbedFailed
		if backoffs[c.name] = before.After(done, failed, time.Now()); backoffs[c.name] != before {
			taskErr = errors.Join(taskErr, s.state.Write(backoffName, backoffs))
		}
		err = errors.Join(err, taskErr)
	}
	return err
}

func (w work) embedPending(ctx context.Context, scopes []graph.Scope) (int, error) {
	err := w.embed(ctx, scopes, math.MaxInt)
	return w.receipt.Embedded, err
}

// readPending keeps a model from sessions that are still going on, so that it reads each whole, in one call.
func (w work) readPending(ctx context.Context, scopes []graph.Scope) (int, error) {
	run := w.reading()
	_ = w.state.Read(ops.SessionEnded, &run.QuietSince) // without it, a session that is over waits a little longer
	if quiet := time.Now().Add(-reading.QuietTime); quiet.After(run.QuietSince) {
		run.QuietSince = quiet
	}
	return run.Pending(ctx, scopes, reading.Choice{})
}
