package capture

import (
	"errors"
	"os"
	"testing"
	"time"

	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
)

func TestAFaultIsKeptWithoutWhatItQuotes(t *testing.T) {
	m := &Recorder{state: statedir.Folder(t.TempDir())}
	if err := m.NoteFault("codex", errors.New(`no episode "the \"plan\" for May" here`)); err != nil {
		t.Fatal(err)
	}
	hosts, err := m.HostActivity()
	if got := hosts["codex"]; err != nil || got.Fault != `no episode "…" here` || got.LastFault.IsZero() {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestIdleSessionsArePruned(t *testing.T) {
	m := &Recorder{state: statedir.Folder(t.TempDir())}
	idle, busy := Session{"codex", "idle"}, Session{"codex", "busy"}
	state, then := ops.SessionState{Shown: []string{"x"}}, time.Now().Add(-sessionLife-time.Hour)
	err := errors.Join(
		m.saveSession(idle, state), m.saveSession(busy, state),
		os.Chtimes(m.state.Path(idle.name()+".json"), then, then), m.pruneSessions(sessionGroup),
	)
	if err != nil || m.sessionState(idle).Shown != nil || m.sessionState(busy).Shown == nil {
		t.Errorf("idle has %v and busy has %v; error %v", m.sessionState(idle), m.sessionState(busy), err)
	}
}
