package query_test

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

func year(y int) time.Time { return time.Date(y, 1, 1, 0, 0, 0, 0, time.UTC) }

func viewIn(y int) graph.View {
	return graph.View{Scopes: []graph.Scope{graph.User}, AsOf: temporal.At(year(y)), KnownAt: temporal.Forever}
}

// said returns an episode with a text and facts written as "subject|predicate|object".
func said(y int, text string, triples ...string) graph.Episode {
	e := graph.Episode{Scope: graph.User, At: year(y), Text: text}
	for _, triple := range triples {
		part := strings.Split(triple, "|")
		e.Facts = append(e.Facts, graph.Claim{Subject: part[0], Predicate: part[1], Object: part[2]})
	}
	return e
}

func memory(t *testing.T, episodes ...graph.Episode) *write.Graph {
	t.Helper()
	g := write.New(bolt.New(filepath.Join(t.TempDir(), "test.db")))
	if _, err := g.Add(t.Context(), episodes); err != nil {
		t.Fatal(err)
	}
	return g
}

func recall(t *testing.T, g *write.Graph, y int, req query.Request) []query.Result {
	t.Helper()
	results, err := query.Recall(t.Context(), g.Graph, viewIn(y), req, query.Models{})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func texts(results []query.Result) []string {
	var out []string
	for _, r := range results {
		out = append(out, r.Text)
	}
	return out
}

func company(t *testing.T) *write.Graph {
	var reviews []string
	for n := range 300 {
		reviews = append(reviews, fmt.Sprintf("Noor|reviewed|patch %d", n))
	}
	return memory(t,
		said(2020, "", reviews...),
		said(2020, "", "Noor|leads|Heron", "Heron|depends_on|Slate", "Slate|hosted_on|Basalt", "Tern|hosted_on|Flint"),
		said(2020, "The cache is flushed in internal/cache/flush.go every night."),
		said(2020, "Flush the internal cache, then flush the cache again and go."),
	)
}

func TestRecallPutsTheAnswerFirst(t *testing.T) {
	g := company(t)
	chain := []string{"Heron depends on Slate", "Noor leads Heron", "Slate hosted on Basalt"}
	for _, tt := range []struct {
		req  query.Request
		want []string // in alphabetical order
	}{
		{query.Request{Query: "Where is the dependency of the project Noor leads hosted?", Limit: 3}, chain},
		{query.Request{Query: "Heron's", Hops: 2, Limit: 3}, chain},
		{query.Request{Query: "Tern", Hops: 4}, []string{"Tern hosted on Flint"}},
		{query.Request{Query: "internal/cache/flush.go", Limit: 1},
			[]string{"The cache is flushed in internal/cache/flush.go every night."}},
		{query.Request{Query: "cache", Kind: query.KindFact}, nil},
		{query.Request{Query: "what do the penguins eat?"}, nil},
		{query.Request{}, nil},
	} {
		if got := texts(recall(t, g, 2021, tt.req)); !slices.Equal(slices.Sorted(slices.Values(got)), tt.want) {
			t.Errorf("%+v gives %q, want %q", tt.req, got, tt.want)
		}
	}
}

func TestAnUpgradeAnswersForTheRelationThatItReplaced(t *testing.T) {
	g := memory(t,
		said(2020, "", "Noor|owns|atlas", "atlas|runs_on|Python 3.9", "atlas|uses|Sentry"),
		said(2020, "", "Ada|owns|quota service", "quota service|uses|Valkey", "Bo|owns|mail service"),
		said(2021, "", "atlas|uses|Python 3.11"),
		said(2022, "", "atlas|uses|Python 3.12"),
	)
	for question, want := range map[string][]string{
		"what does atlas run on?":          {"atlas uses Python 3.12"},
		"what does Noor's service run on?": {"Noor owns atlas", "atlas uses Python 3.12"},
		"what does Ada's project run on?":  {"Ada owns quota service", "quota service uses Valkey"},
	} {
		got := texts(recall(t, g, 2023, query.Request{Query: question, Limit: len(want)}))
		if !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("%q gives %q, want %q", question, got, want)
		}
	}
}

func TestAnAnswerIsFoundByTheQuestionBeforeIt(t *testing.T) {
	e := said(2020, "")
	e.Turns = []graph.Turn{
		{Speaker: "Ada", Text: "Which instrument do you practise?"},
		{Speaker: "Bo", Text: "Mostly the cello, on weekends."},
	}
	got := texts(recall(t, memory(t, e), 2021, query.Request{Query: "Which instrument does Bo practise?"}))
	if !slices.Contains(got, e.Turns[1].Text) {
		t.Errorf("got %q, want the reply", got)
	}
}

func TestAnOutdatedPassageRanksBelowItsSuccessor(t *testing.T) {
	g := memory(t,
		said(2020, "Ada lives in Turin, in a flat above a noisy bakery by the river.", "Ada|lives_in|Turin"),
		said(2022, "She has settled in Leeds.", "Ada|lives_in|Leeds"),
	)
	for _, kind := range []string{"", query.KindPassage} {
		results := recall(t, g, 2023, query.Request{Query: "Who lives above the bakery?", Kind: kind})
		if len(results) != 2 || !strings.Contains(results[0].Text, "Leeds") ||
			!results[1].Outdated || results[1].Successor.Object != "Leeds" {
			t.Errorf("kind %q gives %+v", kind, results)
		}
	}
	if then := recall(t, g, 2021, query.Request{Query: "flat above the bakery"}); len(then) != 1 || then[0].Outdated {
		t.Errorf("before the move, got %+v", then)
	}
}

