package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// A pairing is a subject and an object in one context, whatever the predicate.
type pairing struct {
	subject, object Key
	context         string
}

// pairings holds the current facts of one scope.
type pairings map[pairing][]pairedFact

type pairedFact struct {
	ref       Ref
	predicate string
}

func (p pairings) note(facts []Fact) {
	for i := range facts {
		if f := &facts[i]; f.Status == Current {
			key := f.pairing()
			p[key] = append(p[key], pairedFact{f.Ref, f.Predicate})
		}
	}
}

// contradictions returns an item for each side of two facts that deny each other. No rule ends either, since they
// are in different slots.
func (s *Slice) contradictions(p pairings) (items []ReviewItem, err error) {
	for _, paired := range p {
		for _, denial := range paired {
			if len(paired) == 1 || !vocab.Negative(denial.predicate) {
				continue
			}
			for _, other := range paired {
				if !vocab.Denies(denial.predicate, other.predicate) {
					continue
				}
				sides, err := s.Facts([]Ref{denial.ref, other.ref})
				if err != nil {
					return nil, err
				}
				if len(sides) == 2 && sides[0].Denies(&sides[1]) {
					items = append(items, contradictionItem(sides[0], sides[1]), contradictionItem(sides[1], sides[0]))
				}
			}
		}
	}
	return items, nil
}

// Denies reports whether f says the opposite of other, as "avoids Redis" does of "uses Redis". f is the negative one.
func (f *Fact) Denies(other *Fact) bool {
	sameRole := f.Role == "" || other.Role == "" || strings.EqualFold(f.Role, other.Role)
	return f.Scope == other.Scope && f.pairing() == other.pairing() && sameRole &&
		vocab.Denies(f.Predicate, other.Predicate)
}

func (f *Fact) pairing() pairing {
	return pairing{f.SubjectKey, f.ObjectKey, strings.ToLower(f.Context)}
}

func contradictionItem(kept, other Fact) ReviewItem {
	ids := []string{kept.ID, other.ID}
	question := strings.Join(slices.Sorted(slices.Values(ids)), " ")
	item := newReviewItem(ReviewContradiction, kept.Scope, question, kept.ID)
	item.Proposal, item.Facts, item.weight = "keep: "+kept.Text(), ids, max(kept.Importance, other.Importance)
	item.Reason = fmt.Sprintf("said on %s; it would end %q, said on %s",
		when(kept.Said), other.Text(), when(other.Said))
	item.accept = func(c *commit, result *Correction) error {
		end := Claim{
			Subject: other.Subject, Predicate: other.Predicate, Object: other.Object, Context: other.Context,
			Ended: true,
		}
		if kept.Valid.From > max(other.Said, other.Valid.From) { // a change of mind, which has a date
			end.Since = temporal.Exactly(kept.Valid.From.Time())
		}
		return c.answerWithClaim(result, item.ID, max(c.now, other.Said+1), end)
	}
	return item
}
