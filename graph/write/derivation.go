package write

import (
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// Withdraw retracts derived episodes, in one commit.
func (g *Graph) Withdraw(ctx context.Context, episodes []graph.Episode, cause graph.Cause) error {
	return g.judgeAll(ctx, graph.TypeRetract, episodes, cause)
}

// Reinstate undoes Withdraw.
func (g *Graph) Reinstate(ctx context.Context, episodes []graph.Episode) error {
	return g.judgeAll(ctx, graph.TypeRestore, episodes, "")
}

func (g *Graph) judgeAll(
	ctx context.Context, kind graph.RecordType, episodes []graph.Episode, cause graph.Cause,
) (err error) {
	if len(episodes) == 0 {
		return nil
	}
	entries := make([]*derive.Entry, len(episodes))
	for i, e := range episodes {
		v := derive.Judgement{Targets: []derive.Target{{Episode: e.ID}}, Cause: cause}
		if entries[i], err = derive.NewEntry(kind, e.Scope, v); err != nil {
			return err
		}
	}
	_, err = g.Commit(ctx, scopesOf(entries), func(c *Commit) error { return c.write(entries...) })
	return err
}
