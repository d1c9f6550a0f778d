package agent

import (
	"context"
	"time"

	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/internal/statedir"
)

// Usage is what yore has asked of an agent. All processes with one [Config.StateDir] share it.
type Usage struct {
	Day        string `json:"day"` // by the local clock
	Calls      int    `json:"calls"`
	Tokens     int    `json:"tokens"`
	TotalCalls int    `json:"total_calls"` // on all days
	Cap        int    `json:"-"`

	Failure string    `json:"failure,omitempty"` // of the last call, in the agent's words
	Resets  time.Time `json:"resets,omitzero"`   // the end of the usage limit that it met
}

// Exhausted reports whether the agent is at the daily cap or at its own usage limit.
func (u Usage) Exhausted() bool { return u.Calls >= u.Cap || u.Resets.After(time.Now()) }

// Usage returns today's usage.
func (m *Model) Usage() (Usage, error) {
	var u Usage
	err := statedir.Folder(m.config.StateDir).Read(m.usageName(), &u)
	return m.today(u), err
}

func (m *Model) usageName() string { return "calls-" + m.host.Name }

func (m *Model) today(u Usage) Usage {
	if day := time.Now().Format(time.DateOnly); u.Day != day {
		u.Day, u.Calls, u.Tokens = day, 0, 0
	}
	u.Cap = m.config.DailyCalls
	return u
}

// admit returns the reason, if there is one, why the agent must not be called now.
func (m *Model) admit(u Usage) error {
	switch {
	case u.Resets.After(time.Now()):
		return m.resting(u.Failure, u.Resets)
	case u.Calls >= u.Cap:
		return llm.Unavailable("today's %d calls to %s are made: the rest waits for tomorrow, or raise YORE_DAILY_CALLS",
			u.Cap, m.host.Title)
	}
	return nil
}

func (m *Model) resting(failure string, until time.Time) error {
	return llm.Unavailable("%s is at its usage limit, and is left alone until %s: %.300q",
		m.host.Title, until.Local().Format("2006-01-02 15:04"), failure)
}

// countCall counts a call before it is made, so that neither a crash nor a second process gets past the cap.
func (m *Model) countCall(ctx context.Context) (refusal error) {
	if err := m.update(ctx, func(u *Usage) {
		if refusal = m.admit(*u); refusal == nil {
			u.Calls++
			u.TotalCalls++
		}
	}); err != nil {
		return err
	}
	return refusal
}

func (m *Model) countOutcome(ctx context.Context, o outcome) error {
	return m.update(ctx, func(u *Usage) {
		u.Tokens += o.tokens
		if u.Resets.After(time.Now()) {
			return // another process has met the limit meanwhile
		}
		u.Failure, u.Resets = o.failure, o.resets
		if o.cause != nil && o.resets.IsZero() {
			u.Failure = "" // it was about one text
		}
	})
}

func (m *Model) update(ctx context.Context, change func(*Usage)) error {
	err := statedir.Update(ctx, statedir.Folder(m.config.StateDir), m.usageName(), func(u *Usage) {
		*u = m.today(*u)
		change(u)
	})
	if err != nil && ctx.Err() == nil {
		return llm.Unavailable("cannot count the calls to %s: %v", m.host.Title, err)
	}
	return err
}
