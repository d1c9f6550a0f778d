package exchange

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A plan is what each side lacks, and what the folder must lose.
type plan struct {
	Report
	receive []graph.Record
	send    map[shelf][]graph.Record
	rewrite []batch // with what purges spare of each
	kept    []file

	stored map[graph.Stamp]bool // in the store, once it has received
	shared map[graph.Stamp]bool // in the folder
}

// A batch is a file with its records.
type batch struct {
	file
	records []graph.Record
}

func (x Exchange) takes(s shelf) bool { return x.Transcripts || !s.transcripts }

func (x Exchange) plan(ctx context.Context, files []file) (*plan, error) {
	p := &plan{
		Report: Report{Skipped: []Skipped{}}, send: map[shelf][]graph.Record{},
		stored: map[graph.Stamp]bool{}, shared: map[graph.Stamp]bool{},
	}
	var own []graph.Record
	for record, err := range x.Graph.Log(ctx, x.Scopes, temporal.Forever) {
		if err != nil {
			return nil, err
		}
		own, p.stored[record.Stamp] = append(own, record), true
	}
	var batches []batch
	all := slices.Clip(own)
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		records, err := f.read()
		if err != nil {
			p.Skipped = append(p.Skipped, Skipped{f.path, err.Error()})
			continue
		}
		if batches = append(batches, batch{f, records}); x.takes(f.shelf) {
			all = append(all, records...)
		}
	}
	tombs, err := graph.TombstonesIn(all)
	if err != nil {
		return nil, err
	}
	if err := x.planReceiving(p, batches, tombs); err != nil {
		return nil, err
	}
	if own, _, err = tombs.Spare(own); err != nil {
		return nil, err
	}
	return p, x.planSending(ctx, p, own)
}

// planReceiving also plans the purges of the folder, which reach transcripts whether or not those are exchanged.
func (x Exchange) planReceiving(p *plan, batches []batch, tombs graph.Tombstones) error {
	for _, b := range batches {
		left, erased, err := tombs.Spare(b.records)
		if err != nil {
			return err
		}
		if erased {
			p.rewrite = append(p.rewrite, batch{b.file, left})
		} else {
			p.kept = append(p.kept, b.file)
		}
		if x.takes(b.shelf) {
			p.take(left)
		}
	}
	slices.SortFunc(p.receive, func(a, b graph.Record) int { return a.Stamp.Compare(b.Stamp) })
	p.Received, p.Rewritten = len(p.receive), len(p.rewrite)
	return nil
}

func (p *plan) take(records []graph.Record) {
	for _, record := range records {
		if p.shared[record.Stamp] = true; p.stored[record.Stamp] {
			continue
		}
		p.receive, p.stored[record.Stamp] = append(p.receive, record), true
		if record.Type == graph.TypePurge {
			p.Purges++
		}
	}
}

func (x Exchange) planSending(ctx context.Context, p *plan, own []graph.Record) error {
	own = slices.DeleteFunc(own, func(r graph.Record) bool { return p.shared[r.Stamp] })
	if len(own) == 0 {
		return nil
	}
	fromTranscripts, err := x.Graph.FromTranscripts(ctx)
	if err != nil {
		return err
	}
	for _, record := range own {
		if s := (shelf{record.Scope, fromTranscripts[record.Stamp]}); x.takes(s) {
			p.send[s] = append(p.send[s], record)
			p.Sent++
		} else {
			p.Withheld++
		}
	}
	return nil
}
