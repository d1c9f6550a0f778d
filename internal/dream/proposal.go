package dream

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// proposals counts what awaits review in each scope of a run. The queue follows from the graph, so none is stored.
func proposals(ctx context.Context, g *write.Graph, opts Options) (map[graph.Scope]int, error) {
	scopes, err := g.Scopes(ctx)
	if err != nil {
		return nil, err
	}
	counts := map[graph.Scope]int{}
	for _, scope := range slices.DeleteFunc(scopes, func(s graph.Scope) bool { return !opts.writes(s) }) {
		view := graph.View{Scopes: []graph.Scope{scope}, AsOf: temporal.At(g.Clock()), KnownAt: temporal.Forever}
		queue, err := review.List(ctx, g.Graph, view, 1)
		if err != nil {
			return nil, err
		}
		if queue.Total > 0 {
			counts[scope] = queue.Total
		}
	}
	return counts, nil
}
