package read

import (
	"context"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// ConversationsSince counts the conversations that began after a time, among the latest passages of each scope.
func (g *Graph) ConversationsSince(ctx context.Context, scopes []graph.Scope, since time.Time) (n int, _ error) {
	for _, scope := range scopes {
		if err := g.Read(ctx, Everything([]graph.Scope{scope}, temporal.At(g.Clock())), func(s *Snapshot) error {
			passages, err := s.LatestPassages(4 * BatchSize)
			for _, p := range passages {
				if p.Ref.Num != p.First || p.Speaker == "" || p.At <= temporal.At(since) {
					continue
				}
				entries, err := s.Log.Load(p.Row.Seq)
				if err != nil {
					return err
				}
				if e := entries[0].Episode; e != nil && e.After == "" {
					n++
				}
			}
			return err
		}); err != nil {
			return 0, err
		}
	}
	return n, nil
}
