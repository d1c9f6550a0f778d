package read

import (
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A Glance reads what all rules store alike. So it answers at once, even if the store awaits a rebuild.
type Glance struct{ store graph.Store }

// Glance returns one at g's store.
func (g *Graph) Glance() Glance { return Glance{g.store} }

// Scopes returns every scope that has a record.
func (g Glance) Scopes(ctx context.Context) (scopes []graph.Scope, err error) {
	err = g.store.View(ctx, func(r graph.Reader) (err error) {
		scopes, err = r.Scopes()
		return err
	})
	return scopes, err
}

// Begun returns when the first record of a scope was written, and whether it has one.
func (g Glance) Begun(ctx context.Context, scope graph.Scope) (temporal.Instant, bool, error) {
	for after := uint64(0); ; {
		var records []graph.Record
		if err := g.store.View(ctx, func(r graph.Reader) (err error) {
			records, err = LogOf(r, []graph.Scope{scope}, after, BatchSize)
			return err
		}); err != nil || len(records) == 0 {
			return 0, false, err
		}
		for _, r := range records {
			if after = r.Seq; r.Scope == scope {
				return r.Stamp.Clock, true, nil
			}
		}
	}
}
