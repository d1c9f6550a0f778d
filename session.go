package yore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/yore/yore/internal/sidecar"
)

const (
	sessionGroup = "sessions"
	sessionLife  = 14 * 24 * time.Hour // since it was last written
	maxKnown     = 1000                // of each of a session's lists
)

// A Session is one conversation in an agent host. With no ID, nothing is kept about it.
type Session struct{ Host, ID string }

func (s Session) name() string { return path.Join(sessionGroup, sidecar.Key(s.Host, s.ID)) }

// A SessionState is what a session has in its context, since it started or was last compacted.
type SessionState struct {
	Shown []string `json:"shown,omitempty"` // a hash of the scope and id of each result
	Said  []string `json:"said,omitempty"`  // the ids of its own episodes
}

func shownKey(scope Scope, id string) string { return sidecar.Key(string(scope), id) }

func (s SessionState) shown(r Result) bool { return slices.Contains(s.Shown, shownKey(r.Scope, r.ID)) }

func (s SessionState) said(r Result) bool {
	return slices.ContainsFunc(r.Sources, func(source Source) bool { return slices.Contains(s.Said, source.Episode) })
}

// sessionState starts afresh if the state is damaged, which costs only a repeat.
func (m *Memory) sessionState(session Session) SessionState {
	var state SessionState
	if err := m.sidecar().Read(session.name(), &state); err != nil {
		return SessionState{}
	}
	return state
}

func (m *Memory) saveSession(session Session, state SessionState) error {
	if session.ID == "" {
		return nil
	}
	last := func(list []string) []string { return list[max(len(list)-maxKnown, 0):] }
	return m.sidecar().Jot(session.name(), SessionState{last(state.Shown), last(state.Said)})
}

// Stop captures a session at the end of a turn, and notes what it said, so that it is not reminded of that. It reports
// whether there is work for [Memory.Work] that no worker will see to. A long stretch of transcript is such work.
func (m *Memory) Stop(ctx context.Context, c Capture) (needsWorker bool, _ error) {
	if m.sidecar() != sidecar.Nowhere && m.outlastsHook(c) {
		err := m.handOver(c)
		return err == nil && !m.Working(), err
	}
	gained, err := m.captureTurn(ctx, c)
	return gained && !m.Working() || m.AwaitsWorker(), err
}

func (m *Memory) captureTurn(ctx context.Context, c Capture) (gained bool, _ error) {
	receipt, ids, err := m.capture(ctx, c)
	if receipt.Episodes+receipt.Queued == 0 {
		return false, err
	}
	return true, errors.Join(err, m.note(c.Host, captured, ""), m.noteSaid(Session{c.Host, c.Session}, ids))
}

func (m *Memory) noteSaid(session Session, ids []string) error {
	state := m.sessionState(session)
	for _, id := range ids[max(len(ids)-maxKnown, 0):] {
		if !slices.Contains(state.Said, id) {
			state.Said = append(state.Said, id)
		}
	}
	return m.saveSession(session, state)
}

// pruneSessions removes the state of sessions that have long been idle.
func (m *Memory) pruneSessions() error {
	folder := m.sidecar()
	entries, err := os.ReadDir(folder.Path(sessionGroup))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > sessionLife {
			_ = os.Remove(folder.Path(path.Join(sessionGroup, entry.Name()))) // another hook may have been quicker
		}
	}
	return err
}
