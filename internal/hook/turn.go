package hook

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
)

// A turn is the work on one event. It goes on past a fault in a part that the rest can do without.
type turn struct {
	*memory.Memory
	view  ops.View
	event event
	stop  capture.Stop

	needsWorker bool
	faults      error
}

func (t *turn) note(needsWorker bool, fault error) {
	t.needsWorker, t.faults = t.needsWorker || needsWorker, errors.Join(t.faults, fault)
}

func (t *turn) save(ctx context.Context) {
	t.stop.Messages, t.stop.Late = t.event.Messages, t.event.Name != stop
	if !t.stop.Late {
		t.stop.LastReply = t.event.LastReply // after a failure, that is the host's own message
	}
	if t.note(t.Stop(ctx, t.stop)); t.event.Name == sessionEnd {
		t.note(t.NoteEnd())
	}
}

// attend enters the session's project, and reports false if the session is to be left alone.
func (t *turn) attend(ctx context.Context) bool {
	start, err := t.Attend(t.stop)
	t.note(false, err)
	dir, err := filepath.Abs(t.stop.Dir)
	t.note(false, err)
	for _, dir := range []string{start, dir} {
		if listening, err := t.Listening(ctx, dir); !listening {
			t.note(false, err)
			return false
		}
	}
	t.Memory, err = t.InSession(ctx, project.Workplace(start, dir))
	t.note(false, err)
	return err == nil
}

// inform returns what a starting session, a prompt or a failed tool call is to be told.
func (t *turn) inform(ctx context.Context) (briefing ops.Briefing) {
	session := capture.Session{Host: t.stop.Host, ID: t.stop.Session}
	var err error
	if failure := t.event.failure(); failure != "" {
		briefing, err = t.Remedy(ctx, t.view, session, failure)
		t.note(false, err)
		return briefing
	}
	if t.event.Name == promptSubmit {
		briefing, err = t.Remind(ctx, t.view, session, t.event.Prompt)
		t.note(t.AwaitsWorker(), err)
		return briefing
	}
	if t.note(t.CatchUp(ctx)); !t.event.compacted() {
		t.note(t.NoteEnd()) // of the last session, as some hosts do not say so
	}
	if !t.event.forked() {
		briefing, err = t.Brief(ctx, t.view, session, t.event.resumed())
	}
	if t.note(t.AwaitsWorker(), err); t.Behind(ctx) {
		t.note(true, t.WakeWorker())
	}
	return briefing
}
