package memory

import (
	"fmt"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/dream"
	"github.com/yore/yore/internal/local"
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

func TestADreamThatGoesOnFromTheLastMissesNothing(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	now := time.Now()
	m.store.Graph.Clock = func() time.Time { return now }
	add := func(e graph.Episode) func() {
		return func() { m.ok(m.store.Graph.Add(ctx, []graph.Episode{e})) }
	}
	scold := func(id, words string) graph.Episode {
		return graph.Episode{ID: id, Scope: graph.User, At: now, Turns: []graph.Turn{
			{Speaker: graph.SpeakerAssistant, Text: "Done."}, {Speaker: graph.SpeakerUser, Text: words},
		}}
	}
	hub := func(id string, scope graph.Scope, at time.Time) graph.Episode {
		e := graph.Episode{ID: id, Scope: scope, At: at}
		for i := range 6 {
			e.Facts = append(e.Facts, graph.Claim{Subject: id, Predicate: "calls", Object: fmt.Sprintf("%s helper %c", id, 'a'+i)})
		}
		return e
	}
	own := []graph.Scope{graph.User}
	for _, step := range []struct {
		name    string
		do      func()
		changes bool
	}{
		{"a correction", add(scold("push", "Never push to main.")), true},
		{"no news", func() {}, false},
		{"facts", add(hub("gateway", graph.Org, now)), true},
		{"news elsewhere", add(scold("tabs", "Always indent with tabs.")), true},
		{"facts to come", add(hub("ledger", graph.Org, now.Add(48*time.Hour))), false},
		{"their day", func() { now = now.Add(72 * time.Hour) }, true},
		{"a retraction", func() { m.ok(m.store.Graph.Retract(ctx, own, "push")) }, true},
		{"a restoration", func() { m.ok(m.store.Graph.Restore(ctx, own, "push")) }, true},
	} {
		step.do()
		now = now.Add(time.Second)
		report, err := m.store.Dream(ctx, local.DreamOptions{})
		if err != nil || len(report.Changes) > 0 != step.changes {
			t.Fatalf("after %s, the dream gave %v, %v", step.name, report.Changes, err)
		}
		if left, err := dream.Run(ctx, m.store.Graph, dream.Options{DryRun: true}); err != nil || len(left.Changes) > 0 {
			t.Fatalf("after %s, a dream from the start would still make %v, %v", step.name, left.Changes, err)
		}
	}
}
