package memory

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

func daysBack(n int) time.Time { return time.Now().AddDate(0, 0, -n) }

func (m trial) keep(episodes ...graph.Episode) {
	m.t.Helper()
	for _, e := range episodes {
		m.ok(m.Remember(m.t.Context(), e, ops.WriteOptions{}))
	}
}

// leader returns the episode of the best result.
func (m trial) leader(req query.Request) string {
	m.t.Helper()
	results, err := ops.Recall.Call(m.t.Context(), m, ops.View{}, ops.RecallIn(req))
	if m.ok(err); len(results) == 0 {
		return ""
	}
	return results[0].Sources[0].Episode
}

var kilnQuestion = query.Request{Query: "kiln runbook", Kind: query.KindPassage}

func TestSalienceReordersNearEquals(t *testing.T) {
	const plain = "Kiln runbook: amber shelf."
	for name, c := range map[string]struct{ winner, loser graph.Episode }{
		"fresh":       {graph.Episode{At: daysBack(1), Text: "Amber shelf: kiln runbook."}, graph.Episode{At: daysBack(200)}},
		"emphasis":    {graph.Episode{At: daysBack(9), Text: "Kiln runbook: crucial shelf."}, graph.Episode{At: daysBack(1)}},
		"correction":  {graph.Episode{At: daysBack(9), Text: "Kiln runbook: correction shelf."}, graph.Episode{At: daysBack(1)}},
		"frustration": {graph.Episode{At: daysBack(9), Text: "Kiln runbook: ugh shelf."}, graph.Episode{At: daysBack(1)}},
		"kind":        {graph.Episode{At: daysBack(300), Text: plain, Kind: "procedure"}, graph.Episode{At: daysBack(200)}},
		"pinned":      {graph.Episode{At: daysBack(4000), Text: plain, Pinned: true}, graph.Episode{At: daysBack(1)}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTrial(t)
			c.winner.ID, c.loser.ID, c.loser.Text = "winner", "loser", "Kiln runbook: cobalt shelf."
			m.keep(c.winner, c.loser)
			without := kilnQuestion
			without.Without = []query.Channel{query.Salient}
			if on, off := m.leader(kilnQuestion), m.leader(without); on != "winner" || off != "loser" {
				t.Errorf("%s leads with salience, and %s without", on, off)
			}
		})
	}
}

func TestSalienceNeverHidesAClearMatch(t *testing.T) {
	m := newTrial(t)
	m.keep(graph.Episode{ID: "faded", At: daysBack(4000), Text: "Kiln runbook: amber shelf."},
		graph.Episode{ID: "loud", Pinned: true, Text: "Important: the kiln is hot."})
	for range 20 {
		m.ok(ops.Show.Call(t.Context(), m, ops.View{}, ops.ShowIn{ID: "loud"}))
	}
	if got := m.leader(kilnQuestion); got != "faded" {
		t.Errorf("%q leads", got)
	}
}

func TestRestatingStrengthensAFact(t *testing.T) {
	m := newTrial(t)
	uses := func(id string, days int, glaze string) graph.Episode {
		return graph.Episode{ID: id, At: daysBack(days), Facts: []graph.Claim{{Subject: "kiln", Predicate: "fires", Object: glaze}}}
	}
	question := query.Request{Query: "what does the kiln fire", Kind: query.KindFact}
	m.keep(uses("amber", 90, "amber"), uses("cobalt", 10, "cobalt"))
	before := m.leader(question)
	m.keep(uses("again", 11, "amber"))
	if after := m.leader(question); before != "cobalt" || after != "amber" {
		t.Errorf("%s led, and then %s", before, after)
	}
}

func twoRunbooks(t *testing.T) trial {
	m := newTrial(t)
	m.keep(graph.Episode{ID: "older", At: daysBack(900), Text: "Kiln runbook: amber shelf."},
		graph.Episode{ID: "newer", At: daysBack(800), Text: "Kiln runbook: cobalt shelf."})
	return m
}

func TestOpeningStrengthensAndIsOnlyALocalCache(t *testing.T) {
	for _, id := range []string{"older", "older#1"} {
		m, ctx := twoRunbooks(t), t.Context()
		log := m.exported(ops.View{}, ops.LogFormat)
		m.ok(ops.Show.Call(ctx, m, ops.View{}, ops.ShowIn{ID: id, Peek: true})) // as injection does
		if got := m.leader(kilnQuestion); got != "newer" {
			t.Errorf("%s leads before anything is opened", got)
		}
		m.ok(ops.Show.Call(ctx, m, ops.View{}, ops.ShowIn{ID: id}))
		m.ok(m.store.Graph.Rebuild(ctx))
		if got := m.leader(kilnQuestion); got != "older" || m.exported(ops.View{}, ops.LogFormat) != log {
			t.Errorf("after opening %s, %s leads, or the log changed", id, got)
		}
	}
}

