package write

import (
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// A Graph reads and writes a log and what follows from it, kept in a [graph.Store]. It is safe for concurrent use.
type Graph struct {
	*read.Graph

	// Author is recorded with every write. Set it before the first use.
	Author string
	// Erased, if set, hears of the episodes that a purge took, so that local caches can follow.
	Erased func(context.Context, []graph.Purged) error

	store graph.Store
}

// New returns the graph in store.
func New(store graph.Store) *Graph {
	g := &Graph{store: store}
	g.Graph = read.New(store, g.upgrade)
	return g
}
