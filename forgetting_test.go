package yore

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
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

func daysBack(n int) time.Time { return time.Now().AddDate(0, 0, -n) }

func (m trial) keep(episodes ...Episode) {
	m.t.Helper()
	for _, e := range episodes {
		m.ok(m.Remember(m.t.Context(), e, WriteOptions{}))
	}
}

// leader returns the episode of the best result.
func (m trial) leader(req Request) string {
	m.t.Helper()
	results, err := m.Recall(m.t.Context(), View{}, req)
	if m.ok(err); len(results) == 0 {
		return ""
	}
	return results[0].Sources[0].Episode
}

var kilnQuestion = Request{Query: "kiln runbook", Kind: query.KindPassage}

func TestSalienceReordersNearEquals(t *testing.T) {
	const plain = "The amber shelf: kiln runbook."
	for name, c := range map[string]struct{ winner, loser Episode }{
		"fresh":       {Episode{At: daysBack(1), Text: plain}, Episode{At: daysBack(200)}},
		"emphasis":    {Episode{At: daysBack(9), Text: "The crucial shelf: kiln runbook."}, Episode{At: daysBack(1)}},
		"correction":  {Episode{At: daysBack(9), Text: "The correction shelf: kiln runbook."}, Episode{At: daysBack(1)}},
		"frustration": {Episode{At: daysBack(9), Text: "The ugh shelf: kiln runbook."}, Episode{At: daysBack(1)}},
		"kind":        {Episode{At: daysBack(300), Text: plain, Kind: "procedure"}, Episode{At: daysBack(200)}},
		"pinned":      {Episode{At: daysBack(4000), Text: plain, Pinned: true}, Episode{At: daysBack(1)}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTrial(t)
			c.winner.ID, c.loser.ID, c.loser.Text = "winner", "loser", "The cobalt shelf: kiln runbook."
			m.keep(c.winner, c.loser)
			without := kilnQuestion
			without.Without = []Channel{query.Salient}
			if on, off := m.leader(kilnQuestion), m.leader(without); on != "winner" || off != "loser" {
				t.Errorf("%s leads with salience, and %s without", on, off)
			}
		})
	}
}

func TestSalienceNeverHidesAClearMatch(t *testing.T) {
	m := newTrial(t)
	m.keep(Episode{ID: "faded", At: daysBack(4000), Text: "The amber shelf: kiln runbook."},
		Episode{ID: "loud", Pinned: true, Text: "Important: the kiln is hot."})
	for range 20 {
		m.ok(m.Expand(t.Context(), View{}, "loud", Extent{}))
	}
	if got := m.leader(kilnQuestion); got != "faded" {
		t.Errorf("%q leads", got)
	}
}

func TestRestatingStrengthensAFact(t *testing.T) {
	m := newTrial(t)
	uses := func(id string, days int, glaze string) Episode {
		return Episode{ID: id, At: daysBack(days), Facts: []Claim{{Subject: "kiln", Predicate: "fires", Object: glaze}}}
	}
	question := Request{Query: "what does the kiln fire", Kind: query.KindFact}
	m.keep(uses("amber", 90, "amber"), uses("cobalt", 10, "cobalt"))
	before := m.leader(question)
	m.keep(uses("again", 11, "amber"))
	if after := m.leader(question); before != "cobalt" || after != "amber" {
		t.Errorf("%s led, and then %s", before, after)
	}
}

func twoRunbooks(t *testing.T) trial {
	m := newTrial(t)
	m.keep(Episode{ID: "older", At: daysBack(900), Text: "The amber shelf: kiln runbook."},
		Episode{ID: "newer", At: daysBack(800), Text: "The cobalt shelf: kiln runbook."})
	return m
}

func TestOpeningStrengthensAndIsOnlyALocalCache(t *testing.T) {
	for _, id := range []string{"older", "older#1"} {
		m, ctx := twoRunbooks(t), t.Context()
		log := m.exported(View{}, logFormat)
		m.ok(m.Show(ctx, View{}, id, Extent{})) // as injection does
		if got := m.leader(kilnQuestion); got != "newer" {
			t.Errorf("%s leads before anything is opened", got)
		}
		m.ok(m.Expand(ctx, View{}, id, Extent{}))
		m.ok(m.Rebuild(ctx))
		if got := m.leader(kilnQuestion); got != "older" || m.exported(View{}, logFormat) != log {
			t.Errorf("after opening %s, %s leads, or the log changed", id, got)
		}
	}
}

