package write

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// A ScopedReading is a reading with the scope of its episode.
type ScopedReading struct {
	Scope graph.Scope
	graph.Reading
}

// AddReadings stores readings in one commit. It drops one that would change nothing, and one whose episode was purged
// or revised while it was being read.
func (g *Graph) AddReadings(ctx context.Context, readings []ScopedReading) (graph.Outcome, error) {
	if len(readings) == 0 {
		return graph.Outcome{}, nil
	}
	entries := make([]*derive.Entry, len(readings))
	for i, r := range readings {
		var err error
		if entries[i], err = derive.NewEntry(graph.TypeReading, r.Scope, withoutInvalid(r.Reading)); err != nil {
			return graph.Outcome{}, err
		}
	}
	return g.Commit(ctx, scopesOf(entries), func(c *Commit) error {
		stored, err := derive.LoadStates(c.store, c.Log, derive.NamesOf(entries))
		if err != nil {
			return err
		}
		return c.write(slices.DeleteFunc(slices.Clone(entries), func(e *derive.Entry) bool {
			return !stored[e.Name()].Wants(e)
		})...)
	})
}

// withoutInvalid rejects the claims that cannot be stored, so that one does not sink the rest.
func withoutInvalid(r graph.Reading) graph.Reading {
	valid := make([]graph.Claim, 0, len(r.Claims))
	for _, c := range r.Claims {
		if err := c.Validate(); err != nil {
			c.Confidence, c.Importance = nil, nil
			r.Rejected = append(slices.Clip(r.Rejected), graph.Rejection{Claim: c, Reason: err.Error()})
		} else {
			valid = append(valid, c)
		}
	}
	r.Claims = valid
	return r
}

// NoteFailure records why an extractor could not read u, which stays pending, and the tries that u has had.
func (g *Graph) NoteFailure(ctx context.Context, u graph.Unread, cause error) error {
	_, err := g.Commit(ctx, []graph.Scope{u.Episode.Scope}, func(c *Commit) error {
		state, err := c.state(u.Episode.Scope, u.Episode.ID)
		if err != nil || state.Unread() != u.Seq { // it was read or revised meanwhile
			return err
		}
		return c.store.PutPending([]graph.PendingRow{
			{Seq: u.Seq, Scope: u.Episode.Scope, Failure: cause.Error(), Tries: u.Tries},
		}, nil)
	})
	return err
}
