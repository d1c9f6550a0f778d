package yore

import (
	"fmt"
	"testing"
	"time"

	"github.com/yore/yore/graph"
)

func TestWorkerDreamsWhenDue(t *testing.T) {
	for _, c := range []struct {
		ago      time.Duration
		sessions int
		off      bool
		batches  int
	}{
		{25 * time.Hour, 5, false, 1}, {25 * time.Hour, 4, false, 0}, {time.Hour, 5, false, 0}, {25 * time.Hour, 5, true, 0},
	} {
		m := newTrial(t)
		m.opts.NoDream = c.off
		for i := range c.sessions {
			m.ok(m.graph.Add(t.Context(), []graph.Episode{{ID: fmt.Sprint(i), Scope: User, Turns: []graph.Turn{
				{Speaker: graph.SpeakerAssistant, Text: "Pushed."}, {Speaker: graph.SpeakerUser, Text: "Never push to main."},
			}}}))
		}
		m.ok(m.sidecar().Write(dreamName, time.Now().Add(-c.ago)))
		m.ok(m.Work(t.Context(), Observer{}))
		if batches, err := m.Dreams(t.Context()); err != nil || len(batches) != c.batches {
			t.Errorf("%+v gave %v, %v", c, batches, err)
		}
	}
}
