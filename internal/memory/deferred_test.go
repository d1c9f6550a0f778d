package memory

import (
	"strings"
	"testing"

	"github.com/yore/yore/internal/ops"
)

func TestStopLeavesALongTranscriptToTheWorker(t *testing.T) {
	s := newTalk(t)
	s.say("user", "The kiosk uses Redis.")
	s.say("progress", strings.Repeat("x", 2<<20))
	s.say("user", "Thanks.")
	s.capture.LastReply = "<private>marmalade</private>"
	needsWorker, err := s.Stop(t.Context(), s.capture)
	if err != nil || !needsWorker || s.counts().Episodes != 0 || s.onDisk("marmalade") {
		t.Fatalf("needs a worker: %v, %v, with %+v", needsWorker, err, s.counts())
	}
	s.ok(s.Work(t.Context(), ops.Observer{}))
	if left, _ := s.state().List("handovers"); len(left) > 0 || s.counts().Episodes != 2 || s.counts().Facts != 1 {
		t.Errorf("the worker left %v, with %+v", left, s.counts())
	}
	s.say("user", "Bye.")
	s.ok(s.Stop(t.Context(), s.capture))
	if got := s.counts(); got.Episodes != 3 {
		t.Errorf("the next stop did not capture by itself: %+v", got)
	}
}
