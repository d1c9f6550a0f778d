// Package undo lists the changes that people made by hand, and takes any of them back. The log only grows, so an undo
// is itself a change: the records that put things as they were before.
package undo

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// DefaultLimit is how many changes [List] returns unless it is told.
const DefaultLimit = 50

// A Change is one correction, or one decision in the review queue.
type Change struct {
	ID     string           `json:"id"`
	Scope  graph.Scope      `json:"scope"`
	At     time.Time        `json:"at"`
	Author string           `json:"author"`
	Mine   bool             `json:"mine"`
	Type   graph.RecordType `json:"type"` // of its first record
	Text   string           `json:"text"`
	Stands bool             `json:"stands"`         // no later change has reversed it, so it can be undone
	Fact   string           `json:"fact,omitempty"` // the id of the fact that it is about
	Name   string           `json:"name,omitempty"` // or the entity

	records []*derive.Entry
}

// A Request chooses changes.
type Request struct {
	About string `json:"about,omitempty" jsonschema:"anyone's changes to this fact, episode or name; by default your own to anything"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most changes; 50 by default"`
}

// List returns changes in some scopes, the latest first.
func List(ctx context.Context, g *write.Graph, scopes []graph.Scope, req Request) ([]Change, error) {
	if req.Limit < 0 {
		return nil, graph.Invalidf("the limit is %d, and cannot be negative", req.Limit)
	}
	changes := []Change{}
	view := read.Everything(scopes, temporal.At(g.Clock()))
	if err := g.Read(ctx, view, func(s *read.Snapshot) error {
		concerns, err := concerning(s, req.About)
		if err != nil {
			return err
		}
		for _, scope := range s.Scopes {
			h, err := historyOf(s, scope.Scope)
			if err != nil {
				return err
			}
			for _, c := range h.changes() {
				if c.Mine = c.Author == g.Author; req.About == "" && c.Mine || concerns(scope, c) {
					changes = append(changes, c)
				}
			}
		}
		slices.SortFunc(changes, func(a, b Change) int { return b.records[0].Stamp.Compare(a.records[0].Stamp) })
		changes = changes[:min(len(changes), cmp.Or(req.Limit, DefaultLimit))]
		for i := range changes {
			if err := describe(s, &changes[i]); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return changes, describeDismissals(ctx, g.Graph, view, changes)
}

// Undo takes back the change with the given id.
func Undo(ctx context.Context, g *write.Graph, scopes []graph.Scope, id string) (graph.Correction, error) {
	reversal := func(s *read.Snapshot) ([]*derive.Entry, error) {
		for _, scope := range s.Scopes {
			h, err := historyOf(s, scope.Scope)
			if err != nil {
				return nil, err
			}
			changes := h.changes()
			switch at := slices.IndexFunc(changes, func(c Change) bool { return c.ID == id }); {
			case at < 0:
			case !changes[at].Stands:
				return nil, graph.Invalidf("that change is no longer in force: a later one reversed or replaced it")
			default:
				return h.reverse(changes[at])
			}
		}
		return nil, graph.NotFoundf("no change has the id %.80q in these scopes", id)
	}
	return g.Amend(ctx, scopes, reversal)
}
