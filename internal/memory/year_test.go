package memory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
)

// A year is made-up work in three projects, and what is true at its end.
type year struct {
	*rand.Rand
	episodes []graph.Episode
	projects []*workplace
}

// A workplace is a project, with the truth that a briefing is judged by.
type workplace struct {
	scope    graph.Scope
	services []string
	values   map[setting]string
	habits   map[string]bool // the keywords of the preferences and corrections that were voiced in it
}

type setting struct{ service, predicate string }

var (
	yearChoices = map[string][]string{
		"runs_on":    {"Java 17", "Java 21", "Node 20", "Node 22", "Python 3.12"},
		"hosted_on":  {"Heroku", "Hetzner", "Render", "Linode"},
		"reports_to": {"Grafana", "Datadog", "Honeycomb"},
	}
	yearQuestions = map[string]string{
		"runs_on": "what does %s run on?", "hosted_on": "where is %s hosted?", "reports_to": "what does %s report to?",
	}
	yearPredicates = []string{"runs_on", "hosted_on", "reports_to"}
	yearChores     = []string{"slow start-up", "flaky retry", "missing index", "noisy log", "wrong time zone"}
)

// A habit is something that the user says again and again, in several ways.
type habit struct {
	keyword, question, kind string
	wordings                []string
}

var yearHabits = []habit{
	{"Vitest", "which test runner do I prefer?", "", []string{"I prefer Vitest.", "I prefer Vitest as a test runner."}},
	{"tabs", "do I prefer tabs or spaces?", "preference", []string{"I prefer tabs.", "I prefer tabs over spaces."}},
	{"imperative", "how should commit subjects be written?", "feedback", []string{
		"Keep commit subjects short and imperative.", "Please keep the commit subjects short and imperative!",
		"Commit subjects should be imperative and short.",
	}},
	{"pnpm", "should I install with npm?", "", []string{
		"No, use pnpm instead of npm.", "No, don't use npm. Use pnpm.", "That's wrong, use pnpm instead of npm.",
	}},
	{"generated", "may I edit generated files?", "", []string{
		"No, never edit the generated files by hand.", "No, don't edit generated files by hand.",
	}},
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// newYear makes a session for each of the 365 days before end.
func newYear(seed uint64, end time.Time) *year {
	y := &year{Rand: rand.New(rand.NewPCG(seed, 0))}
	for _, names := range [][]string{
		{"ferry", "tickets", "berths", "manifest"}, {"kiln", "glazes", "orders", "firing"},
		{"orchard", "crates", "grafts", "frost"},
	} {
		scope := graph.Scope("project:" + names[0])
		y.projects = append(y.projects, &workplace{scope, names[1:], map[setting]string{}, map[string]bool{}})
	}
	for day := range 365 {
		y.session(pick(y.Rand, y.projects), end.AddDate(0, 0, day-365))
	}
	return y
}

// session is a chore, and at times a change, a restatement or a habit.
func (y *year) session(p *workplace, at time.Time) {
	service, chore := pick(y.Rand, p.services), pick(y.Rand, yearChores)
	after := y.add(p, graph.Episode{At: at, Turns: []graph.Turn{
		{Speaker: "user", Text: fmt.Sprintf("Look into the %s in %s.", chore, service)},
		{Speaker: "assistant", Text: fmt.Sprintf("Now let me find the %s handler:", service)},
		{Speaker: "tool", Text: fmt.Sprintf("Edit: src/%s/handler.ts", service)},
		{Speaker: "assistant", Text: fmt.Sprintf("The %s came from a default setting, which I changed.", chore)},
	}})
	at = at.Add(time.Hour)
	if s := (setting{service, pick(y.Rand, yearPredicates)}); y.IntN(2) == 0 {
		if p.values[s] == "" || y.IntN(2) == 0 {
			p.values[s] = pick(y.Rand, yearChoices[s.predicate])
		}
		claim := graph.Claim{Subject: service, Predicate: s.predicate, Object: p.values[s], Exclusive: true}
		y.add(p, graph.Episode{At: at, Text: s.phrase() + p.values[s] + ".", Facts: []graph.Claim{claim}})
	}
	if h := pick(y.Rand, yearHabits); y.IntN(4) == 0 {
		said := graph.Episode{At: at, Kind: h.kind, Text: pick(y.Rand, h.wordings)}
		if h.kind == "" {
			said.Text, said.After = "", after
			said.Turns = []graph.Turn{
				{Speaker: "user", Text: pick(y.Rand, h.wordings)}, {Speaker: "assistant", Text: "Understood."},
			}
		}
		y.add(p, said)
		p.habits[h.keyword] = true
	}
}

func (y *year) add(p *workplace, e graph.Episode) (id string) {
	e.ID, e.Scope = fmt.Sprint("day-", len(y.episodes)), p.scope
	y.episodes = append(y.episodes, e)
	return e.ID
}

func (s setting) phrase() string {
	return s.service + " " + strings.ReplaceAll(s.predicate, "_", " ") + " "
}

// read returns the truths that a line of a briefing tells, and whether it gives a value that no longer holds.
func (p *workplace) read(line string) (truths []string, stale bool) {
	for s, value := range p.values {
		if strings.Contains(line, s.phrase()+value) {
			truths = append(truths, s.phrase())
		} else {
			stale = stale || strings.Contains(line, s.phrase())
		}
	}
	for keyword := range p.habits {
		if strings.Contains(line, keyword) {
			truths = append(truths, keyword)
		}
	}
	slices.Sort(truths)
	return truths, stale
}
