package query_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/query"
)

func TestPathIsShortestAmongHubs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const hubs, others = 3, 1500
	name := func(n int) string { return fmt.Sprintf("node%d", n) }
	links := map[string][]string{}
	var episodes []graph.Episode
	for n := hubs; n < others; n++ {
		a, b := name(n), name(random.IntN(hubs))
		if n%2 == 0 {
			b = name(random.IntN(n))
		}
		links[a], links[b] = append(links[a], b), append(links[b], a)
		episodes = append(episodes, said(2020, a+" calls "+b, a+"|calls|"+b))
	}
	g := memory(t, episodes...)
	longest := 0
	for i := range 120 {
		from, to := name(random.IntN(others)), name(random.IntN(others))
		if i%4 == 0 {
			from = name(i % hubs)
		}
		facts, err := query.Path(t.Context(), g.Graph, viewIn(2021), from, to)
		if want := distances(links, from)[to]; err != nil || len(facts) != want {
			t.Fatalf("from %s to %s: %d steps, want %d (%v)", from, to, len(facts), want, err)
		}
		at := from
		for _, f := range facts {
			at = map[string]string{f.Subject: f.Object, f.Object: f.Subject}[at]
		}
		if len(facts) > 0 && at != to {
			t.Fatalf("the path from %s ends at %q, not at %s", from, at, to)
		}
		longest = max(longest, len(facts))
	}
	if longest < 4 {
		t.Errorf("the longest path tried has only %d steps", longest)
	}
}

func distances(links map[string][]string, from string) map[string]int {
	steps := map[string]int{from: 0}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range links[queue[0]] {
			if _, seen := steps[next]; !seen {
				steps[next], queue = steps[queue[0]]+1, append(queue, next)
			}
		}
	}
	return steps
}

func TestPathEndsAtAnAlias(t *testing.T) {
	g := memory(t, said(2020, "Two links.", "Noor|owns|Heron", "Heron|calls|Slate"))
	if _, err := g.Merge(t.Context(), graph.User, "Roofstone", "Slate", false); err != nil {
		t.Fatal(err)
	}
	for ends, want := range map[[2]string]int{
		{"Noor", "Roofstone"}: 2, {"Roofstone", "Noor"}: 2, {"Heron", "Roofstone"}: 1, {"Slate", "Roofstone"}: 0,
	} {
		if facts, err := query.Path(t.Context(), g.Graph, viewIn(2021), ends[0], ends[1]); err != nil || len(facts) != want {
			t.Errorf("%v: %d steps, want %d (%v)", ends, len(facts), want, err)
		}
	}
}