func TestUsesGoWithAPurgeFromAnywhere(t *testing.T) {
	here, ctx := twoRunbooks(t), t.Context()
	there := newTrial(t)
	follow := func() {
		var records []graph.Record
		for record, err := range here.graph.Log(ctx, []Scope{User}, temporal.Forever) {
			here.ok(err)
			records = append(records, record)
		}
		there.ok(there.graph.Import(ctx, records, true))
	}
	follow()
	for _, m := range []trial{here, there} {
		m.ok(m.Expand(ctx, View{}, "older#1", Extent{}))
		m.ok(m.Expand(ctx, View{}, "newer#1", Extent{}))
	}
	here.ok(here.Purge(ctx, Selection{Episodes: []string{"older"}}))
	if follow(); len(here.uses()) != 1 || len(there.uses()) != 1 {
		t.Errorf("uses left: %v and %v", here.uses(), there.uses())
	}
}

func TestOpeningWorksWhereUsesCannotBeKept(t *testing.T) {
	m := twoRunbooks(t)
	m.ok(os.RemoveAll(m.sidecar().Path("")))
	m.ok(os.WriteFile(m.sidecar().Path(""), nil, 0o400))
	before, err := os.ReadFile(m.File())
	m.ok(err)
	x, err := m.Expand(t.Context(), View{}, "older", Extent{})
	m.ok(err)
	after, err := os.ReadFile(m.File())
	if m.ok(err); len(x.Passages) != 1 || !bytes.Equal(before, after) || m.leader(kilnQuestion) != "newer" {
		t.Errorf("showed %+v, or changed the store", x)
	}
}

func TestNotedMemoriesAreFoundAtAnyAge(t *testing.T) {
	m := newTrial(t)
	fires := func(glaze string) []Claim { return []Claim{{Subject: "kiln", Predicate: "fires", Object: glaze}} }
	note := Episode{ID: "note", At: daysBack(900), Text: "Amber.", Facts: fires("amber")}
	m.keep(note, Episode{ID: "other", Text: "Cobalt.", Facts: fires("cobalt"), Pinned: true})
	note.At, note.Pinned = daysBack(800), true
	m.keep(note)
	m.ok(m.graph.Read(t.Context(), m.resolve(View{}), func(s *read.Snapshot) error {
		facts, err := s.NotedFacts(graph.NotePinned, 9)
		m.ok(err)
		passages, err := s.NotedPassages(graph.NotePinned, 9)
		if len(facts) != 2 || facts[0].Object != "amber" || len(passages) != 2 {
			t.Errorf("pinned facts %+v, and %d passages", facts, len(passages))
		}
		return err
	}))
	m.ok(m.Check(t.Context()))
}

func TestSessionsExpireAndComeBack(t *testing.T) {
	const session = Scope("session:a")
	inSession := View{Scopes: []Scope{session}}
	seen := func(m trial, view View) bool {
		results, err := m.Recall(m.t.Context(), view, Request{Query: "Porto"})
		m.ok(err)
		facts, err := m.Facts(m.t.Context(), view, Filter{})
		if m.ok(err); (len(results) > 0) != (len(facts) > 0) {
			m.t.Errorf("%d results, but %d facts", len(results), len(facts))
		}
		return len(results) > 0
	}
	listed := func(m trial, view View) bool {
		all, err := m.SummariseScopes(m.t.Context(), view)
		m.ok(err)
		return slices.ContainsFunc(all, func(s ScopeSummary) bool { return s.Scope == session })
	}
	for name, restore := range map[string]func(trial) View{
		"all":      func(trial) View { return View{Scopes: inSession.Scopes, All: true} },
		"known at": func(trial) View { return View{Scopes: inSession.Scopes, KnownAt: temporal.Exactly(daysBack(20))} },
		"setting":  func(m trial) View { m.opts.SessionLife = NoExpiry; return inSession },
		"write":    func(m trial) View { m.keep(Episode{Scope: session, Text: "Back again."}); return inSession },
		"move": func(m trial) View {
			m.ok(m.MoveScope(m.t.Context(), session, User, MoveOptions{}))
			return View{}
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, home := newTrial(t), residence("home", 2020, "Porto")
			home.Scope, m.graph.Clock = session, func() time.Time { return daysBack(31) }
			m.keep(home)
			m.graph.Clock = time.Now
			m.ok(m.Rebuild(t.Context()))
			if seen(m, inSession) || listed(m, View{}) || !listed(m, View{All: true}) {
				t.Error("the expired session is read or listed, or is not listed with All")
			}
			if !strings.Contains(m.exported(View{}, logFormat), "Porto") || !seen(m, restore(m)) {
				t.Error("the session is lost")
			}
		})
	}
}

func TestParseSessionLife(t *testing.T) {
	for text, want := range map[string]time.Duration{"12h": 12 * time.Hour, "never": NoExpiry, "0": 0, "soon": 0} {
		if got, err := ParseSessionLife(text); got != want || errors.Is(err, ErrInvalid) != (want == 0) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}
