package memory

import (
	"fmt"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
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
		m.store.NoDream = c.off
		for i := range c.sessions {
			m.ok(m.store.Graph.Add(t.Context(), []graph.Episode{{ID: fmt.Sprint(i), Scope: graph.User, Turns: []graph.Turn{
				{Speaker: graph.SpeakerAssistant, Text: "Pushed."}, {Speaker: graph.SpeakerUser, Text: "Never push to main."},
			}}}))
		}
		m.ok(m.state().Write("dream", time.Now().Add(-c.ago)))
		m.ok(m.Work(t.Context(), ops.Observer{}))
		if batches, err := m.store.Dreams(t.Context()); err != nil || len(batches) != c.batches {
			t.Errorf("%+v gave %v, %v", c, batches, err)
		}
	}
}
