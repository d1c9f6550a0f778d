package write_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/write"
)

func TestPurgedWordsStayOutOfAnEditedNote(t *testing.T) {
	const note = "# Doors\n\nThe door code is kumquat. It opens the shed.\n"
	byID, byName := write.Selection{Episodes: []string{"n"}}, write.Selection{Entity: "kumquat"}
	for _, c := range []struct {
		name, before string
		purge        write.Selection
		id, after    string
		want         string
	}{
		{"grown", note, byID, "n", note + "Bo owns maps.\n", "\nBo owns maps.\n"},
		{"grown, by name", note, byName, "n", "Bo owns maps.\n" + note, "Bo owns maps.\n\n"},
		{"whole scope", note, write.Selection{All: true}, "n", note + "Hi.", "\nHi."},
		{"wrapped anew", note, byID, "n", "Hi.\n\n- The door code\n  is **kumquat**.", "Hi.\n\n"},
		{"no full stops", "code kumquat\nshed", byID, "n", "code kumquat\nshed\nmaps", "maps"},
		{"secret taken out", note, byName, "n", "# Doors\n\nIt opens the shed.", "# Doors\n\nIt opens the shed."},
		{"secret moved", note, byName, "other", "Hi. The door code is kumquat. It opens the shed.", "Hi. It opens the shed."},
		{"another note", note, byID, "other", "It opens the shed.", "It opens the shed."},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMachine(t)
			m.note("n", c.before)
			m.purge(c.purge)
			outcome := m.note(c.id, c.after)
			got := must(m.Episode(t.Context(), m.view(false), c.id)).Text
			if got != c.want || (outcome.Trimmed == 1) != (c.want != c.after) {
				t.Errorf("saved %q, want %q: %+v", got, c.want, outcome)
			}
			if again := m.note(c.id, c.after); again.Unchanged != 1 {
				t.Errorf("a second time: %+v", again)
			}
		})
	}
}

func TestATombstoneHasNoMarkThatIsQuickToGuess(t *testing.T) {
	marksAfter := func(text string) map[string]bool {
		m := newMachine(t)
		m.note("n", text)
		m.purge(write.Selection{Episodes: []string{"n"}})
		marks := map[string]bool{}
		for _, mark := range must(derive.Decode(m.log()[0])).Tombstone.Marks {
			marks[mark] = true
		}
		return marks
	}
	purged, rightGuess, wrongGuess := marksAfter("The code is 4071."), marksAfter("The code is 4071."), marksAfter("The code is 4072.")
	for mark := range purged {
		if rightGuess[mark] != wrongGuess[mark] {
			t.Errorf("%s tells the right guess from the wrong one without its salt", mark)
		}
	}
}

func TestAMovedTombstoneSparesTheOtherScopesCopy(t *testing.T) {
	a, b, dir := newMachine(t), newMachine(t), t.TempDir()
	a.note("n", "The code is kumquat.")
	a.purge(write.Selection{Episodes: []string{"n"}})
	a.add(graph.Episode{Scope: "project:shop", ID: "n", Text: "The code is kumquat."})
	must(a.Move(t.Context(), "project:shop", graph.User, false))
	a.sync(dir, graph.User)
	if b.sync(dir, graph.User); !a.holds("kumquat") || !b.holds("kumquat") {
		t.Errorf("the logs are %s and %s", a, b)
	}
}

func TestPurgedWordsStayOutOfTheOtherPartsOfTheirFile(t *testing.T) {
	m := newMachine(t)
	m.note("journal#monday", "Ran the tests. The code is kumquat.")
	m.note("journal#tuesday", "Ran the tests.")
	m.purge(write.Selection{Episodes: []string{"journal#monday"}})
	if m.note("journal#sunday", "Ran the tests. The code is kumquat. Slept."); m.holds("kumquat") || !m.holds("Ran the tests. Slept.") {
		t.Errorf("the log is %s", m)
	}
}

