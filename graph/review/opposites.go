package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// A pairing is a subject and an object in one context, whatever the predicate.
type pairing struct {
	subject, object graph.Key
	context         string
}

// pairings holds the current facts of one scope.
type pairings map[pairing][]pairedFact

type pairedFact struct {
	ref       graph.Ref
	predicate string
}

func (p pairings) note(facts []graph.Fact) {
	for i := range facts {
		if f := &facts[i]; f.Status == graph.Current {
			key := pairing{f.SubjectKey, f.ObjectKey, strings.ToLower(f.Context)}
			p[key] = append(p[key], pairedFact{f.Ref, f.Predicate})
		}
	}
}

// contradictions returns an item for each side of two facts that deny each other. No rule ends either, since they
// are in different timelines.
func contradictions(s *read.Snapshot, p pairings) (items []Item, err error) {
	for _, paired := range p {
		for _, denial := range paired {
			if len(paired) == 1 || !vocab.Negative(denial.predicate) {
				continue
			}
			for _, other := range paired {
				if !vocab.Denies(denial.predicate, other.predicate) {
					continue
				}
				sides, err := s.Facts([]graph.Ref{denial.ref, other.ref})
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

func contradictionItem(kept, other graph.Fact) Item {
	ids := []string{kept.ID, other.ID}
	question := strings.Join(slices.Sorted(slices.Values(ids)), " ")
	item := newItem(Contradiction, kept.Scope, question, kept.ID)
	item.Proposal, item.Facts, item.weight = "keep: "+kept.Text(), ids, max(kept.Importance, other.Importance)
	item.Reason = fmt.Sprintf("said on %s; it would end %q, said on %s",
		kept.Said.Day(), other.Text(), other.Said.Day())
	item.accept = func(c *write.Commit, result *graph.Correction) error {
		end := graph.Claim{
			Subject: other.Subject, Predicate: other.Predicate, Object: other.Object, Context: other.Context,
			Ended: true,
		}
		if kept.Valid.From > max(other.Said, other.Valid.From) { // a change of mind, which has a date
			end.Since = temporal.Exactly(kept.Valid.From.Time())
		}
		return answerWithClaim(c, result, item.ID, max(c.Now, other.Said+1), end)
	}
	return item
}
