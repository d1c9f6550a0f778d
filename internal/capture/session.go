package capture

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
)

const (
	sessionGroup = "sessions"
	sessionLife  = 14 * 24 * time.Hour // since it was last written
	maxKnown     = 1000                // of each of a session's lists
)

// A Session is one conversation in an agent host. With no ID, nothing is kept about it.
type Session struct{ Host, ID string }

func (s Session) name() string { return path.Join(sessionGroup, statedir.Key(s.Host, s.ID)) }

// sessionState starts afresh if the state is damaged, which costs only a repeat.
func (r *Recorder) sessionState(session Session) ops.SessionState {
	var state ops.SessionState
	if err := r.state.Read(session.name(), &state); err != nil {
		return ops.SessionState{}
	}
	return state
}

func (r *Recorder) saveSession(session Session, state ops.SessionState) error {
	if session.ID == "" {
		return nil
	}
	last := func(list []string) []string { return list[max(len(list)-maxKnown, 0):] }
	return r.state.WriteUnsynced(session.name(), ops.SessionState{Shown: last(state.Shown), Said: last(state.Said)})
}

// Stop captures a session at the end of a turn, and notes what it said, so that it is not reminded of that. It reports
// whether there is work that no worker will see to. A long stretch of transcript is such work.
//
// Call it even when r is not [Recorder.Listening]: it then saves nothing, and notes what to leave out later.
func (r *Recorder) Stop(ctx context.Context, c Stop) (needsWorker bool, _ error) {
	if r.state != statedir.Nowhere && r.outlastsHook(c) {
		err := r.deferCapture(c)
		return err == nil && !r.Working(), err
	}
	gained, err := r.captureTurn(ctx, c)
	return gained && !r.Working() || r.AwaitsWorker(), err
}

func (r *Recorder) captureTurn(ctx context.Context, c Stop) (gained bool, _ error) {
	size := c.size()
	receipt, ids, err := r.Capture(ctx, c)
	if ctx.Err() == nil { // after a fault too, which only a longer transcript could mend
		_, noteErr := r.noteLive(c, size)
		err = errors.Join(err, noteErr)
	}
	if receipt.Episodes+receipt.Queued == 0 {
		return false, err
	}
	return true, errors.Join(err, r.note(c.Host, captured, ""), r.noteSaid(Session{c.Host, c.Session}, ids))
}

func (r *Recorder) noteSaid(session Session, ids []string) error {
	state := r.sessionState(session)
	for _, id := range ids[max(len(ids)-maxKnown, 0):] {
		if !slices.Contains(state.Said, id) {
			state.Said = append(state.Said, id)
		}
	}
	return errors.Join(r.saveSession(session, state), r.notePrompted(session, ids))
}

// pruneSessions removes the state of sessions that have long been idle.
func (r *Recorder) pruneSessions(group string) error {
	folder := r.state
	entries, err := os.ReadDir(folder.Path(group))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > sessionLife {
			_ = os.Remove(folder.Path(path.Join(group, entry.Name()))) // another hook may have been quicker
		}
	}
	return err
}

// NoteEnd tells the worker that a session is over, so that a model need not wait for more of it. It reports whether
// that makes work which no worker will see to.
func (r *Recorder) NoteEnd() (needsWorker bool, _ error) {
	var ended time.Time
	_ = r.state.Read(ops.SessionEnded, &ended)                // if it is damaged, it is written anew
	occurrences, _ := readGroup[occurrence](r, activityGroup) // doctor reports a fault
	isNews := func(o occurrence) bool { return o.Kind == captured && o.At.After(ended) }
	if r.settings.AtServer || !slices.ContainsFunc(occurrences, isNews) {
		return false, nil
	}
	err := errors.Join(r.state.WriteUnsynced(ops.SessionEnded, time.Now()), r.WakeWorker())
	return !r.Working(), err
}
