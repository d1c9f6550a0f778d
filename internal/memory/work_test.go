package memory

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/yore/yore/internal/ops"
)

func TestWorkerSeesToWhatIsCapturedWhileItWorks(t *testing.T) {
	s := newTalk(t)
	s.say("user", "One.")
	s.stop()
	s.ok(s.Work(t.Context(), ops.Observer{Progress: func(ops.Progress) {
		if s.lines > 1 {
			return
		}
		s.say("user", "Two.")
		s.stopWhileBusy()
		if s.ok(s.Work(t.Context(), ops.Observer{})); !s.Working() || s.counts().Pending != 1 {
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
	s.ok(s.state().Write(ops.SessionEnded, time.Now()))
	dead := ops.Options{Extractor: ops.Command, ModelCommand: []string{filepath.Join(t.TempDir(), "missing")}}
	failures := 0
	for range 3 {
		s.ok(Open(s.File(), dead).Work(t.Context(), ops.Observer{Warn: func(error) { failures++ }}))
	}
	if failures != 1 {
		t.Errorf("the model was tried %d times", failures)
	}
	s.ok(s.state().Write("backoff", map[string]ops.Backoff{"extract": {Failed: time.Now().Add(-ops.LastPause), Pause: ops.FirstPause}}))
	if s.ok(s.Work(t.Context(), ops.Observer{})); s.counts().Pending != 0 {
		t.Error("the pause outlasted its time")
	}
}
