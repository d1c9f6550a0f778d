package read

import (
	"context"

	"github.com/yore/yore/graph"
)

// Expired returns the scopes of view that it does not see because of [graph.View.SessionsSince].
func (g *Graph) Expired(ctx context.Context, view graph.View) (expired []graph.Scope, err error) {
	err = g.View(ctx, func(r graph.Reader) error {
		for _, scope := range view.Scopes {
			row, err := r.Scope(scope)
			if err != nil {
				return err
			}
			if view.Expired(scope, row) {
				expired = append(expired, scope)
			}
		}
		return nil
	})
	return expired, err
}
