package browse_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

func day(n int) time.Time { return time.Date(2025, 1, n, 12, 0, 0, 0, time.UTC) }

func on(n int) graph.View {
	return graph.View{Scopes: []graph.Scope{graph.User}, AsOf: temporal.At(day(n)), KnownAt: temporal.Forever}
}

func check(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func graphOf(t *testing.T, episodes ...graph.Episode) *write.Graph {
	g := write.New(bolt.New(filepath.Join(t.TempDir(), "yore.db")))
	for i := range episodes {
		episodes[i].Scope = graph.User
	}
	_, err := g.Add(t.Context(), episodes)
	check(t, err)
	return g
}

func each[T any](items []T, text func(T) string) (texts []string) {
	for _, item := range items {
		texts = append(texts, text(item))
	}
	return texts
}

func factTexts(facts []graph.Fact) []string {
	return each(facts, func(f graph.Fact) string { return f.Text() })
}

func same(t *testing.T, got []string, want ...string) {
	if t.Helper(); !slices.Equal(got, want) {
		t.Errorf("(-want +got):\n%s", cmp.Diff(want, got))
	}
}

// sample is a made-up week: two notes, a conversation of two exchanges, and a fact given outright.
func sample(t *testing.T) *read.Graph {
	exchange := func(id, after string, n int, asked, answered string) graph.Episode {
		return graph.Episode{ID: id, After: after, At: day(n), Turns: []graph.Turn{
			{ID: "q", Speaker: graph.SpeakerUser, Text: asked}, {ID: "a", Speaker: graph.SpeakerAssistant, Text: answered},
		}}
	}
	g := graphOf(t,
		graph.Episode{ID: "n1", At: day(1), Title: "Ports", Text: "# Ports\n\nSet up `envoy.yaml` and `ratelimit.go` for the api.",
			Facts: []graph.Claim{{Subject: "api", Predicate: "listens_on", Object: "80"}}},
		exchange("x1", "", 2, "Why is the tracker slow?", "It polls."),
		graph.Episode{ID: "n2", At: day(3), Text: "Moved the port in `envoy.yaml` and `ratelimit.go`, and fixed `probe.sh`.",
			Facts: []graph.Claim{{Subject: "api", Predicate: "listens_on", Object: "81"}}},
		exchange("x2", "x1", 4, "Fix it.", "It uses webhooks now."),
		graph.Episode{ID: "given", At: day(5), Facts: []graph.Claim{{Subject: "Noor", Predicate: "owns", Object: "api"}}},
	)
	unread, err := g.Episode(t.Context(), on(9), "x2")
	check(t, err)
	_, err = g.AddReadings(t.Context(), []write.ScopedReading{{Scope: graph.User, Reading: graph.Reading{
		Episode: "x2", Revision: revisionOf(t, g, unread), Extractor: "a model", Model: true,
		Summary: graph.Summary{Done: "Sped up the tracker.", Next: "Drop the poller."},
		Claims: []graph.Claim{{
			Subject: "tracker", Predicate: "uses", Object: "webhooks", Kind: graph.Decision, Turn: "a", Quote: "uses webhooks",
		}},
	}}})
	check(t, err)
	return g.Graph
}

func revisionOf(t *testing.T, g *write.Graph, e graph.Episode) (revision graph.Digest) {
	check(t, g.Read(t.Context(), on(9), func(s *read.Snapshot) error {
		r, err := s.Revision(derive.EpisodeName{Scope: e.Scope, ID: e.ID})
		if err == nil {
			revision = r.Revision()
		}
		return err
	}))
	return revision
}

func TestLog(t *testing.T) {
	g := sample(t)
	log := func(view graph.View, req browse.LogRequest) []string {
		entries, err := browse.Log(t.Context(), g, view, req)
		check(t, err)
		return each(entries, func(e browse.Entry) string { return fmt.Sprint(e.At.Day(), " ", e.ID, " ", e.Gist, e.Next) })
	}
	talk, second, first := "4 x1 Sped up the tracker.Drop the poller.",
		"3 n2 Moved the port in `envoy.yaml` and `ratelimit.go`, and fixed `probe.sh`.",
		"1 n1 Set up `envoy.yaml` and `ratelimit.go` for the api."
	same(t, log(on(9), browse.LogRequest{}), talk, second, first)
	same(t, log(on(9), browse.LogRequest{Limit: 1}), talk)
	same(t, log(on(9), browse.LogRequest{Since: temporal.Exactly(day(3))}), talk, second)
	same(t, log(on(2), browse.LogRequest{}), "2 x1 It polls.", first)
}

func TestASessionComesWithItsFacts(t *testing.T) {
	g := sample(t)
	for _, c := range []struct {
		req      browse.SessionRequest
		passages int
		facts    []string
	}{
		{browse.SessionRequest{ID: "x1#1"}, 3, nil},
		{browse.SessionRequest{ID: "x1#1", Whole: true}, 4, []string{"tracker uses webhooks"}},
		{browse.SessionRequest{ID: "n1"}, 1, []string{"api listens on 80"}},
	} {
		session, err := browse.ReadSession(t.Context(), g, on(9), c.req)
		if check(t, err); len(session.Passages) != c.passages {
			t.Errorf("%+v has %d passages, want %d", c.req, len(session.Passages), c.passages)
		}
		same(t, factTexts(session.Facts), c.facts...)
	}
}

func TestLatest(t *testing.T) {
	g := sample(t)
	latest := func(view graph.View, req browse.LatestRequest, total int) []string {
		some, err := browse.Latest(t.Context(), g, view, req)
		if check(t, err); some.Total != total {
			t.Errorf("%+v: the total is %d, want %d", req, some.Total, total)
		}
		return factTexts(some.Facts)
	}
	same(t, latest(on(9), browse.LatestRequest{Limit: 2}, 3), "Noor owns api", "tracker uses webhooks")
	same(t, latest(on(9), browse.LatestRequest{Kind: graph.Decision}, 1), "tracker uses webhooks")
	same(t, latest(on(9), browse.LatestRequest{Ended: true}, 1), "api listens on 80")
	same(t, latest(on(2), browse.LatestRequest{Ended: true}, 0))
	same(t, latest(on(3), browse.LatestRequest{Since: temporal.Exactly(day(1))}, 2), "api listens on 81", "api listens on 80")
	same(t, latest(on(3), browse.LatestRequest{Since: temporal.Exactly(day(2))}, 1), "api listens on 81")
}

func TestNamesForgiveTyping(t *testing.T) {
	g := sample(t)
	for typed, want := range map[string][]string{
		"Nor": {"Noor false"}, "trakcer": {"tracker false"}, "web": {"webhooks false"}, "The API": {"api true"}, "zebra": nil,
	} {
		names, err := browse.Names(t.Context(), g, on(9), browse.NamesRequest{Like: typed})
		check(t, err)
		same(t, each(names, func(n browse.Name) string { return fmt.Sprint(n.Name, " ", n.Exact) }), want...)
	}
}

func TestAnOverviewHasWhatIsMentionedTogether(t *testing.T) {
	o, err := browse.Survey(t.Context(), sample(t), on(9), browse.OverviewRequest{Around: "envoy.yaml"})
	check(t, err)
	same(t, each(o.Mentions, func(m browse.Mention) string {
		other := slices.IndexFunc(o.Entities, func(e browse.Entity) bool { return e.Key == m.Between[1] })
		return fmt.Sprint(o.Entities[other].Names[0], " ", m.Passages, " ", m.Since.Day())
	}), "ratelimit.go 2 1", "probe.sh 1 3")
}

func TestAnOverviewIsBounded(t *testing.T) {
	crowd := graph.Episode{At: day(1), Facts: []graph.Claim{{Subject: "hub", Predicate: "uses", Object: "Redis"}}}
	for i := range 300 {
		spoke := fmt.Sprintf("spoke%dx", i)
		crowd.Facts = append(crowd.Facts,
			graph.Claim{Subject: "hub", Predicate: "calls", Object: spoke},
			graph.Claim{Subject: spoke, Predicate: "calls", Object: fmt.Sprintf("rim%dx", i)},
			graph.Claim{Subject: "hub", Predicate: "decided", Object: fmt.Sprint("to do ", i), ObjectType: graph.Remark})
	}
	g := graphOf(t, crowd).Graph
	for _, c := range []struct {
		req     browse.OverviewRequest
		facts   int
		partial bool
	}{
		{browse.OverviewRequest{}, browse.DefaultOverviewFacts, true},
		{browse.OverviewRequest{Around: "hub", Limit: 2}, 2, true},
		{browse.OverviewRequest{Around: "hub", Limit: 601}, 601, false},
		{browse.OverviewRequest{Limit: browse.MaxLimit}, 601, false},
		{browse.OverviewRequest{Around: "nobody"}, 0, false},
	} {
		got, err := browse.Survey(t.Context(), g, on(9), c.req)
		if err != nil || len(got.Facts) != c.facts || got.Partial != c.partial {
			t.Errorf("%+v: got %d facts, partial %t, error %v", c, len(got.Facts), got.Partial, err)
		} else if c.facts > 0 && !slices.Contains(factTexts(got.Facts), "hub uses Redis") {
			t.Errorf("%+v: one predicate crowds out another", c)
		}
	}
	if _, err := browse.Survey(t.Context(), g, on(9), browse.OverviewRequest{Limit: -1}); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a negative limit gave %v", err)
	}
}

