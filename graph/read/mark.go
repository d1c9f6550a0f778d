package read

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// A Mark is a place in the log, to go on reading from. The zero Mark is its start.
type Mark struct {
	Generation int         `json:"generation"`
	Seq        uint64      `json:"seq"`
	Stamp      graph.Stamp `json:"stamp"` // of that record, which tells a restored or another log from this one
}

// Has reports whether the log up to a mark is still what it was.
func (g *Graph) Has(ctx context.Context, mark Mark) (has bool, err error) {
	err = g.View(ctx, func(r graph.Reader) error {
		head, err := r.Head()
		if err != nil || head.Generation != mark.Generation {
			return err
		}
		records, err := r.Records([]uint64{mark.Seq})
		has = len(records) == 1 && records[0].Stamp == mark.Stamp
		return err
	})
	return has, err
}

// EachEntryAfter visits the decoded records that follow a mark, and returns the mark of the last.
func (g *Graph) EachEntryAfter(ctx context.Context, mark Mark, visit func(*derive.Entry)) (Mark, error) {
	if err := g.View(ctx, func(r graph.Reader) error {
		head, err := r.Head()
		if err == nil && mark.Seq > 0 && head.Generation != mark.Generation {
			return ErrReplaced
		}
		mark.Generation = head.Generation
		return err
	}); err != nil {
		return Mark{}, err
	}
	for record, err := range g.logAfter(ctx, nil, temporal.Forever, mark.Seq) {
		var e *derive.Entry
		if err == nil {
			e, err = derive.Decode(record)
		}
		if err != nil {
			return Mark{}, err
		}
		visit(e)
		mark.Seq, mark.Stamp = e.Seq, e.Stamp
	}
	return mark, nil
}

// EachCurrent visits those of some numbered episodes that are neither revised nor retracted.
func (g *Graph) EachCurrent(ctx context.Context, seqs []uint64, visit func(*graph.Episode)) error {
	for batch := range slices.Chunk(seqs, BatchSize/8) { // episodes can be long
		if err := g.View(ctx, func(r graph.Reader) error {
			records, err := r.Records(batch)
			if err != nil {
				return err
			}
			current, err := currentRevisions(r, records)
			for _, e := range current {
				visit(e.Episode)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
