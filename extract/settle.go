package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

// minKept is the share of its claims that must pass the checks for a model's verdicts to count.
const minKept = 0.8

// A Model is an extractor that can also say how claims bear on each other.
type Model interface {
	Extractor
	// Compare returns nil if the model gave no answer, and an empty list if it found nothing.
	Compare(ctx context.Context, cases []graph.Case) ([]Opinion, error)
}

// An Opinion is a model's verdict before the checks.
type Opinion struct {
	Finding        graph.Finding
	Later, Earlier *graph.Exhibit // nil if the model named one that it was not shown
	Names          [2]string      // for [graph.SameEntity]
	Quote          string
}

// Settle asks a model for its verdicts on a docket, and returns those that pass the checks. A model whose claims often
// fail theirs is not asked, and one whose opinions often do is not believed: then answered is false.
func Settle(ctx context.Context, m Model, d graph.Docket) (verdicts []graph.Verdict, answered bool, err error) {
	cases := slices.DeleteFunc(slices.Clone(d.Cases), func(c graph.Case) bool { return len(c.Near) == 0 })
	if len(cases) == 0 || d.Kept == 0 || float64(d.Kept) < minKept*float64(d.Kept+d.Rejected) {
		return nil, false, nil
	}
	opinions, err := m.Compare(ctx, cases)
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", m.Name(), err)
	}
	for _, o := range opinions {
		if v, ok := o.verdict(); ok {
			v.By = m.Name()
			verdicts = append(verdicts, v)
		}
	}
	if opinions == nil || 2*len(verdicts) < len(opinions) {
		return nil, false, nil
	}
	return verdicts, true, nil
}

func (o Opinion) verdict() (v graph.Verdict, ok bool) {
	later, earlier := o.Later, o.Earlier
	if later == nil || earlier == nil {
		return v, false
	}
	// Only the later words can show a replacement. For the other findings, the order is of no account.
	words := []graph.Turn{{Text: later.Quote}}
	if o.Finding != graph.Replaces {
		words = append(words, graph.Turn{Text: earlier.Quote})
		if later.Said < earlier.Said || later.Said == earlier.Said && later.Episode < earlier.Episode {
			later, earlier = earlier, later
		}
	}
	at, quoted := newQuoteFinder(graph.Episode{Turns: words}).find(o.Quote, "")
	if !quoted || later.Said < earlier.Said || o.Finding == graph.Replaces && later.Undated && later.Weak {
		return v, false
	}
	v = graph.Verdict{Finding: o.Finding, Later: later.Party(), Earlier: earlier.Party(), Quote: at.text()}
	if o.Finding == graph.SameEntity {
		v.Later.Name, v.Earlier.Name = nameIn(later, o.Names), nameIn(earlier, o.Names)
		if v.Later.Name == v.Earlier.Name || !slices.Equal(numbers(v.Later.Name), numbers(v.Earlier.Name)) {
			return v, false // shard-07 is not shard-08, whatever a model thinks
		}
	}
	return v, v.Validate() == nil
}

// nameIn returns the subject or the object of x that is among names, or "".
func nameIn(x *graph.Exhibit, names [2]string) string {
	for _, own := range []string{x.Subject, x.Object} {
		if own != graph.Project && (strings.EqualFold(own, names[0]) || strings.EqualFold(own, names[1])) {
			return own
		}
	}
	return ""
}

func numbers(name string) []string {
	return slices.DeleteFunc(tokens(name), func(t string) bool { return !isNumber(t) })
}
