package write_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
)

func TestAPurgedClaimLeavesItsRepeatReplaced(t *testing.T) {
	for name, replace := range map[string]func(*court){
		"by a model": func(c *court) {
			c.say("till uses GTK", "C")
			verdict := c.rule("till uses GTK", graph.Replaces, "register built_on Qt")
			if x, err := c.Why(c.Context(), c.view(), verdict); err != nil || x.Fact.Text() != "B" {
				c.Errorf("why %s: %+v, %v", verdict, x.Fact, err)
			}
		},
		"by a person": func(c *court) {
			c.must(c.Add(c.Context(), []graph.Episode{{
				Scope: graph.User, At: c.Clock(), Replaces: c.facts("Qt")[0].ID,
				Facts: []graph.Claim{{Subject: "till", Predicate: "uses", Object: "GTK", Statement: "C"}},
			}}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCourt(t)
			c.say("till uses Qt", "A")
			c.say("register built_on Qt", "B")
			c.rule("register built_on Qt", graph.Repeats, "till uses Qt")
			replace(c)
			c.holds("before the purge", "C")
			c.must(c.Purge(t.Context(), write.Selection{Scopes: userScope, Episodes: []string{"till uses Qt"}}, false))
			c.holds("after it", "C")
		})
	}
}

func TestAPurgeDoesNotBreakAChainOfRepeats(t *testing.T) {
	ids := []string{"till uses Qt", "register built_on Qt", "desk made_with Qt", "kiosk drawn_by Qt"}
	for name, repeated := range map[string][]int{"chain": {0, 1, 2}, "star": {0, 0, 0}} {
		for _, purged := range [][]string{ids[:1], ids[1:2], ids[3:], ids[:2], ids[1:3], ids[1:]} {
			t.Run(fmt.Sprint(name, purged), func(t *testing.T) {
				c := newCourt(t)
				for i, id := range ids {
					if c.say(id, fmt.Sprint("said ", i)); i > 0 {
						c.rule(id, graph.Repeats, ids[repeated[i-1]])
					}
				}
				c.say("till uses GTK", "new")
				c.rule("till uses GTK", graph.Replaces, ids[3])
				c.must(c.Purge(t.Context(), write.Selection{Scopes: userScope, Episodes: purged}, false))
				c.holds("after the purge", "new")
			})
		}
	}
}

func TestClaimsThatRepeatEachOtherInARingAreOneFact(t *testing.T) {
	c := newCourt(t)
	c.say("till uses Qt", "A")
	c.say("register built_on Qt", "B")
	c.rule("register built_on Qt", graph.Repeats, "till uses Qt")
	c.rule("till uses Qt", graph.Repeats, "register built_on Qt")
	c.holds("in a ring", "B")
}

// Each court also checks at its end that a rebuild gives what it holds.
func TestVerdictsGiveTheSameFactsInAnyOrder(t *testing.T) {
	const claims = 7
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		var ids []string
		var steps []func(*court)
		for i := range claims {
			id := fmt.Sprintf("app%d has%*spart", random.IntN(5), i+1, "") // the spaces tell apart episodes with one triple
			if ids = append(ids, id); i == 0 {
				continue
			}
			for range 1 + random.IntN(2) {
				finding := []graph.Finding{graph.Repeats, graph.Repeats, graph.Repeats, graph.Replaces}[random.IntN(4)]
				earlier, undone := ids[max(0, i-1-random.IntN(2))], random.IntN(8) == 0
				steps = append(steps, func(c *court) {
					if verdict := c.rule(id, finding, earlier); undone {
						c.must(c.Retract(c.Context(), userScope, verdict))
					}
				})
			}
		}
		retracted, merged := ids[random.IntN(claims)], fmt.Sprint("app", random.IntN(5))
		steps = append(steps,
			func(c *court) { c.must(c.Retract(c.Context(), userScope, retracted)) },
			func(c *court) {
				c.must(c.Commit(c.Context(), nil, func(w *write.Commit) error {
					return w.WriteBody(graph.TypeMerge, graph.User, map[string]string{"name": merged, "into": "suite"})
				}))
			})
		play := func() (facts []string) {
			c := newCourt(t)
			for i, id := range ids {
				c.say(id, fmt.Sprint("said ", i))
			}
			for _, step := range steps {
				step(c)
			}
			for f, err := range c.Facts(t.Context(), c.view().WithAll(), graph.Filter{}) {
				c.must(f, err)
				facts = append(facts, fmt.Sprintln(f.ID, f.Text(), f.Valid, len(f.Sources)))
			}
			return slices.Sorted(slices.Values(facts))
		}
		want := play()
		random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		if got := play(); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("seed %d: in order the facts are\n%s\nand shuffled\n%s", seed, want, got)
		}
	}
}
