package ops

import "time"

// The shortest and the longest rest after a failure.
const (
	FirstPause = time.Minute
	LastPause  = time.Hour
)

// A Backoff is how long a task rests after a failure. The zero value is no rest.
type Backoff struct {
	Failed time.Time     `json:"failed,omitzero"`
	Pause  time.Duration `json:"pause,omitzero"`
}

// Holds reports whether the rest goes on. It is false before the failure too, in case the clock was set back.
func (b Backoff) Holds(now time.Time) bool {
	return !now.Before(b.Failed) && now.Before(b.Failed.Add(b.Pause))
}

// After returns the rest that follows an attempt.
func (b Backoff) After(done int, failed bool, now time.Time) Backoff {
	switch {
	case !failed:
		return Backoff{}
	case done > 0: // the model is alive, and one bad episode should not keep the others waiting for long
		return Backoff{now, FirstPause}
	}
	return Backoff{now, min(max(2*b.Pause, FirstPause), LastPause)}
}

// SessionEnded names the time, kept beside the store, at which a captured session last ended. Capture writes it, and
// the worker then has a model read what was said until then.
const SessionEnded = "session-ended"
