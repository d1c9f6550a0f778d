package write_test

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// A court is a graph in which a made-up model has read one episode a month.
type court struct {
	*testing.T
	*write.Graph
	parties map[string]graph.Party
}

var userScope = []graph.Scope{graph.User}

func newCourt(t *testing.T) *court {
	c := &court{t, write.New(bolt.New(filepath.Join(t.TempDir(), "yore.db"))), map[string]graph.Party{}}
	t.Cleanup(func() {
		if _, err := c.Check(context.WithoutCancel(t.Context())); err != nil {
			t.Error(err)
		}
	})
	return c
}

func (c *court) must(_ any, err error) {
	if c.Helper(); err != nil {
		c.Fatal(err)
	}
}

// say adds an episode whose id is its one claim, "subject predicate object", and whose text is its statement.
func (c *court) say(id, statement string, doubts ...graph.Doubt) {
	at, names := time.Date(2025, time.Month(len(c.parties)+1), 1, 0, 0, 0, 0, time.UTC), strings.Fields(id)
	added, err := c.Add(c.Context(), []graph.Episode{{ID: id, Scope: graph.User, At: at, Text: statement}})
	c.must(added, err)
	claim := graph.Claim{
		Subject: names[0], Predicate: names[1], Object: names[2], Statement: statement, Quote: statement, Unconfirmed: true,
	}
	c.must(c.AddReadings(c.Context(), []write.ScopedReading{{Scope: graph.User, Reading: graph.Reading{
		Episode: id, Revision: added.Unread[0].Revision, Extractor: "made-up", Model: true, Proposed: 1,
		Claims: []graph.Claim{claim}, Doubts: doubts, Awaits: graph.StageSettle,
	}}}))
	c.parties[id] = graph.Party{Episode: id, Triple: claim.Triple(), Said: temporal.At(at)}
}

func (c *court) rule(later string, finding graph.Finding, earlier string) (id string) {
	v := graph.Verdict{Finding: finding, Later: c.parties[later], Earlier: c.parties[earlier], Quote: "so", By: "made-up"}
	if finding == graph.SameEntity {
		v.Later.Name, v.Earlier.Name = v.Later.Subject, v.Earlier.Subject
	}
	c.must(c.Settle(c.Context(), graph.User, []string{later}, []graph.Verdict{v}, true))
	return v.ID()
}

func (c *court) view() graph.View {
	return graph.View{Scopes: userScope, AsOf: temporal.At(time.Now()), KnownAt: temporal.Forever}
}

func (c *court) facts(entity string) (facts []graph.Fact) {
	for f, err := range c.Facts(c.Context(), c.view(), graph.Filter{Entity: entity}) {
		c.must(f, err)
		facts = append(facts, f)
	}
	return facts
}

func (c *court) holds(when string, want ...string) {
	c.Helper()
	var got []string
	for _, f := range c.facts("") {
		got = append(got, f.Text())
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		c.Errorf("%s, these hold: %q; want %q", when, got, want)
	}
}

func TestAModelsClaimEndsNothingByItself(t *testing.T) {
	c := newCourt(t)
	c.say("till listens_on 80", "A")
	c.say("till listens_on 443", "B")
	c.holds("with no verdict", "A", "B")
	if backlog, err := c.Pending(t.Context(), userScope); err != nil || backlog.Pending != 2 {
		t.Errorf("%d episodes await settling, %v; want 2", backlog.Pending, err)
	}
}

func TestOnlyAStatePasses(t *testing.T) {
	c := newCourt(t)
	for _, kind := range []string{graph.State, graph.Lesson} {
		claim := graph.Claim{Subject: kind, Predicate: "blocked_by", Object: "fonts", Statement: kind, Kind: kind}
		c.must(c.Add(t.Context(), []graph.Episode{{Scope: graph.User, At: time.Now().AddDate(-1, 0, 0), Facts: []graph.Claim{claim}}}))
	}
	c.holds("a year later", graph.Lesson)
}

