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

// sessionState is what a session has in its context, since it started or was last compacted.
type sessionState struct {
	Shown []string `json:"shown,omitempty"` // see shownKey
	Said  []string `json:"said,omitempty"`  // the ids of its own episodes
}

func shownKey(scope Scope, id string) string { return sidecar.Key(string(scope), id) }

func (s sessionState) shown(r Result) bool { return slices.Contains(s.Shown, shownKey(r.Scope, r.ID)) }

func (s sessionState) said(r Result) bool {
	return slices.ContainsFunc(r.Sources, func(source Source) bool { return slices.Contains(s.Said, source.Episode) })
}

// sessionState starts afresh if the state is damaged, which costs only a repeat.
func (m *Memory) sessionState(session Session) sessionState {
	var state sessionState
	if err := m.sidecar().Read(session.name(), &state); err != nil {
		return sessionState{}
	}
	return state
}

func (m *Memory) saveSession(session Session, state sessionState) error {
	if session.ID == "" {
		return nil
	}
	last := func(list []string) []string { return list[max(len(list)-maxKnown, 0):] }
	return m.sidecar().Jot(session.name(), sessionState{last(state.Shown), last(state.Said)})
}

// Stop captures a session at the end of a turn, and notes what it said, so that it is not reminded of that. It reports
// whether there is work for [Memory.Work] that no worker will see to. A long stretch of transcript is such work.
func (m *Memory) Stop(ctx context.Context, c Capture) (needsWorker bool, _ error) {
	if m.sidecar() != sidecar.Nowhere && m.outlastsHook(c) {
		err := m.handOver(c)
		return err == nil && !m.Working(), err
	}
	gained, err := m.captureTurn(ctx, c)
	return gained && !m.Working(), err
}

func (m *Memory) captureTurn(ctx context.Context, c Capture) (gained bool, _ error) {
	receipt, err := m.Capture(ctx, c)
	n := receipt.Episodes + receipt.Queued
	if n == 0 {
		return false, err
	}
	return true, errors.Join(err, m.note(c.Host, captured, ""), m.noteSaid(ctx, c, min(n, maxKnown)))
}

// noteSaid adds the last n exchanges of a session to its state.
func (m *Memory) noteSaid(ctx context.Context, c Capture, n int) error {
	var mark bookmark
	if err := m.sidecar().Read(c.bookmarkName(), &mark); err != nil {
		return err
	}
	session := Session{c.Host, c.Session}
	state := m.sessionState(session)
	for id := mark.Last; id != "" && !slices.Contains(state.Said, id); n-- {
		if state.Said = append(state.Said, id); n == 1 {
			break
		}
		episode, _ := m.graph.Episode(ctx, m.resolve(View{}), id) // one that is still in the inbox ends the chain
		id = episode.After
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