func TestAPurgedExchangeStaysOutGrownAndInAnotherScope(t *testing.T) {
	m := newMachine(t)
	e := graph.Episode{ID: "host-1", Origin: "host", Turns: []graph.Turn{{Speaker: "user", Text: "It is kumquat."}}}
	m.add(e)
	m.purge(write.Selection{Episodes: []string{e.ID}})
	e.Turns = append(e.Turns, graph.Turn{Speaker: "assistant", Text: "Kumquat, noted."})
	for _, e.Scope = range []graph.Scope{graph.User, "project:shop"} {
		if outcome := m.add(e); outcome.Blocked != 1 {
			t.Errorf("in %s: %+v", e.Scope, outcome)
		}
	}
}

func TestAPurgeSparesAnotherMachinesUseOfAnID(t *testing.T) {
	for _, order := range []string{"abab", "baba"} {
		a, b, dir := newMachine(t), newMachine(t), t.TempDir()
		a.note("pin:goal", "Ship the importer.")
		a.note("doors", "The code is kumquat.")
		b.note("pin:goal", "Learn the cello.")
		b.note("doors", "The code is kumquat. Bo has a key.")
		a.note("plan", "Rest.")
		b.say("plan", 2020, uses("Redis"), uses("Kafka"))
		must(b.Retract(t.Context(), user, b.fact("Kafka").ID))
		a.purge(write.Selection{Episodes: []string{"pin:goal", "doors", "plan"}})
		for _, name := range order {
			map[rune]machine{'a': a, 'b': b}[name].sync(dir, graph.User)
		}
		for _, m := range []machine{a, b} {
			if m.wantCurrent("Redis"); !m.holds("cello") || m.holds("importer") || m.holds("kumquat") {
				t.Errorf("after %s a log is %s", order, m)
			}
		}
	}
}

func TestPurgingAnEntitySparesLongerNamesAndSaysWhatStays(t *testing.T) {
	m := newMachine(t)
	for id, text := range map[string]string{
		"a": "Ana owns Billing.", "b": "See billing-service.", "c": "billing-api calls billing.", "d": "Ask accounts.",
		"kept": "Bo owns billing-api and old_billing.",
	} {
		m.note(id, text)
	}
	must(m.Merge(t.Context(), graph.User, "accounts", "billing", false))
	m.add(graph.Episode{Scope: "project:shop", Text: "The accounts are down."})
	got := m.purge(write.Selection{Entity: "billing"})
	if len(got.Episodes) != 4 || !m.holds("Bo owns") || !slices.Equal(got.Longer, []string{"billing-api", "old_billing"}) ||
		!maps.Equal(got.Elsewhere, map[graph.Scope]int{"project:shop": 1}) || !slices.Contains(got.Names, "accounts") {
		t.Errorf("%+v", got)
	}
}

func TestPurgeTakesAnyID(t *testing.T) {
	m := newMachine(t)
	m.say("a", 2020, uses("Redis"))
	m.say("b", 2021, uses("Redis"))
	m.say("c", 2020, uses("polling"))
	m.add(graph.Episode{ID: "d", Facts: []graph.Claim{uses("webhooks")}, Replaces: m.fact("polling").ID})
	m.note("e", "A passage.")
	m.add(graph.Episode{Text: "A summary.", Origin: graph.OriginDream, Batch: "night-1"})
	verdict := must(m.Verdicts(t.Context(), m.view(true), 1))[0].ID
	got := m.purge(write.Selection{Episodes: []string{m.fact("Redis").ID, verdict, "e#1", "night-1"}})
	if m.wantCurrent("polling", "webhooks"); len(got.Episodes) != 4 || got.Rulings != 1 {
		t.Errorf("%+v", got)
	}
}

