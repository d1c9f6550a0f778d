package storetest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// steps is how many writes a history is spread over.
const steps = 24

// A history is some claims, and the order in which a store learns of them and of corrections to them.
type history struct {
	seed        uint64
	claims      []said
	arrival     []int // the step of each episode
	corrections []correction
	beyond      bool // it has what the oracle does not cover, and must only equal itself written in one batch
}

// A correction follows the episodes of its step.
type correction struct {
	step    int
	kind    string // retract, restore, merge, split or declare
	episode int
}

// merged is what a merge makes of a subject and of an object.
var merged = map[string]string{"bo": "ann", "birch": "alder"}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) pick(from ...string) string { return from[d.IntN(len(from))] }

// date returns one of so many dates. There are few, so that starts and ends often meet.
func (d dice) date(n int) string {
	return time.Date(2019, time.October, 1, 0, 0, 0, 0, time.UTC).AddDate(0, n/2, n%2*14).Format(time.DateOnly)
}

// near returns a day, a month or a year close to the nth date.
func (d dice) near(n int) string {
	return d.date(n + d.IntN(7) - 3)[:[]int{4, 7, 7, 10, 10, 10, 10, 10}[d.IntN(8)]]
}

func newHistory(seed uint64) history {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	h := history{seed: seed, beyond: d.oneIn(8)}
	size, dates, pace, family := 2+d.IntN(6), 8, 1+d.IntN(4), d.IntN(4)
	long := d.oneIn(50)
	if long {
		size = 40 + d.IntN(111)
		dates, pace, h.beyond = size*(1+d.IntN(2)), steps, false
	}
	for episode := 0; len(h.claims) < size; episode++ {
		n := d.IntN(dates)
		for position := 0; position == 0 || d.oneIn(4); position++ {
			c := d.claim(family, n, long)
			if h.beyond {
				c = d.widen(c)
			}
			c.episode, c.position = episode, position
			h.claims = append(h.claims, c)
		}
		h.arrival = append(h.arrival, d.IntN(pace)*(steps/pace))
	}
	if !h.beyond && (long || d.oneIn(25)) {
		h.corrections = d.corrections(h.arrival)
	}
	return h
}

// claim returns a claim said on the nth date. Those of a long history are plainer, or its timeline would never break.
func (d dice) claim(family, n int, long bool) said {
	rarely := 4
	if long {
		rarely = 16
	}
	c := said{at: d.date(n), subject: "ann", object: d.pick("alder", "birch", "cedar", "elm")}
	c.exclusive, c.ended, c.weak = d.oneIn(3) || long && !d.oneIn(30), d.oneIn(2*rarely), d.oneIn(rarely*rarely/2)
	switch family {
	case 0:
		c.predicate = "stocks"
	case 1:
		c.predicate = "lives_in"
	case 2:
		c.predicate, c.role = d.pick("uses", "uses", "runs_on", "supports"), d.pick("", "", "", "cache", "queue")
		c.object = d.pick("java 8", "java 11", "java 21", c.object, c.object)
	case 3:
		c.subject, c.predicate, c.object = "alder", "founded_by", d.pick("ann", "bo", "cy")
	}
	if d.oneIn(3*rarely) && family != 3 {
		c.subject = "bo"
	}
	if d.oneIn(3 * rarely) {
		c.context = "staging"
	}
	if d.oneIn(rarely) {
		c.since = d.near(n)
	} else if d.oneIn(rarely) {
		c.from = d.near(n)
	}
	if until := d.near(n + 2); d.oneIn(rarely) && until > cmp.Or(c.since, c.from) {
		c.until = until
	}
	return c
}

// widen may take the subject from c, or make it exclusive on the other side.
func (d dice) widen(c said) said {
	switch {
	case c.predicate == "founded_by" && d.oneIn(2):
		c.subject, c.predicate, c.object = c.object, "founded", d.pick("alder", "birch")
	case c.predicate != "founded_by" && d.oneIn(3):
		c.subject, c.ended = "", d.oneIn(2)
		if !c.ended {
			c.replaces = d.pick("alder", "birch", "cedar")
		}
	}
	return c
}

