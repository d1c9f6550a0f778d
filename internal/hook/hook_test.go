package hook

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

// A rig is a hook on a store of its own.
type rig struct {
	Hook
	memory  *memory.Memory
	workers int
	faults  chan error
}

func newRig(t *testing.T) *rig {
	t.Chdir(t.TempDir())
	t.Setenv("YORE_INSIDE", "")
	r := &rig{faults: make(chan error, 16)}
	r.memory = memory.Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.Rules})
	r.Hook = Hook{
		Host: "opencode", Deadline: time.Minute,
		Open:        func() (*memory.Memory, ops.View, error) { return r.memory, ops.View{}, nil },
		StartWorker: func() error { r.workers++; return nil },
		Fault:       func(err error) { r.faults <- err },
	}
	return r
}

func (r *rig) send(t *testing.T, name, session, rest string) string {
	t.Helper()
	var out strings.Builder
	event := fmt.Sprintf(`{"hook_event_name": %q, "session_id": %q, %s}`, name, session, rest)
	r.Run(t.Context(), strings.NewReader(event), &out)
	if len(r.faults) > 0 {
		t.Fatal(<-r.faults)
	}
	return out.String()
}

const (
	dialogue = `"messages": [
		{"role": "user", "content": "The thumbnail queue stalls on animated files."},
		{"role": "assistant", "content": "I capped the frames."},
		{"role": "user", "content": "Thanks."}, {"role": "assistant", "content": "Done."}]`
	question = `"prompt": "why does the thumbnail queue stall?"`
)

func TestASessionIsToldWhatAnotherSaid(t *testing.T) {
	r := newRig(t)
	if out := r.send(t, stop, "one", dialogue) + r.send(t, stop, "one", dialogue); out != "" || r.workers != 1 {
		t.Errorf("two stops printed %q and started %d workers", out, r.workers)
	}
	if out := r.send(t, promptSubmit, "one", question); out != "" {
		t.Errorf("the session was told its own words: %s", out)
	}
	if out := r.send(t, promptSubmit, "two", question); !strings.Contains(out, "animated") {
		t.Errorf("another session got %q", out)
	}
	briefing := r.send(t, sessionStart, "one", `"source": "compact"`)
	if out := briefing + r.send(t, promptSubmit, "one", question); strings.Count(out, "animated") != 1 {
		t.Errorf("after compaction the session got %q", out)
	}
	hosts, err := r.memory.HostActivity()
	if got := hosts[r.Host]; err != nil || got.LastCapture.IsZero() || got.LastRecall.IsZero() {
		t.Errorf("activity is %+v, %v", got, err)
	}
}

func TestTheAnswerFitsEvenIfEveryByteIsEscaped(t *testing.T) {
	r := newRig(t)
	for n := range 12 {
		note := graph.Episode{Kind: "preference", Text: fmt.Sprint(n, strings.Repeat(`"\`, 400))}
		if _, err := r.memory.Remember(t.Context(), note, ops.WriteOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	if out := r.send(t, sessionStart, "one", `"source": "startup"`); out == "" || len(out) >= maxOutputBytes {
		t.Errorf("got %d bytes", len(out))
	}
}

func TestFaultsAreHeardAndPrintNothing(t *testing.T) {
	stuck, writer := io.Pipe()
	t.Cleanup(func() { _ = writer.Close() })
	start := func() io.Reader { return strings.NewReader(`{"hook_event_name": "SessionStart"}`) }
	for _, tt := range []struct {
		want  string
		stdin io.Reader
		open  func() error
	}{
		{"gave up", stuck, nil},
		{"not a hook event", strings.NewReader("[1"), nil},
		{"a panic with a string", start(), func() error { panic("private words") }},
		{os.ErrPermission.Error(), start(), func() error { return os.ErrPermission }},
	} {
		r := newRig(t)
		r.Deadline = 0
		r.Open = func() (*memory.Memory, ops.View, error) { return nil, ops.View{}, tt.open() }
		var out strings.Builder
		r.Run(t.Context(), tt.stdin, &out)
		if fault := <-r.faults; out.Len() > 0 || !strings.Contains(fault.Error(), tt.want) {
			t.Errorf("printed %q with the fault %q, want %q", &out, fault, tt.want)
		}
		if started := r.workers > 0; started != (tt.want == "gave up") {
			t.Errorf("after the fault %q, a worker was started: %t", tt.want, started)
		}
	}
}
