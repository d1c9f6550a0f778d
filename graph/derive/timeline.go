package derive

import (
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// A timeline is some resolved claims with one key, in order, with the time rules applied.
type timeline struct {
	resolved []graph.ResolvedClaim
	claims   []temporal.Claim
	spans    []temporal.Span
	facts    []temporal.Fact
}

// byLimit is the By of a span that a claim's Limit ends.
const byLimit = temporal.Nobody - 1

func newTimeline(side graph.Side, resolved []graph.ResolvedClaim) timeline {
	t := timeline{resolved: resolved, claims: make([]temporal.Claim, len(resolved))}
	for i := range resolved {
		t.claims[i] = temporalClaim(&resolved[i], side)
	}
	t.spans = temporal.Resolve(t.claims)
	for i := range resolved {
		limit, span := &resolved[i].Limit, &t.spans[i]
		if limit.Rule != temporal.Unended && limit.Until < span.Until {
			span.Until, span.Rule, span.By = limit.Until, limit.Rule, byLimit
		}
		span.DisputedUntil = min(max(span.DisputedUntil, disputedUntil(limit, span.From)), span.Until)
	}
	t.facts = temporal.Join(t.claims, t.spans)
	return t
}

func disputedUntil(l *graph.Limit, start temporal.Instant) temporal.Instant {
	if l.Disputed == temporal.Forever {
		return temporal.Forever
	}
	return start + l.Disputed
}

// ending says how claim i stops holding.
func (t *timeline) ending(i int) graph.Ending {
	span := t.spans[i]
	ending := graph.Ending{Until: span.Until, Rule: span.Rule}
	switch span.By {
	case temporal.Nobody:
	case byLimit:
		ending = t.resolved[i].Limit.Ending
	default:
		by := &t.resolved[span.By]
		ending.By, ending.Next = by.Claim, by.Link
		if by.Flags.Has(ended) {
			ending.Next = by.Next
		}
	}
	return ending
}

// limits returns what rival subjects leave of each claim, on a timeline of the object's side.
func (t *timeline) limits() map[graph.ClaimRef]graph.Limit {
	limits := map[graph.ClaimRef]graph.Limit{}
	for i, span := range t.spans {
		var limit graph.Limit
		// A weak claim depends on what is left of the strong ones, which only this side knows.
		c := &t.claims[i]
		curbed := c.Weak && !c.Ended && span.Until < c.Until
		if curbed || span.By != temporal.Nobody && !t.claims[span.By].Ended {
			limit.Ending = t.ending(i)
		}
		if limit.Disputed = span.DisputedUntil; limit.Disputed != temporal.Forever {
			limit.Disputed -= span.From
		}
		if limit != (graph.Limit{}) {
			limits[t.resolved[i].Claim] = limit
		}
	}
	return limits
}

// A draft is a fact as a timeline gives it, without knowledge time.
type draft struct {
	graph.FactKey
	graph.FactVersion
	supports []graph.Support
}

// terms returns what the fact is found by: its triple, and what its first statement adds to that.
func (d *draft) terms() []string {
	terms := text.Terms(d.Sentence(d.Predicate))
	at := slices.IndexFunc(d.supports, func(s graph.Support) bool { return s.Statement != "" })
	if at < 0 {
		return terms
	}
	stated := text.Terms(d.supports[at].Statement)
	return append(stated, slices.DeleteFunc(terms, func(term string) bool { return slices.Contains(stated, term) })...)
}

// drafts returns the facts of a timeline of the subject's side.
func (t *timeline) drafts(scope graph.Scope, key graph.TimelineKey) []draft {
	drafts := make([]draft, len(t.facts))
	for n, f := range t.facts {
		first := &t.resolved[f.Claims[0]]
		d := &drafts[n]
		d.FactKey = graph.FactKey{ID: factID(scope, first.Link, key.Context), Link: first.Link}
		d.FactVersion = graph.FactVersion{Names: first.Names, Ending: t.ending(f.Last), Disputed: f.Disputed}
		d.Rival = first.Flags.Has(exclusive|exclusiveInverse|successor) || first.Family != 0 || first.Role != ""
		for _, i := range f.Claims {
			d.supports = append(d.supports, t.resolved[i].Support)
			completeNames(&d.Names, &t.resolved[i].Names)
		}
	}
	return drafts
}

// completeNames takes from other what n does not say.
func completeNames(n *graph.Names, other *graph.Names) {
	if n.Role == "" {
		n.Role = other.Role
	}
	if n.SubjectType == "" {
		n.SubjectType = other.SubjectType
	}
	if n.ObjectType == "" {
		n.ObjectType = other.ObjectType
	}
}

// factID is the same on every machine for one value of one timeline from one instant.
func factID(scope graph.Scope, link graph.Link, context graph.Key) graph.Key {
	return graph.KeyOf(string(scope.Own()), graph.KeyBytes(link.Subject), link.Predicate, graph.KeyBytes(link.Object), graph.KeyBytes(context),
		graph.KeyBytes(link.Start))
}

// versionContent is all of a version but its knowledge time, in a form that compares.
type versionContent struct {
	graph.Names
	graph.Ending
	disputed string
	rival    bool
}

func contentOf(v *graph.FactVersion) versionContent {
	var disputed strings.Builder
	for _, during := range v.Disputed {
		disputed.WriteString(graph.KeyBytes(during.From) + graph.KeyBytes(during.Until))
	}
	return versionContent{v.Names, v.Ending, disputed.String(), v.Rival}
}
