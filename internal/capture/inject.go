package capture

import (
	"context"
	"errors"

	"github.com/yore/yore/internal/ops"
)

// Brief returns the briefing for a session that has started, or whose context was compacted. It is empty for one that
// has resumed and still holds its briefing. It is good to use even if there is an error.
func (r *Recorder) Brief(ctx context.Context, view ops.View, session Session, resumed bool) (ops.Briefing, error) {
	state := r.sessionState(session)
	if resumed && len(state.Shown) > 0 {
		return ops.Briefing{}, nil
	}
	var forgetErr error
	if !resumed {
		state, forgetErr = ops.SessionState{}, r.state.Remove(session.name())
	}
	briefing, err := r.whileUserWaits(ctx, briefingWait, func(ctx context.Context) (ops.Briefing, error) {
		return ops.Context.Call(ctx, r.service, view, ops.ContextIn{})
	})
	return briefing, errors.Join(err, forgetErr, r.noteInjection(session, state, briefing, true), r.pruneSessions(sessionGroup), r.pruneSessions(toldGroup))
}

// Remind returns what a prompt calls for and is new to the session, which most often is nothing: reminders, notes on
// the files in play, and what is clearly relevant. It is good to use even if there is an error.
func (r *Recorder) Remind(ctx context.Context, view ops.View, session Session, prompt string) (ops.Briefing, error) {
	return r.remind(ctx, view, session, ops.RemindIn{Prompt: prompt})
}

// Remedy is [Recorder.Remind] for the error of a tool call, and returns only what solved that before.
func (r *Recorder) Remedy(ctx context.Context, view ops.View, session Session, failure string) (ops.Briefing, error) {
	return r.remind(ctx, view, session, ops.RemindIn{Prompt: failure, Failed: true})
}

func (r *Recorder) remind(ctx context.Context, view ops.View, session Session, in ops.RemindIn) (ops.Briefing, error) {
	in.SessionState = r.sessionState(session)
	reminder, err := r.whileUserWaits(ctx, promptWait, func(ctx context.Context) (ops.Briefing, error) {
		return ops.Remind.Call(ctx, r.service, view, in)
	})
	return reminder, errors.Join(err, r.noteInjection(session, in.SessionState, reminder, false))
}

func (r *Recorder) noteInjection(session Session, state ops.SessionState, reminder ops.Briefing, start bool) error {
	if len(reminder.Items) == 0 {
		return nil
	}
	for _, item := range reminder.Items {
		state.Shown = append(state.Shown, item.Key())
	}
	return errors.Join(r.saveSession(session, state), r.noteTold(session, reminder.Items, start))
}
