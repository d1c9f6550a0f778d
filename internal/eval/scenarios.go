package eval

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// Scenarios is the score on short stories after which some names should hold and others should not.
type Scenarios struct {
	Reading
	Right            Ratio     `json:"right"`
	TrueFactsRetired int       `json:"true_facts_retired"`
	Retirements      Accuracy  `json:"retirements"`
	Failures         []Failure `json:"failures"`
}

// Accuracy is how much of what was found is right, and how much of what is right was found.
type Accuracy struct {
	Precision Ratio `json:"precision"`
	Recall    Ratio `json:"recall"`
}

func (a *Accuracy) add(right, found, wanted int) {
	a.Precision.add(right, found)
	a.Recall.add(right, wanted)
}

// A Failure is a scenario that went wrong.
type Failure struct {
	Name  string   `json:"name"`
	Wrong []string `json:"wrong"`
}

type scenario struct {
	Name                   string
	Episodes               []episode
	Holds, Retired, Absent []string
	Starts                 map[string]string
}

func (s scenario) check() error {
	names := slices.Concat(s.Holds, s.Retired, s.Absent, slices.Collect(maps.Keys(s.Starts)))
	switch {
	case s.Name == "" || len(s.Episodes) == 0:
		return errors.New(`a case needs a "name" and "episodes"`)
	case len(names) == 0:
		return errors.New(`a case needs "holds", "retired", "absent" or "starts"`)
	case slices.ContainsFunc(names, func(name string) bool { return fold(name) == "" }):
		return errors.New("a label is blank: give it the name of a subject or an object")
	}
	return nil
}

func (r run) scenarios(ctx context.Context) (*Scenarios, error) {
	const measure = "case"
	cases, err := load(r.set, casesFile, r.limit, scenario.check)
	if err != nil {
		return nil, err
	}
	items := make([][]episode, len(cases))
	for i, c := range cases {
		items[i] = c.Episodes
	}
	score := &Scenarios{Failures: []Failure{}}
	if score.Reading, err = r.ingest(ctx, measure, items); err != nil {
		return nil, err
	}
	for i, c := range cases {
		facts, err := r.memory.Facts(ctx, itemScope(measure, i))
		if err != nil {
			return nil, err
		}
		score.add(c, facts)
	}
	return score, nil
}

func (s *Scenarios) add(c scenario, facts []graph.Fact) {
	var (
		wrong         []string
		lost, retired int
	)
	for _, name := range c.Holds {
		switch about := naming(name, facts); {
		case about.retired():
			lost++
			wrong = append(wrong, name+" should hold, and was retired")
		case !about.holds():
			wrong = append(wrong, name+" should hold")
		}
	}
	for _, name := range c.Retired {
		if naming(name, facts).retired() {
			retired++
		} else {
			wrong = append(wrong, name+" should be retired")
		}
	}
	for _, name := range c.Absent {
		if naming(name, facts).holds() {
			wrong = append(wrong, name+" should not hold")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Starts)) {
		if !naming(name, facts).startIn(c.Starts[name]) {
			wrong = append(wrong, name+" should start "+c.Starts[name])
		}
	}
	s.TrueFactsRetired += lost
	s.Retirements.add(retired, retired+lost, len(c.Retired))
	s.Right.Of++
	if len(wrong) == 0 {
		s.Right.Hits++
	} else {
		s.Failures = append(s.Failures, Failure{c.Name, wrong})
	}
}

// mentions are the facts that affirm something about one name.
type mentions []graph.Fact

func naming(name string, facts []graph.Fact) (about mentions) {
	pattern := mention(name)
	for _, f := range facts {
		if affirms(f.Predicate) && (pattern.MatchString(fold(f.Subject)) || pattern.MatchString(fold(f.Object))) {
			about = append(about, f)
		}
	}
	return about
}

// affirms is false for a predicate that rejects its object or only entertains it: to avoid a tool is not to use it.
func affirms(predicate string) bool {
	stems := []string{
		"avoid", "not_", "_not", "never", "reject", "dislike", "forbid", "ban", "consider", "propos", "suggest",
	}
	return !slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(predicate, stem) })
}

func (m mentions) have(status graph.Status) bool {
	return slices.ContainsFunc(m, func(f graph.Fact) bool { return f.Status == status })
}

func (m mentions) holds() bool { return m.have(graph.Current) || m.have(graph.Disputed) }

func (m mentions) retired() bool { return !m.holds() && m.have(graph.Deprecated) }

func (m mentions) startIn(period string) bool {
	return slices.ContainsFunc(m, func(f graph.Fact) bool {
		from := f.Valid.From
		return from != temporal.Dawn && strings.HasPrefix(from.Time().UTC().Format(time.RFC3339), period)
	})
}
