// Package read answers questions from a store, and never adds to its log.
//
// A short read goes through a [Snapshot]: the graph as one [graph.View] sees it. A long one lets go of the store between
// batches, and still sees one state.
package read