func TestAnOutdatedPassageIsOnlyMarkedIfAskedAboutSomethingElse(t *testing.T) {
	g := memory(t,
		said(2020, "Ada lives in Turin. The kiln there is fired from scripts/glaze.sh.", "Ada|lives_in|Turin"),
		said(2022, "She has settled in Leeds.", "Ada|lives_in|Leeds"),
	)
	for _, question := range []string{"glaze.sh", "How is Ada's kiln fired?"} {
		results := recall(t, g, 2023, query.Request{Query: question})
		lifted := slices.ContainsFunc(results[1:], func(r query.Result) bool { return r.Relevance > 0.5 })
		if lifted || !results[0].Outdated || results[0].Successor.Object != "Leeds" {
			t.Errorf("%q gives %+v, want the passage first, marked", question, results)
		}
	}
}

func TestAFactAndItsPassageAreOneResult(t *testing.T) {
	g := memory(t, said(2020, "Noor leads Heron.", "Noor|leads|Heron"))
	if got := texts(recall(t, g, 2021, query.Request{Query: "Who leads Heron?"})); len(got) != 1 {
		t.Errorf("got %q, want one result", got)
	}
}

func TestExplanationsAddUp(t *testing.T) {
	longest := 0
	for _, r := range recall(t, company(t), 2021, query.Request{Query: "Heron cache", Hops: 2, Explain: true}) {
		sum := 0.0
		for _, share := range r.Explain.Shares {
			sum += share.Score
		}
		if math.Abs(sum-r.Score) > 1e-9 {
			t.Errorf("%q scores %v, but its shares are %v", r.Text, r.Score, r.Explain.Shares)
		}
		longest = max(longest, len(r.Explain.Path))
	}
	if longest != 2 {
		t.Errorf("the longest path has %d facts, want 2", longest)
	}
}

func TestTheBudgetHolds(t *testing.T) {
	g := company(t)
	for budget := 1; budget < 40; budget++ {
		got := strings.Join(texts(recall(t, g, 2021, query.Request{Query: "cache patch", Budget: budget})), "")
		if n := utf8.RuneCountInString(got); n == 0 || n > 4*budget {
			t.Errorf("a budget of %d gives %d characters", budget, n)
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	g := company(t)
	for _, req := range []query.Request{{Limit: -1}, {Budget: -1}, {Hops: query.MaxHops + 1}, {Kind: "note"}} {
		if _, err := query.Recall(t.Context(), g.Graph, viewIn(2021), req, query.Models{}); !errors.Is(err, graph.ErrInvalid) {
			t.Errorf("%+v gives error %v", req, err)
		}
	}
}

func TestNeighborsGivesAllAroundAHubOnceAndNearestFirst(t *testing.T) {
	const spokes = 1500 // more than one batch
	var facts []string
	for n := range spokes {
		facts = append(facts, fmt.Sprintf("Hub|feeds|spoke %d", n), fmt.Sprintf("spoke %d|feeds|rim %d", n, n))
	}
	g, seen := memory(t, said(2020, "", facts[:spokes]...), said(2020, "", facts[spokes:]...)), map[string]bool{}
	for f, err := range query.Neighbors(t.Context(), g.Graph, viewIn(2021), "Hub", 3) {
		if err != nil || seen[f.ID] || len(seen) < spokes != (f.Subject == "Hub") {
			t.Fatalf("after %d facts came %q, %v", len(seen), f.Text(), err)
		}
		seen[f.ID] = true
	}
	if len(seen) != 2*spokes {
		t.Errorf("got %d facts, want %d", len(seen), 2*spokes)
	}
}

func TestWalksGoEitherWay(t *testing.T) {
	g, ctx, view := company(t), t.Context(), viewIn(2021)
	objects := func(facts []graph.Fact, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, f := range facts {
			names = append(names, f.Object)
		}
		return strings.Join(names, " ")
	}
	around := func(entity string) (facts []graph.Fact, _ error) {
		for f, err := range query.Neighbors(ctx, g.Graph, view, entity, 2) {
			if err != nil {
				return nil, err
			}
			facts = append(facts, f)
		}
		return facts, nil
	}
	for _, tt := range []struct{ got, want string }{
		{objects(around("basalt")), "Basalt Slate"},
		{objects(around("nobody")), ""},
		{objects(query.Path(ctx, g.Graph, view, "Noor", "Basalt")), "Heron Slate Basalt"},
		{objects(query.Path(ctx, g.Graph, view, "Basalt", "patch 7")), "Basalt Slate Heron patch 7"},
		{objects(query.Path(ctx, g.Graph, view, "Noor", "Flint")), ""},
		{objects(query.Path(ctx, g.Graph, view, "Noor", "noor")), ""},
		{objects(query.Path(ctx, g.Graph, viewIn(2019), "Noor", "Heron")), ""},
	} {
		if tt.got != tt.want {
			t.Errorf("got %q, want %q", tt.got, tt.want)
		}
	}
}
