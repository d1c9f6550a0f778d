package graph

import (
	"context"
	"time"

	"github.com/yore/yore/temporal"
)

// ConversationsSince counts the conversations that began after a time, among the latest passages of each scope.
func (g *Graph) ConversationsSince(ctx context.Context, scopes []Scope, since time.Time) (n int, _ error) {
	for _, scope := range scopes {
		if err := g.Read(ctx, everything([]Scope{scope}, temporal.At(g.Clock())), func(s *Slice) error {
			passages, err := s.LatestPassages(4 * scanBatch)
			for _, p := range passages {
				if p.Ref.Num != p.First || p.Speaker == "" || p.At <= temporal.At(since) {
					continue
				}
				entries, err := s.log.load(p.row.Seq)
				if err != nil {
					return err
				}
				if e := entries[0].episode; e != nil && e.After == "" {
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
