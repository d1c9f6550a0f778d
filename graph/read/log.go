package read

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// Position returns a text that changes whenever the log does.
func (g *Graph) Position(ctx context.Context) (position string, err error) {
	err = g.viewLog(ctx, nil, func(_ graph.Reader, head graph.Head) error {
		if head.Seq > 0 {
			position = fmt.Sprint(head.Store, head.Generation, head.Seq, int64(head.Known))
		}
		return nil
	})
	return position, err
}

// A Mark is a place in the log of a file. The zero value is its start.
type Mark struct {
	Store      string           `json:"store"`
	Generation int              `json:"generation"`
	Seq        uint64           `json:"seq"`
	Known      temporal.Instant `json:"known"` // of that record, which tells it from its like in a restored backup
}

// End returns the place of the last record.
func (g *Graph) End(ctx context.Context) (end Mark, err error) {
	err = g.viewLog(ctx, nil, func(r graph.Reader, head graph.Head) (err error) {
		end, err = markAt(r, head, head.Seq)
		return err
	})
	return end, err
}

// Stands reports whether the log up to mark is what it was when mark was taken.
func (g *Graph) Stands(ctx context.Context, mark Mark) (stands bool, err error) {
	err = g.View(ctx, func(r graph.Reader) error {
		head, err := r.Head()
		if err != nil {
			return err
		}
		now, err := markAt(r, head, mark.Seq)
		stands = now == mark
		return err
	})
	return stands, err
}

func markAt(r graph.Reader, head graph.Head, seq uint64) (Mark, error) {
	records, err := r.Records([]uint64{seq})
	if len(records) == 0 {
		return Mark{}, err
	}
	return Mark{head.Store, head.Generation, seq, records[0].Known}, err
}

// EachEntry visits the decoded records of some scopes, in order. No scopes means all.
func (g *Graph) EachEntry(ctx context.Context, scopes []graph.Scope, visit func(*derive.Entry) error) error {
	for record, err := range g.Log(ctx, scopes, temporal.Forever) {
		if err != nil {
			return err
		}
		e, err := derive.Decode(record)
		if err == nil {
			err = visit(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// LogOf returns the next records of some scopes, or of all if there are none. Unless r is a [graph.ScopedLog], those of other
// scopes come too.
func LogOf(r graph.Reader, scopes []graph.Scope, after uint64, limit int) ([]graph.Record, error) {
	if log, ok := r.(graph.ScopedLog); ok && len(scopes) > 0 {
		return log.LogOf(scopes, after, limit)
	}
	return r.Log(after, limit)
}

// Log yields the records that were known at the given time, in order. No scopes means all. It does not hold the store
// while it yields.
func (g *Graph) Log(
	ctx context.Context, scopes []graph.Scope, knownAt temporal.Instant,
) iter.Seq2[graph.Record, error] {
	return g.logAfter(ctx, scopes, knownAt, 0)
}

// LogAfter is [Graph.Log] for the records that follow a mark.
func (g *Graph) LogAfter(ctx context.Context, scopes []graph.Scope, mark Mark) iter.Seq2[graph.Record, error] {
	return g.logAfter(ctx, scopes, temporal.Forever, mark.Seq)
}

func (g *Graph) logAfter(
	ctx context.Context, scopes []graph.Scope, knownAt temporal.Instant, start uint64,
) iter.Seq2[graph.Record, error] {
	return func(yield func(graph.Record, error) bool) {
		sc := scan{graph: g, view: graph.View{Scopes: scopes, KnownAt: knownAt}}
		for after := start; ; {
			var records []graph.Record
			if err := sc.read(ctx, func(s *Snapshot) (err error) {
				if records, err = LogOf(s.Store, scopes, after, BatchSize); err != nil || !g.IsShared() {
					return err
				}
				var read []graph.Scope
				for _, r := range records {
					read = append(read, r.Scope)
				}
				return sc.seen.watch(s.Store, read)
			}); err != nil {
				yield(graph.Record{}, err)
				return
			}
			if len(records) == 0 {
				return
			}
			graph.Step{Task: graph.Scanning, Done: int64(after), Total: int64(sc.head.Seq)}.Report(ctx)
			for _, r := range records {
				wanted := len(scopes) == 0 || slices.Contains(scopes, r.Scope)
				if after = r.Seq; r.Known > sc.view.KnownAt || wanted && !yield(r, nil) {
					return
				}
			}
		}
	}
}
