package graph

import (
	"strings"

	"github.com/yore/yore/temporal"
)

// A timeline is some statements of one slot, in order, with the time rules applied.
type timeline struct {
	statements []Statement
	claims     []temporal.Claim
	spans      []temporal.Span
	facts      []temporal.Fact
}

// byLimit is the By of a span that a statement's Limit ends.
const byLimit = temporal.Nobody - 1

func newTimeline(side Side, statements []Statement) timeline {
	t := timeline{statements: statements, claims: make([]temporal.Claim, len(statements))}
	for i := range statements {
		t.claims[i] = statements[i].claim(side)
	}
	t.spans = temporal.Resolve(t.claims)
	for i := range statements {
		limit, span := &statements[i].Limit, &t.spans[i]
		if limit.Rule != temporal.Unended && limit.Until < span.Until {
			span.Until, span.Rule, span.By = limit.Until, limit.Rule, byLimit
		}
		span.DisputedUntil = min(max(span.DisputedUntil, limit.disputedUntil(span.From)), span.Until)
	}
	t.facts = temporal.Join(t.claims, t.spans)
	return t
}

func (l *Limit) disputedUntil(start temporal.Instant) temporal.Instant {
	if l.Disputed == temporal.Forever {
		return temporal.Forever
	}
	return start + l.Disputed
}

// ending says how statement i stops holding.
func (t *timeline) ending(i int) Ending {
	span := t.spans[i]
	ending := Ending{Until: span.Until, Rule: span.Rule}
	switch span.By {
	case temporal.Nobody:
	case byLimit:
		ending = t.statements[i].Limit.Ending
	default:
		by := &t.statements[span.By]
		ending.By, ending.Next = by.Claim, by.Link
		if by.Flags.has(ended) {
			ending.Next = by.Next
		}
	}
	return ending
}

// limits returns what rival subjects leave of each statement, on a timeline of the object's side.
func (t *timeline) limits() map[ClaimRef]Limit {
	limits := map[ClaimRef]Limit{}
	for i, span := range t.spans {
		var limit Limit
		// A weak claim depends on what is left of the strong ones, which only this side knows.
		c := &t.claims[i]
		curbed := c.Weak && !c.Ended && span.Until < c.Until
		if curbed || span.By != temporal.Nobody && !t.claims[span.By].Ended {
			limit.Ending = t.ending(i)
		}
		if limit.Disputed = span.DisputedUntil; limit.Disputed != temporal.Forever {
			limit.Disputed -= span.From
		}
		if limit != (Limit{}) {
			limits[t.statements[i].Claim] = limit
		}
	}
	return limits
}

// A draft is a fact as a timeline gives it, without knowledge time.
type draft struct {
	FactKey
	FactVersion
	supports []Support
}

// drafts returns the facts of a timeline of the subject's side.
func (t *timeline) drafts(scope Scope, slot Slot) []draft {
	drafts := make([]draft, len(t.facts))
	for n, f := range t.facts {
		first := &t.statements[f.Claims[0]]
		d := &drafts[n]
		d.FactKey = FactKey{factID(scope, first.Link, slot.Context), first.Link}
		d.FactVersion = FactVersion{Names: first.Names, Ending: t.ending(f.Last), Disputed: f.Disputed}
		d.Rival = first.Flags.has(exclusive|exclusiveInverse|successor) || first.Family != 0 || first.Role != ""
		for _, i := range f.Claims {
			d.supports = append(d.supports, t.statements[i].Support)
			d.complete(&t.statements[i].Names)
		}
	}
	return drafts
}

// complete takes from other what n does not say.
func (n *Names) complete(other *Names) {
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

// factID is the same on every machine for one value of one slot from one instant.
func factID(scope Scope, link Link, context Key) Key {
	return keyOf(string(scope.own()), keyBytes(link.Subject), link.Predicate, keyBytes(link.Object), keyBytes(context),
		keyBytes(link.Start))
}

// versionContent is all of a version but its knowledge time, in a form that compares.
type versionContent struct {
	Names
	Ending
	disputed string
	rival    bool
}

func (v *FactVersion) content() versionContent {
	var disputed strings.Builder
	for _, during := range v.Disputed {
		disputed.WriteString(keyBytes(during.From) + keyBytes(during.Until))
	}
	return versionContent{v.Names, v.Ending, disputed.String(), v.Rival}
}
