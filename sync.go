package yore

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/exchange"
	"github.com/yore/yore/internal/sidecar"
)

// SyncOptions say what [Memory.Sync] exchanges.
type SyncOptions struct {
	Scopes      []Scope // by default those of the last sync with the folder; the first has to name them
	Transcripts bool    // also exchange transcripts and what came of them; never remembered
	DryRun      bool    // report what would be exchanged, and change nothing
	Observer    Observer
}

// A Sync says what was exchanged with a folder, or would be.
type Sync struct {
	exchange.Report
	Scopes []Scope `json:"scopes"`
	First  bool    `json:"first"` // no earlier sync with the folder had one of these scopes, or had transcripts
	DryRun bool    `json:"dry_run"`
}

// syncState is what a store remembers of a folder.
type syncState struct {
	Scopes      []Scope `json:"scopes"`
	Transcripts bool    `json:"transcripts"` // they have gone there before
	Fingerprint string  `json:"fingerprint"`
}

// Sync exchanges records with the folder dir, which it creates, and which git or a file sync service may carry to
// other stores. It applies the purges of either side to the other.
func (m *Memory) Sync(ctx context.Context, dir string, opts SyncOptions) (Sync, error) {
	if dir == "" {
		return Sync{}, fmt.Errorf("%w: name the folder to sync with", ErrInvalid)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Sync{}, err
	}
	name := "sync/" + sidecar.Key(dir)
	var last syncState
	if err := m.sidecar().Read(name, &last); err != nil {
		return Sync{}, err
	}
	scopes, err := last.choose(opts.Scopes)
	if err != nil {
		return Sync{}, err
	}
	if err := m.emptyInbox(ctx); err != nil {
		return Sync{}, err
	}
	result := Sync{Scopes: scopes, First: last.widenedBy(scopes, opts.Transcripts), DryRun: opts.DryRun}
	next := syncState{Scopes: scopes, Transcripts: opts.Transcripts || last.Transcripts && !result.First}
	x := exchange.Exchange{Graph: m.graph, Dir: dir, Scopes: scopes, Transcripts: opts.Transcripts, DryRun: opts.DryRun}
	if result.Report, next.Fingerprint, err = x.Run(ctx, last.Fingerprint); err != nil {
		return Sync{}, fmt.Errorf("cannot sync with %s: %w", dir, err)
	}
	if opts.DryRun || next.Fingerprint != "" && next.Fingerprint == last.Fingerprint {
		return result, nil
	}
	if err := m.sidecar().Write(name, next); err != nil || result.Received == 0 {
		return result, err
	}
	return result, m.newWriter(opts.Observer).embed(ctx, scopes, math.MaxInt)
}

// choose returns the named scopes, or else the remembered ones.
func (s syncState) choose(named []Scope) ([]Scope, error) {
	if len(named) == 0 {
		named = s.Scopes
	}
	if len(named) == 0 {
		return nil, fmt.Errorf("%w: the first sync with a folder names its scopes, as in --scope user", ErrInvalid)
	}
	for _, scope := range named {
		if _, err := graph.ParseScope(string(scope)); err != nil {
			return nil, err
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(named))), nil
}

func (s syncState) widenedBy(scopes []Scope, transcripts bool) bool {
	return transcripts && !s.Transcripts ||
		slices.ContainsFunc(scopes, func(scope Scope) bool { return !slices.Contains(s.Scopes, scope) })
}
