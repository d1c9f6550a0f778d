package graph

import (
	"context"
	"strings"
)

// expired reports whether a scope is a session that has been quiet for too long to be in view.
func (v View) expired(scope Scope, row ScopeRow) bool {
	return row.Used && row.Spoken < v.SessionsSince && strings.HasPrefix(string(scope), "session:")
}

// Expired returns the scopes of view that it does not see because of [View.SessionsSince].
func (g *Graph) Expired(ctx context.Context, view View) (expired []Scope, err error) {
	err = g.view(ctx, func(r Reader) error {
		for _, scope := range view.Scopes {
			row, err := r.Scope(scope)
			if err != nil {
				return err
			}
			if view.expired(scope, row) {
				expired = append(expired, scope)
			}
		}
		return nil
	})
	return expired, err
}
