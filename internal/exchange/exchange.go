// Package exchange syncs a store's log with a folder of immutable files, which other stores share.
//
// For named scopes it compares the two by the stamps of their records and keeps no cursor, so a lost file or a restored
// backup is made good by the next run. A vault takes all scopes, encrypted. It compares only what is new on either
// side, and everything when that is not enough.
package exchange

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// A commit of received records ends at either limit, since a rebuild has to hold each commit in memory.
const (
	commitRecords = 4096
	commitBytes   = 8 << 20
)

// A Report says what an exchange did, or would do. It counts records.
type Report struct {
	Sent      int       `json:"sent"`
	Received  int       `json:"received"`
	Purges    int       `json:"purges"`    // among those received
	Withheld  int       `json:"withheld"`  // not sent, because they come of transcripts
	Rewritten int       `json:"rewritten"` // files from which purged records were erased
	Skipped   []Skipped `json:"skipped"`
}

// Skipped names a file that could not be read. The next exchange tries it again.
type Skipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// An Exchange is between some scopes of a graph and a folder.
type Exchange struct {
	Graph       *write.Graph
	Dir         string
	Scopes      []graph.Scope
	Transcripts bool
	DryRun      bool

	after read.Mark // the log up to here is left out, with the files that hold it
}

func (x Exchange) partial() bool { return x.after != read.Mark{} }

// Run makes the exchange. If it leaves nothing to do, it returns a fingerprint of both sides. Given that as last, it
// reads no record and no file until one side has changed.
func (x Exchange) Run(ctx context.Context, last string) (_ Report, fingerprint string, _ error) {
	position, err := x.Graph.Position(ctx)
	if err != nil {
		return Report{}, "", err
	}
	files, drafts, err := list(x.Dir, x.Scopes)
	if err != nil {
		return Report{}, "", err
	}
	if x.fingerprint(position, files) == last && !slices.ContainsFunc(drafts, draft.abandoned) {
		return Report{Skipped: []Skipped{}}, last, nil
	}
	p := &plan{}
	defer p.close()
	if err := x.plan(ctx, p, files); err != nil {
		return Report{}, "", err
	}
	if x.DryRun {
		return p.Report, "", nil
	}
	if err := sweep(drafts, p.carriesPurge()); err != nil {
		return Report{}, "", err
	}
	if err := x.receive(ctx, p, files); err != nil {
		return Report{}, "", err
	}
	if files, err = x.write(ctx, p, plain(x.Dir)); err != nil || len(p.Skipped) > 0 {
		return p.Report, "", err
	}
	fingerprint, err = x.settle(ctx, p, position, files)
	return p.Report, fingerprint, err
}

// receive brings the store up to date, and leaves in p the plan for the folder.
func (x Exchange) receive(ctx context.Context, p *plan, files []file) error {
	for total := (Report{}); ; {
		added, err := x.importPlanned(ctx, p)
		if err != nil || x.partial() {
			p.Received = added // the plan could not tell what the earlier log has
			return err
		}
		firstPurges := p.Purges > 0 && total.Purges == 0 // they may have made the store write something anew
		total.Received, total.Purges = total.Received+p.Received, total.Purges+p.Purges
		if purged, err := x.Graph.PurgeOrphans(ctx, x.Scopes); err != nil || !purged && !firstPurges {
			p.Received, p.Purges = total.Received, total.Purges
			return err
		}
		if err := x.plan(ctx, p, files); err != nil {
			return err
		}
	}
}

func (x Exchange) importPlanned(ctx context.Context, p *plan) (added int, _ error) {
	var records []graph.Record
	size, step := 0, graph.Step{Task: graph.Replaying, Total: p.receive.Len()}
	for row, err := range p.receive.Sorted(ctx) {
		if err != nil {
			return added, err
		}
		record, err := derive.ParseRecord([]byte(row.Value))
		if err != nil {
			return added, err
		}
		records, size = append(records, record), size+len(row.Value)
		if len(records) == commitRecords || size > commitBytes {
			imported, err := x.Graph.Import(ctx, records, true)
			if added += imported.Records; err != nil {
				return added, err
			}
			step.Done, records, size = step.Done+int64(len(records)), nil, 0
			step.Report(ctx)
		}
	}
	imported, err := x.Graph.Import(ctx, records, true)
	return added + imported.Records, err
}

func (x Exchange) fingerprint(position string, files []file) string {
	lines := []string{fmt.Sprint(position, x.Scopes, x.Transcripts)}
	for _, f := range files {
		lines = append(lines, fmt.Sprint(f.path, "\x00", f.size))
	}
	slices.Sort(lines)
	return hashOf([]byte(strings.Join(lines, "\n")))
}

// write brings the folder up to date, and returns the files that it is known to hold. It voids a file only once
// the tombstones, and what they spare of it, are written.
func (x Exchange) write(ctx context.Context, p *plan, into format) ([]file, error) {
	if err := os.MkdirAll(x.Dir, 0o700); err != nil {
		return nil, err
	}
	files := p.kept
	for s, lines := range p.send {
		written, err := s.put(ctx, into, lines)
		if err != nil {
			return nil, err
		}
		files = append(files, written...)
	}
	for _, f := range p.rewrite {
		written, err := f.putSpared(ctx, p.tombs)
		if err != nil {
			return nil, err
		}
		voided, err := f.void(f)
		if err != nil {
			return nil, err
		}
		files = slices.Concat(files, written, voided)
	}
	return files, nil
}

// settle returns the fingerprint after an exchange, or none if the store gained a record that the plan did not see.
func (x Exchange) settle(ctx context.Context, p *plan, position string, files []file) (_ string, err error) {
	if p.Received == 0 {
		return x.fingerprint(position, files), nil
	}
	if position, err = x.Graph.Position(ctx); err != nil {
		return "", err
	}
	for record, err := range x.Graph.Log(ctx, x.Scopes, temporal.Forever) {
		if err != nil || p.sides[stampOf(record)] == 0 {
			return "", err
		}
	}
	return x.fingerprint(position, files), nil
}