func TestPurgeTakesAWholeSessionIfAsked(t *testing.T) {
	m := newMachine(t)
	for id, after := range map[string]string{"a": "gone", "b": "a", "c": "b", "other": ""} {
		m.add(graph.Episode{ID: id, After: after, Origin: "host", Turns: []graph.Turn{{Text: "Turn " + id + "."}}})
	}
	one := write.Selection{Scopes: user, Episodes: []string{"b"}}
	if got := must(m.Purge(t.Context(), one, true)); len(got.Episodes) != 1 || got.SessionLeft != 2 {
		t.Errorf("one exchange: %+v", got)
	}
	if one.Session = true; len(m.purge(one).Episodes) != 3 || !m.holds("Turn other") {
		t.Errorf("the log is %s", m)
	}
}

func TestPurgeTakesAModelsRetellingOfAnExchange(t *testing.T) {
	m, other := newMachine(t), newMachine(t)
	after := ""
	for _, x := range []struct{ id, said, summary string }{
		{"a", "The client is Zanzibar.", ""}, {"b", "Fix the footer.", "Mended a footer."}, {"c", "Ship it.", "Shipped to Zanzibar."},
	} {
		added := m.add(graph.Episode{ID: x.id, After: after, Origin: "host", Turns: []graph.Turn{{Text: x.said}}})
		must(m.AddReadings(t.Context(), []write.ScopedReading{{Scope: graph.User, Reading: graph.Reading{
			Episode: x.id, Revision: added.Unread[0].Revision, Extractor: "made-up", Model: true,
			Summary: graph.Summary{Done: x.summary},
		}}}))
		after = x.id
	}
	must(m.Settle(t.Context(), graph.User, nil, []graph.Verdict{{
		Finding: graph.Replaces, By: "made-up", Earlier: graph.Party{Episode: "b"},
		Later: graph.Party{Episode: "c", Triple: graph.Triple{Subject: "shop", Predicate: "ships_to", Object: "Zanzibar"}},
	}}, true))
	must(other.Import(t.Context(), m.log(), true))
	m.purge(write.Selection{Episodes: []string{"a"}})
	must(other.Import(t.Context(), m.log(), true))
	for _, m := range []machine{m, other} {
		backlog, err := m.Pending(t.Context(), user)
		if err != nil || backlog.Pending != 1 || m.holds("Zanzibar") || !m.holds("Ship it") || !m.holds("Mended") {
			t.Errorf("%d wait, %v, and the log is %s", backlog.Pending, err, m)
		}
	}
}

func TestAMovedScopeStaysMoved(t *testing.T) {
	const old, fresh graph.Scope = "project:old", "project:new"
	a, b, dir, ctx := newMachine(t), newMachine(t), t.TempDir(), t.Context()
	for _, word := range []string{"alder", "birch", "cedar"} {
		a.add(graph.Episode{ID: word, Scope: old, Text: "Plant " + word + "."})
	}
	a.sync(dir, old)
	b.sync(dir, old)
	export := a.log()
	must(a.Move(ctx, old, fresh, false))
	if report := a.sync(dir, old); report.Received != 0 || must(a.Import(ctx, export, false)).Records != 0 {
		t.Errorf("it comes back: %+v", report)
	}

	b.add(graph.Episode{Scope: old, Text: "Plant elm."})
	b.purge(write.Selection{Scopes: []graph.Scope{old}, Episodes: []string{"alder"}})
	b.sync(dir, old)
	a.purge(write.Selection{Scopes: []graph.Scope{fresh}, Episodes: []string{"birch"}})
	a.sync(dir, old)
	if !a.holds("Plant elm", fresh) || a.holds("Plant alder") || a.holds("Plant birch") || len(a.log(old)) > 0 {
		t.Errorf("the log is %s", a)
	}
	for _, file := range must(filepath.Glob(filepath.Join(dir, "*", "*.jsonl"))) {
		if strings.Contains(string(must(os.ReadFile(file))), "Plant birch") {
			t.Errorf("%s has purged text", file)
		}
	}
	a.sync(dir, old, fresh)
	c := newMachine(t)
	if c.sync(dir, fresh); !c.holds("Plant cedar") || !c.holds("Plant elm") || len(must(c.Moves(ctx))) > 0 {
		t.Errorf("a third machine has %s", c)
	}
}