func (d dice) corrections(arrival []int) (list []correction) {
	pairs := [][2]string{{"retract", "restore"}, {"retract", "restore"}, {"merge", "split"}, {"declare", "declare"}}
	pair := pairs[d.IntN(len(pairs))]
	for range 1 + d.IntN(3) {
		episode := d.IntN(len(arrival))
		step := arrival[episode] + d.IntN(steps-arrival[episode])
		list = append(list, correction{step, pair[0], episode})
		if d.oneIn(3) {
			list = append(list, correction{step + d.IntN(steps-step), pair[1], episode})
		}
		if pair[0] != "retract" {
			break
		}
	}
	slices.SortStableFunc(list, func(a, b correction) int { return a.step - b.step })
	return list
}

// want returns the oracle's facts after a step: as if what is retracted had never been said, and as if merged names
// had been one all along.
func (h history) want(step int, asOf temporal.Instant) []string {
	retracted, single := map[int]bool{}, []string{"lives_in"}
	var rename map[string]string
	for _, c := range h.corrections {
		switch {
		case c.step > step:
		case c.kind == "merge":
			rename = merged
		case c.kind == "split":
			rename = nil
		case c.kind == "declare":
			single = append(single, "stocks")
		default:
			retracted[c.episode] = c.kind == "retract"
		}
	}
	var claims []said
	for _, c := range h.claims {
		if h.arrival[c.episode] <= step && !retracted[c.episode] {
			c.subject, c.object = cmp.Or(rename[c.subject], c.subject), cmp.Or(rename[c.object], c.object)
			claims = append(claims, c)
		}
	}
	return oracle(claims, single, int64(asOf))
}

func (h history) scope() graph.Scope { return graph.Scope(fmt.Sprint("agent:", h.seed)) }

// twin is the scope that gets all of a history in one batch.
func (h history) twin() graph.Scope { return h.scope() + "-twin" }

func episodeID(n int) string { return fmt.Sprint("e", n) }

// episodes returns the episodes whose step passes the test, with their claims as given facts.
func (h history) episodes(scope graph.Scope, due func(step int) bool) (episodes []graph.Episode) {
	last := -1
	for _, c := range h.claims {
		if !due(h.arrival[c.episode]) {
			continue
		}
		if c.episode != last {
			at, _ := period(c.at)
			episodes = append(episodes, graph.Episode{ID: episodeID(c.episode), Scope: scope, At: time.UnixMicro(at).UTC()})
			last = c.episode
		}
		e := &episodes[len(episodes)-1]
		e.Facts = append(e.Facts, c.claim())
	}
	return episodes
}

func (c said) claim() graph.Claim {
	date := func(s string) temporal.Date {
		d, _ := temporal.ParseDate(s) // zero where there is none
		return d
	}
	if c.episode%3 == 1 { // another spelling of the same name
		c.object = strings.ToUpper(c.object)
	}
	return graph.Claim{
		Subject: c.subject, Predicate: c.predicate, Object: c.object, Context: c.context, Role: c.role, Replaces: c.replaces,
		From: date(c.from), Since: date(c.since), Until: date(c.until), Exclusive: c.exclusive, Ended: c.ended, Weak: c.weak,
	}
}

// without returns h less its ith claim, and less the corrections of an episode that is then gone.
func (h history) without(i int) history {
	h.claims = slices.Delete(slices.Clone(h.claims), i, i+1)
	h.corrections = slices.DeleteFunc(slices.Clone(h.corrections), func(c correction) bool {
		return (c.kind == "retract" || c.kind == "restore") &&
			!slices.ContainsFunc(h.claims, func(s said) bool { return s.episode == c.episode })
	})
	return h
}

func (h history) String() string {
	var b strings.Builder
	for _, c := range h.claims {
		fmt.Fprintf(&b, "step %d: %+v\n", h.arrival[c.episode], c)
	}
	fmt.Fprintf(&b, "corrections: %+v", h.corrections)
	return b.String()
}