func TestAShortLogIsTheStartOfTheWholeLog(t *testing.T) {
	g := graphOf(t,
		graph.Episode{ID: "ancient", At: day(1).AddDate(-40, 0, 0), Text: "The first ledger was paper."},
		graph.Episode{ID: "edited", At: day(2), Text: "The plan is red."},
		graph.Episode{ID: "talk1", At: day(3), Text: "We began."},
		graph.Episode{ID: "file", At: day(4), Dating: graph.DateOfFile, Text: "A note with no date."},
		graph.Episode{ID: "morning", At: day(5).Add(-time.Hour), Text: "Coffee."},
		graph.Episode{ID: "talk2", At: day(5), After: "talk1", Text: "We went on."},
		graph.Episode{ID: "late file", At: day(8), Dating: graph.DateOfFile, Text: "Another with none."},
		graph.Episode{ID: "to come", At: day(20), Text: "Not yet."},
	)
	_, err := g.Add(t.Context(), []graph.Episode{{ID: "edited", Scope: graph.User, At: day(7), Text: "The plan is blue."}})
	check(t, err)
	ids := func(limit int) []string {
		entries, err := browse.Log(t.Context(), g.Graph, on(10), browse.LogRequest{Limit: limit})
		check(t, err)
		return each(entries, func(e browse.Entry) string { return e.ID })
	}
	whole := ids(0)
	if len(whole) != 6 {
		t.Fatalf("the whole log is %q", whole)
	}
	for n := range whole {
		same(t, ids(n+1), whole[:n+1]...)
	}
}
