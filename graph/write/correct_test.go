package write_test

import (
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

func TestRetractingAReplacementBringsBackWhatItReplaced(t *testing.T) {
	m, ctx := newMachine(t), t.Context()
	early := uses("MySQL")
	early.Quote, early.From = "We have long used MySQL.", must(temporal.ParseDate("2020"))
	m.say("move", 2021, early, ended(uses("MySQL")), uses("PostgreSQL"))
	id := m.fact("PostgreSQL").ID
	must(m.Retract(ctx, user, id))
	m.wantCurrent("MySQL")
	must(m.Restore(ctx, user, id))
	m.wantCurrent("PostgreSQL")
	must(m.Correct(ctx, user, id, "MariaDB"))
	m.wantCurrent("MariaDB")
	must(m.Retract(ctx, user, m.fact("MariaDB").ID))
	m.wantCurrent("MySQL")
}

func TestACorrectedFactStillReplacesByVerdict(t *testing.T) {
	m, ctx := newMachine(t), t.Context()
	m.say("old", 2020, uses("polling"))
	m.say("new", 2021, uses("webhoks"))
	must(m.Settle(ctx, graph.User, nil, []graph.Verdict{{
		Finding: graph.Replaces, Later: graph.Party{Episode: "new", Triple: new(uses("webhoks")).Triple()},
		Earlier: graph.Party{Episode: "old", Triple: new(uses("polling")).Triple()},
	}}, true))
	must(m.Correct(ctx, user, m.fact("webhoks").ID, "webhooks"))
	m.wantCurrent("webhooks")
}

func TestACorrectedFactKeepsItsEnd(t *testing.T) {
	for name, end := range map[string]graph.Claim{"stated": ended(uses("Java 8")), "upgrade": uses("Java 21")} {
		m := newMachine(t)
		m.say("start", 2020, uses("Java 8"))
		m.say("end", 2021, end)
		old := m.fact("Java 8")
		if must(m.Correct(t.Context(), user, old.ID, "Kotlin")); m.fact("Kotlin").Valid != old.Valid {
			t.Errorf("%s: it holds %s, want %s", name, m.fact("Kotlin").Period(), old.Period())
		}
	}
}

func TestOfTwoCorrectionsTheLaterWins(t *testing.T) {
	a, b, dir, ctx := newMachine(t), newMachine(t), t.TempDir(), t.Context()
	a.say("start", 2020, uses("Solr"))
	a.sync(dir, graph.User)
	b.sync(dir, graph.User)
	id := a.fact("Solr").ID
	undone := must(a.Correct(ctx, user, id, "Sphinx"))
	must(a.Retract(ctx, user, undone.Episode))
	must(a.Restore(ctx, user, id))
	must(a.Correct(ctx, user, id, "Meilisearch"))
	a.wantCurrent("Meilisearch")
	must(b.Correct(ctx, user, id, "Typesense"))
	for _, m := range []machine{a, b, a} {
		m.sync(dir, graph.User)
	}
	a.wantCurrent("Typesense")
	b.wantCurrent("Typesense")
}

func TestAClaimWithARoleIsExclusiveWithinIt(t *testing.T) {
	m, as := newMachine(t), func(object, role string) graph.Claim {
		c := uses(object)
		c.Role, c.Exclusive = role, true
		return c
	}
	m.say("start", 2020, as("pnpm", "package manager"), as("Jest", "test runner"), uses("Redis"))
	m.say("change", 2021, as("Vitest", "test runner"))
	m.wantCurrent("Redis", "Vitest", "pnpm")
}

func TestAWriteSaysWhatItRetiredAndHowToUndoThat(t *testing.T) {
	for _, claims := range [][]graph.Claim{
		{uses("Java 21")}, {ended(uses("Java 8"))}, {ended(uses("Java 8")), uses("Kotlin")},
	} {
		m := newMachine(t)
		m.say("start", 2020, uses("Java 8"))
		retired := m.say("change", 2021, claims...).Retirements
		if len(retired) != 1 || retired[0].Text != "orders uses Java 8" {
			t.Fatalf("%v retires %+v", claims, retired)
		}
		must(m.Retract(t.Context(), user, retired[0].Undo))
		m.wantCurrent("Java 8")
	}
}