func TestAReplacementIsExplainedAndUndone(t *testing.T) {
	c := newCourt(t)
	c.say("jobs run_in cron", "A")
	old := c.facts("cron")[0].ID
	c.say("scheduler uses timers", "B")
	verdict := c.rule("scheduler uses timers", graph.Replaces, "jobs run_in cron")
	c.holds("after the verdict", "B")
	for _, id := range []string{old, verdict} {
		x, err := c.Why(t.Context(), c.view(), id)
		if heir := c.facts("timers")[0]; err != nil || x.Fact.SupersededBy != heir.ID || heir.Replaced != "cron" ||
			x.EndedBy.Quote != "so" || !strings.Contains(x.Reason, "retract "+verdict) {
			t.Errorf("why %s: %+v, %v", id, x, err)
		}
	}
	for _, id := range []string{verdict, "scheduler uses timers", c.facts("timers")[0].ID} {
		c.must(c.Retract(t.Context(), userScope, id))
		c.rule("scheduler uses timers", graph.Replaces, "jobs run_in cron") // given again, it stays undone
		if len(c.facts("cron")) != 1 {
			t.Errorf("retracting %s did not bring the old fact back", id)
		}
		c.must(c.Restore(t.Context(), userScope, id))
		c.holds("after restoring "+id, "B")
	}
	c.must(nil, c.Rebuild(t.Context()))
	c.holds("after a rebuild", "B")
	c.must(c.Purge(t.Context(), write.Selection{Scopes: userScope, Episodes: []string{"jobs run_in cron"}}, false))
	if verdicts, err := c.Verdicts(t.Context(), c.view(), 10); err != nil || len(verdicts) > 0 {
		t.Errorf("a purge leaves the verdicts %+v, %v", verdicts, err)
	}
}

func TestRepeatsAreOneFactThatEndsAsOne(t *testing.T) {
	c := newCourt(t)
	c.say("till uses Qt", "A")
	c.say("register built_on Qt", "B")
	c.say("checkout drawn_by Qt", "C")
	c.rule("register built_on Qt", graph.Repeats, "till uses Qt")
	c.rule("checkout drawn_by Qt", graph.Repeats, "register built_on Qt")
	if c.holds("after two repeats", "C"); len(c.facts("Qt")[0].Sources) != 3 {
		t.Errorf("got %+v, want three sources", c.facts("Qt"))
	}
	c.say("till uses GTK", "D")
	c.rule("till uses GTK", graph.Replaces, "checkout drawn_by Qt")
	c.holds("after the last of them was replaced", "D")
}

func TestTwoNamesAreOneWhileTheVerdictStands(t *testing.T) {
	c := newCourt(t)
	c.say("till uses Qt", "A")
	c.say("register uses CUPS", "B")
	verdict := c.rule("register uses CUPS", graph.SameEntity, "till uses Qt")
	merged := len(c.facts("till"))
	c.must(c.Retract(t.Context(), userScope, verdict))
	if parted := len(c.facts("till")); merged != 2 || parted != 1 {
		t.Errorf("the till has %d facts, then %d; want 2, then 1", merged, parted)
	}
}

func TestADocketHoldsEarlierAndLaterClaimsWhateverTheirStanding(t *testing.T) {
	c := newCourt(t)
	c.say("jobs run_in cron", "The nightly jobs run in cron.")
	c.say("scheduler uses timers", "Timers start the nightly jobs instead of cron.")
	c.say("lunch is soup", "Lunch: soup.")
	c.say("timers fire hourly", "Timers fire hourly.")
	c.rule("scheduler uses timers", graph.Replaces, "jobs run_in cron")
	docket, err := c.Docket(t.Context(), graph.User, []string{"scheduler uses timers"})
	c.must(docket, err)
	var near []string
	for _, x := range docket.Cases[0].Near {
		near = append(near, x.Object)
	}
	if slices.Sort(near); !slices.Equal(near, []string{"cron", "hourly"}) || docket.Kept != 3 {
		t.Errorf("got %q in %+v", near, docket)
	}
}

