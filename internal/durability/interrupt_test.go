//go:build unix

package durability

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const interrupted = 130

// interrupt presses Ctrl-C, which must stop p.
func (h home) interrupt(p *process) {
	h.t.Helper()
	began := time.Now()
	must(h.t, p.Process.Signal(os.Interrupt))
	h.ends(p, interrupted, "Interrupted.")
	h.t.Logf("%s stopped after %s", p.Args[1], time.Since(began).Round(time.Millisecond))
}

// TestInterrupt presses Ctrl-C once each job has reached a store of YORE_NOTES notes. The job must stop short of its
// end, and reach it when it is run again.
func TestInterrupt(t *testing.T) {
	for _, j := range jobs {
		t.Run(j.name(), func(t *testing.T) {
			t.Parallel()
			h := j.in(t, setting(t, "YORE_NOTES", 600))
			want := h.undisturbed(j)
			h.interrupt(h.begin(j.args...))
			if j.name() != "rebuild" && cmp.Equal(want, h.result()) { // a rebuild changes nothing that can be seen
				t.Error("it ran to its end")
			}
			h.run("check")
			h.completes(j, want)
		})
	}
}

func TestInterruptEndsAWaitForTheStore(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.finish(h.witness("first"))
	lock, err := os.Open(h.store() + ".lock")
	must(t, err)
	defer func() { _ = lock.Close() }()
	must(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	h.interrupt(h.begin("remember", "Search uses Redis."))
}
