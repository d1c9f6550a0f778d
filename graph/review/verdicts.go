package review

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
)

// A Checklist is the first of a model's verdicts that are in force, and that the user has not confirmed. They need no
// answer, and so are not in the queue.
type Checklist struct {
	Verdicts []read.Verdict `json:"verdicts"`
	Total    int            `json:"total"`
}

// Verdicts lists up to limit unchecked verdicts. Those that end a fact come first, and among them the latest.
func Verdicts(ctx context.Context, g *read.Graph, view graph.View, limit int) (Checklist, error) {
	if limit < 0 {
		return Checklist{}, graph.Invalidf("the limit is %d, and cannot be negative", limit)
	}
	all, err := g.Verdicts(ctx, view, math.MaxInt)
	if err != nil {
		return Checklist{}, err
	}
	order := []graph.Finding{graph.Replaces, graph.SameEntity, graph.Repeats}
	slices.SortStableFunc(all, func(a, b read.Verdict) int {
		return cmp.Or(slices.Index(order, a.Finding)-slices.Index(order, b.Finding), cmp.Compare(b.Later.Said, a.Later.Said))
	})
	list := Checklist{Verdicts: []read.Verdict{}}
	err = g.Read(ctx, view.WithAll(), func(s *read.Snapshot) error {
		for _, v := range all {
			confirmed, err := s.Dismissed(v.Scope, []string{v.ID})
			if err != nil {
				return err
			} else if confirmed[0] || !v.InForce || v.By == "" {
				continue
			}
			if list.Total++; len(list.Verdicts) < cmp.Or(limit, DefaultLimit) {
				if err := s.Word(&v); err != nil {
					return err
				}
				list.Verdicts = append(list.Verdicts, v)
			}
		}
		return nil
	})
	return list, err
}

// Confirm records that the user has checked a verdict. It changes no fact.
func Confirm(ctx context.Context, g *write.Graph, scopes []graph.Scope, id string) (graph.Correction, error) {
	return g.Amend(ctx, scopes, func(s *read.Snapshot) ([]*derive.Entry, error) {
		v, err := s.Verdict(id)
		if err != nil || v == nil {
			return nil, cmp.Or(err, graph.NotFoundf("no verdict has the id %.80q in these scopes", id))
		}
		e, err := derive.NewEntry(graph.TypeDismiss, v.Scope, derive.Dismissal{Item: id})
		return []*derive.Entry{e}, err
	})
}
