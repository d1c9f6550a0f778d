package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// contradictions returns an item for each side of two facts that deny each other. No rule ends either, since they
// are in different timelines.
func contradictions(s *read.Snapshot, pairs []opposition) (items []Item, _ error) {
	for _, pair := range pairs {
		sides, err := s.Facts(pair[:])
		if err != nil {
			return nil, err
		}
		if len(sides) == 2 && sides[0].Denies(&sides[1]) {
			items = append(items, contradictionItem(sides[0], sides[1]), contradictionItem(sides[1], sides[0]))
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