func TestUsesGoWithAPurgeFromAnywhere(t *testing.T) {
	here, ctx := twoRunbooks(t), t.Context()
	there := newTrial(t)
	follow := func() {
		var records []graph.Record
		for record, err := range here.store.Graph.Log(ctx, []graph.Scope{graph.User}, temporal.Forever) {
			here.ok(err)
			records = append(records, record)
		}
		there.ok(there.store.Graph.Import(ctx, records, true))
	}
	follow()
	for _, m := range []trial{here, there} {
		m.ok(ops.Show.Call(ctx, m, ops.View{}, ops.ShowIn{ID: "older#1"}))
		m.ok(ops.Show.Call(ctx, m, ops.View{}, ops.ShowIn{ID: "newer#1"}))
	}
	here.ok(purge(ctx, here, write.Selection{Episodes: []string{"older"}}))
	if follow(); len(here.store.Graph.Uses()) != 1 || len(there.store.Graph.Uses()) != 1 {
		t.Errorf("uses left: %v and %v", here.store.Graph.Uses(), there.store.Graph.Uses())
	}
}

func TestOpeningWorksWhereUsesCannotBeKept(t *testing.T) {
	m := twoRunbooks(t)
	m.ok(os.RemoveAll(m.state().Path("")))
	m.ok(os.WriteFile(m.state().Path(""), nil, 0o400))
	before, err := os.ReadFile(m.File())
	m.ok(err)
	x, err := ops.Show.Call(t.Context(), m, ops.View{}, ops.ShowIn{ID: "older"})
	m.ok(err)
	after, err := os.ReadFile(m.File())
	if m.ok(err); len(x.Passages) != 1 || !bytes.Equal(before, after) || m.leader(kilnQuestion) != "newer" {
		t.Errorf("showed %+v, or changed the store", x)
	}
}

func TestNotedMemoriesAreFoundAtAnyAge(t *testing.T) {
	m := newTrial(t)
	fires := func(glaze string) []graph.Claim {
		return []graph.Claim{{Subject: "kiln", Predicate: "fires", Object: glaze}}
	}
	note := graph.Episode{ID: "note", At: daysBack(900), Text: "Amber.", Facts: fires("amber")}
	m.keep(note, graph.Episode{ID: "other", Text: "Cobalt.", Facts: fires("cobalt"), Pinned: true})
	note.At, note.Pinned = daysBack(800), true
	m.keep(note)
	m.ok(m.store.Graph.Read(t.Context(), m.Resolve(ops.View{}), func(s *read.Snapshot) error {
		facts, err := s.NotedFacts(graph.NotePinned, 9)
		m.ok(err)
		passages, err := s.NotedPassages(graph.NotePinned, 9)
		if len(facts) != 2 || facts[0].Object != "amber" || len(passages) != 2 {
			t.Errorf("pinned facts %+v, and %d passages", facts, len(passages))
		}
		return err
	}))
	m.ok(m.store.Graph.Check(t.Context()))
}

func TestSessionsExpireAndComeBack(t *testing.T) {
	const session = graph.Scope("session:a")
	inSession := ops.View{Scopes: []graph.Scope{session}}
	seen := func(m trial, view ops.View) bool {
		results, err := ops.Recall.Call(m.t.Context(), m, view, ops.RecallIn{Query: "Porto"})
		m.ok(err)
		facts, err := ops.Facts.Call(m.t.Context(), m, view, graph.Filter{})
		if m.ok(err); (len(results) > 0) != (len(facts) > 0) {
			m.t.Errorf("%d results, but %d facts", len(results), len(facts))
		}
		return len(results) > 0
	}
	listed := func(m trial, view ops.View) bool {
		all, err := ops.Scopes.Call(m.t.Context(), m, view, ops.Nothing{})
		m.ok(err)
		return slices.ContainsFunc(all, func(s ops.ScopeSummary) bool { return s.Scope == session })
	}
	for name, restore := range map[string]func(trial) ops.View{
		"all": func(trial) ops.View { return ops.View{Scopes: inSession.Scopes, All: true} },
		"known at": func(trial) ops.View {
			return ops.View{Scopes: inSession.Scopes, KnownAt: temporal.Exactly(daysBack(20))}
		},
		"setting": func(m trial) ops.View { m.store.SessionLife = ops.NoExpiry; return inSession },
		"write":   func(m trial) ops.View { m.keep(graph.Episode{Scope: session, Text: "Back again."}); return inSession },
		"move": func(m trial) ops.View {
			m.ok(ops.MoveScope.Call(m.t.Context(), m, ops.View{}, ops.MoveIn{From: session, To: graph.User}))
			return ops.View{}
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, home := newTrial(t), residence("home", 2020, "Porto")
			home.Scope, m.store.Graph.Clock = session, func() time.Time { return daysBack(31) }
			m.keep(home)
			m.store.Graph.Clock = time.Now
			m.ok(m.store.Graph.Rebuild(t.Context()))
			if seen(m, inSession) || listed(m, ops.View{}) || !listed(m, ops.View{All: true}) {
				t.Error("the expired session is read or listed, or is not listed with All")
			}
			if !strings.Contains(m.exported(ops.View{}, ops.LogFormat), "Porto") || !seen(m, restore(m)) {
				t.Error("the session is lost")
			}
		})
	}
}

func TestParseSessionLife(t *testing.T) {
	for text, want := range map[string]time.Duration{"12h": 12 * time.Hour, "never": ops.NoExpiry, "0": 0, "soon": 0} {
		if got, err := ops.ParseSessionLife(text); got != want || errors.Is(err, graph.ErrInvalid) != (want == 0) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}