func TestARemovalIsShownAllThatWasSaidOfItsObject(t *testing.T) {
	c := newCourt(t)
	aspects := strings.Fields("port size owner region version password timeout backup")
	for _, aspect := range aspects {
		c.say("cache has "+aspect, "The cache has its own "+aspect+".")
	}
	const removal = "till no_longer_uses cache"
	c.say(removal, "The cache is gone, because it served old prices.")
	docket, err := c.Docket(t.Context(), graph.User, []string{removal})
	if c.must(docket, err); len(docket.Cases[0].Near) != len(aspects) {
		t.Errorf("got %+v", docket.Cases[0].Near)
	}
}

func TestADoubtLastsUntilItIsSettled(t *testing.T) {
	const removal = "worker lacks queue"
	for name, settle := range map[string]func(*court, string){
		"dismissed":    func(c *court, item string) { c.must(review.Dismiss(c.Context(), c.Graph, userScope, item)) },
		"stated again": func(c *court, _ string) { c.say("till  uses Qt", "A again") },
		"retracted":    func(c *court, _ string) { c.must(c.Retract(c.Context(), userScope, removal)) },
		"weighed":      func(c *court, _ string) { c.must(c.Settle(c.Context(), graph.User, []string{removal}, nil, true)) },
		"accepted": func(c *court, item string) {
			_, result, err := review.Accept(c.Context(), c.Graph, userScope, item)
			if err != nil || len(result.Retired) != 1 {
				c.Errorf("accepting it retired %+v, %v", result.Retired, err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCourt(t)
			c.say("till uses Qt", "A")
			c.say(removal, "Removed Qt.", graph.Doubt{Name: "qt", Quote: "Removed Qt."})
			queue, err := review.List(t.Context(), c.Graph.Graph, c.view(), 0)
			if f := c.facts("Qt")[0]; err != nil || f.Doubt == nil || f.Doubt.Quote != "Removed Qt." || len(queue.Items) != 1 {
				t.Fatalf("got %+v, with the queue %+v, %v", f, queue, err)
			}
			settle(c, queue.Items[0].ID)
			if slices.ContainsFunc(c.facts("Qt"), func(f graph.Fact) bool { return f.Doubt != nil }) {
				t.Error("the fact is still doubted")
			}
		})
	}
}

func TestADoubtThatNoModelWasShownOutlastsItsAnswer(t *testing.T) {
	c := newCourt(t)
	c.say("till uses Qt", "A")
	c.say("footer has logo", "The footer has a logo.", graph.Doubt{Name: "qt", Quote: "pip uninstall qt"})
	c.must(c.Settle(t.Context(), graph.User, []string{"footer has logo"}, nil, true))
	if c.facts("Qt")[0].Doubt == nil {
		t.Error("the doubt is gone")
	}
}

func TestADocketTellsSpeakersApartWithoutTurnIDs(t *testing.T) {
	c := newCourt(t)
	added, err := c.Add(t.Context(), []graph.Episode{{ID: "e", Scope: graph.User, At: time.Now(), Turns: []graph.Turn{
		{Speaker: graph.SpeakerUser, Text: "What draws it?"}, {Speaker: graph.SpeakerAssistant, Text: "The till uses Qt."},
	}}})
	c.must(added, err)
	c.must(c.AddReadings(t.Context(), []write.ScopedReading{{Scope: graph.User, Reading: graph.Reading{
		Episode: "e", Revision: added.Unread[0].Revision, Extractor: "made-up", Model: true,
		Claims: []graph.Claim{{Subject: "till", Predicate: "uses", Object: "Qt", Quote: "The till uses Qt."}},
	}}}))
	docket, err := c.Docket(t.Context(), graph.User, []string{"e"})
	if c.must(docket, err); docket.Cases[0].Speaker != graph.SpeakerAssistant {
		t.Errorf("got %+v", docket)
	}
}
