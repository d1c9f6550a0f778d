package yore

import (
	"path/filepath"
	"testing"
	"time"
)

func TestWorkerSeesToWhatIsCapturedWhileItWorks(t *testing.T) {
	s := newTalk(t)
	s.say("user", "One.")
	s.stop()
	s.ok(s.Work(t.Context(), Observer{Progress: func(Progress) {
		if s.lines > 1 {
			return
		}
		s.say("user", "Two.")
		s.stopWhileBusy()
		if s.ok(s.Work(t.Context(), Observer{})); !s.Working() || s.counts().Pending != 1 {
			t.Errorf("a second worker did not stand back: %+v", s.counts())
		}
	}}))
	if got := s.counts(); got.Episodes != 2 || got.Pending != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestWorkerLeavesADeadModelAlone(t *testing.T) {
	s := newTalk(t)
	s.say("user", "The kiosk uses Redis.")
	s.stop()
	dead := Options{Extractor: Command, ModelCommand: []string{filepath.Join(t.TempDir(), "missing")}}
	failures := 0
	for range 3 {
		s.ok(Open(s.File(), dead).Work(t.Context(), Observer{Warn: func(error) { failures++ }}))
	}
	if failures != 1 {
		t.Errorf("the model was tried %d times", failures)
	}
	s.ok(s.sidecar().Write(backoffName, map[string]backoff{"extract": {time.Now().Add(-lastPause), firstPause}}))
	if s.ok(s.Work(t.Context(), Observer{})); s.counts().Pending != 0 {
		t.Error("the pause outlasted its time")
	}
}

func TestBackoff(t *testing.T) {
	for _, c := range []struct {
		pause, want time.Duration
		done        int
		failed      bool
	}{
		{0, time.Minute, 0, true},
		{time.Minute, 2 * time.Minute, 0, true},
		{time.Hour, time.Hour, 0, true},
		{time.Hour, time.Minute, 1, true},
		{time.Hour, 0, 0, false},
	} {
		if got := (backoff{Pause: c.pause}).after(c.done, c.failed, time.Now()); got.Pause != c.want {
			t.Errorf("%+v: got %s", c, got.Pause)
		}
	}
}
