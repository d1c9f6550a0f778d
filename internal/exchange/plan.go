package exchange

import (
	"context"
	"slices"
	"unique"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/spill"
	"github.com/yore/yore/temporal"
)

// A plan is what each side lacks, and what the folder must lose. Memory holds the records' stamps, and the records are
// spilled to disk, so it must be closed.
type plan struct {
	Report
	moves   write.Moves
	tombs   write.Tombstones
	receive spill.Sorter            // lines: tombstones first, so that one rewrite serves them all, then by stamp
	send    map[shelf]*spill.Buffer // lines
	rewrite []file
	kept    []file
	sides   map[compactStamp]side // where each record is, once the store has received

	sendsPurge bool
}

// carriesPurge reports whether a purge has yet to reach one of the sides.
func (p *plan) carriesPurge() bool { return p.sendsPurge || p.Purges+p.Rewritten > 0 }

type side uint8

const (
	inStore side = 1 << iota
	inFolder
)

type compactStamp struct {
	clock temporal.Instant
	store unique.Handle[string]
}

func stampOf(r graph.Record) compactStamp {
	return compactStamp{r.Stamp.Clock, unique.Make(r.Stamp.Store)}
}

func (p *plan) close() {
	p.receive.Close()
	for _, lines := range p.send {
		lines.Close()
	}
}

func (x Exchange) takes(s shelf) bool { return x.Transcripts || !s.transcripts }

// plan fills p anew.
func (x Exchange) plan(ctx context.Context, p *plan, files []file) (err error) {
	p.close()
	*p = plan{Report: Report{Skipped: []Skipped{}}, send: map[shelf]*spill.Buffer{}, sides: map[compactStamp]side{}}
	if p.moves, err = x.Graph.Moves(ctx); err != nil {
		return err
	}
	var purges []graph.Record
	for record, err := range x.Graph.LogAfter(ctx, slices.Concat(x.Scopes, p.moves.Targets(x.Scopes)), x.after) {
		if err != nil {
			return err
		}
		if p.sides[stampOf(record)] = inStore; record.Type == graph.TypePurge {
			purges = append(purges, record)
		}
	}
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if x.takes(f.shelf) && !x.partial() {
			purges = append(purges, f.purges()...)
		}
	}
	if p.tombs, err = write.TombstonesIn(purges, p.moves); err != nil {
		return err
	}
	for _, f := range files {
		if err := x.planFile(ctx, p, f); err != nil {
			return err
		}
	}
	p.Received, p.Rewritten = int(p.receive.Len()), len(p.rewrite)
	for _, side := range p.sides {
		if side == inStore {
			return x.planSending(ctx, p)
		}
	}
	return nil
}

// planFile also plans the purge of f, which reaches transcripts whether or not those are exchanged.
func (x Exchange) planFile(ctx context.Context, p *plan, f file) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	records, err := f.read()
	if err != nil {
		p.Skipped = append(p.Skipped, Skipped{f.path, err.Error()})
		return nil
	}
	left, erased, err := p.tombs.Spare(records)
	if erased {
		p.rewrite = append(p.rewrite, f)
	} else {
		p.kept = append(p.kept, f)
	}
	if err != nil || !x.takes(f.shelf) {
		return err
	}
	if err := x.Graph.RefuseFarFuture(left); err != nil { // one wrong clock must not hold up the rest, or a purge
		p.Skipped = append(p.Skipped, Skipped{f.path, err.Error()})
		return nil
	}
	for i := 0; err == nil && i < len(left); i++ {
		err = p.take(left[i])
	}
	return err
}

func (p *plan) take(record graph.Record) error {
	stamp := stampOf(record)
	known := p.sides[stamp] != 0
	if p.moves.ScopeOf(record) == record.Scope { // else the folder lacks it under the scope that it now has
		p.sides[stamp] = inStore | inFolder
	}
	if known {
		return nil
	}
	rank := "2"
	if record.Type == graph.TypePurge {
		rank = "1"
		p.Purges++
	}
	line, err := record.Line()
	if err != nil {
		return err
	}
	return p.receive.Add(spill.Key(rank, spill.Int(int64(record.Stamp.Clock)), record.Stamp.Store), string(line))
}

// planSending leaves what was written since the plan began to the next exchange.
func (x Exchange) planSending(ctx context.Context, p *plan) error {
	shelve, err := x.shelving(ctx)
	if err != nil {
		return err
	}
	for record, err := range x.Graph.LogAfter(ctx, x.Scopes, x.after) {
		if err == nil && p.sides[stampOf(record)] == inStore {
			err = x.offer(p, record, shelve)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// shelving returns the choice of a record's shelf.
func (x Exchange) shelving(ctx context.Context) (func(graph.Record) (shelf, error), error) {
	if len(x.Scopes) == 0 {
		return oneShelf, nil
	}
	fromTranscript, err := x.Graph.FromTranscripts(ctx)
	return func(record graph.Record) (shelf, error) {
		transcript, err := fromTranscript(record)
		return shelf{record.Scope, transcript}, err
	}, err
}

func oneShelf(graph.Record) (shelf, error) { return shelf{}, nil }

func (x Exchange) offer(p *plan, record graph.Record, shelve func(graph.Record) (shelf, error)) error {
	left, _, err := p.tombs.Spare([]graph.Record{record})
	if len(left) == 0 {
		return err
	}
	s, err := shelve(record)
	if err != nil {
		return err
	}
	if !x.takes(s) {
		p.Withheld++
		return nil
	}
	p.sendsPurge = p.sendsPurge || record.Type == graph.TypePurge
	if p.Sent++; p.send[s] == nil {
		p.send[s] = &spill.Buffer{}
	}
	return writeLines(p.send[s], left)
}
