package capture

import (
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
	"github.com/yore/yore/internal/text"
)

const injectionGroup = "injected"

// An Injection is what a hook last added to an agent's context.
type Injection struct {
	Host    string             `json:"host"`
	Session string             `json:"session"`
	At      time.Time          `json:"at"`
	Items   []ops.BriefingItem `json:"items"`
}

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
	return briefing, errors.Join(err, forgetErr, r.noteInjection(session, state, briefing), r.pruneSessions())
}

// Remind returns what a prompt calls for and is new to the session, which most often is nothing: reminders, notes on
// the files in play, and what is clearly relevant. It is good to use even if there is an error.
func (r *Recorder) Remind(ctx context.Context, view ops.View, session Session, prompt string) (ops.Briefing, error) {
	state := r.sessionState(session)
	reminder, err := r.whileUserWaits(ctx, promptWait, func(ctx context.Context) (ops.Briefing, error) {
		return ops.Remind.Call(ctx, r.service, view, ops.RemindIn{Prompt: prompt, SessionState: state})
	})
	return reminder, errors.Join(err, r.noteInjection(session, state, reminder))
}

func (r *Recorder) noteInjection(session Session, state ops.SessionState, reminder ops.Briefing) error {
	if len(reminder.Items) == 0 {
		return nil
	}
	for _, item := range reminder.Items {
		state.Shown = append(state.Shown, ops.ShownKey(item.Scope, item.ID))
	}
	injection := Injection{session.Host, text.OneLine(session.ID, ops.MaxNameBytes), time.Now(), reminder.Items}
	return errors.Join(
		r.saveSession(session, state),
		r.state.WriteUnsynced(path.Join(injectionGroup, statedir.Key(session.Host)), injection),
	)
}

// LastInjection returns the latest injection by any host, with no items if there was none. Only ids were kept, so an
// item that has since been purged has no text.
func (r *Recorder) LastInjection(ctx context.Context) (Injection, error) {
	injections, err := readGroup[Injection](r, injectionGroup)
	if len(injections) == 0 {
		return Injection{Items: []ops.BriefingItem{}}, err
	}
	last := slices.MaxFunc(injections, func(a, b Injection) int { return a.At.Compare(b.At) })
	for i, item := range last.Items {
		view := ops.View{Scopes: []graph.Scope{item.Scope}, All: true}
		excerpt, err := ops.Show.Call(ctx, r.service, view, ops.ShowIn{ID: item.ID, Context: new(0), Peek: true})
		switch {
		case errors.Is(err, graph.ErrNotFound):
		case err != nil:
			return Injection{}, err
		case excerpt.Fact != nil:
			last.Items[i].Text = excerpt.Fact.Text()
		case len(excerpt.Passages) > 0:
			last.Items[i].Text = text.OneLine(excerpt.Passages[0].Text, ops.MaxQuoteBytes)
		}
	}
	return last, nil
}
