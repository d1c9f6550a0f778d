package exchange

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
)

// Options say what Sync exchanges.
type Options struct {
	Scopes      []graph.Scope // by default those of the last sync with the folder; the first has to name them
	Transcripts bool          // also exchange transcripts and what came of them; never remembered
	DryRun      bool          // report what would be exchanged, and change nothing
	Observer    ops.Observer

	// All exchanges every scope, present and future, with transcripts, encrypted. It is remembered for the folder.
	All bool
	// Key is the text that has the key of All. The first machine needs none, and makes one.
	Key string
}

// A Result says what was exchanged with a folder, or would be.
type Result struct {
	Report
	Scopes []graph.Scope `json:"scopes"`
	First  bool          `json:"first"` // no earlier sync with the folder had one of these scopes, or had transcripts
	DryRun bool          `json:"dry_run"`
	All    bool          `json:"all,omitempty"`
	NewKey bool          `json:"new_key,omitempty"` // this sync made the key, which the other machines now need
}

// syncState is what a store remembers of a folder.
type syncState struct {
	Scopes      []graph.Scope `json:"scopes"`
	Transcripts bool          `json:"transcripts"` // they have gone there before
	Fingerprint string        `json:"fingerprint"`
}

// Sync exchanges records with the folder dir, which it creates, and which git or a file sync service may carry to
// other stores. It applies the purges of either side to the other. No dir means the folder of [Options.All].
func Sync(ctx context.Context, g *write.Graph, state statedir.Folder, dir string, opts Options) (Result, error) {
	vault := Vault{g, state}
	kept, err := vault.Status()
	if err != nil {
		return Result{}, err
	}
	if dir = cmp.Or(dir, kept.Dir); dir == "" {
		return Result{}, fmt.Errorf("%w: name the folder to sync with", graph.ErrInvalid)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return Result{}, err
	}
	switch named := len(opts.Scopes) > 0; {
	case opts.All && named:
		return Result{}, fmt.Errorf("%w: sync either all scopes or named ones", graph.ErrInvalid)
	case opts.All || dir == kept.Dir && !named:
		return vault.sync(ctx, dir, opts)
	}
	name := "sync/" + statedir.Key(dir)
	var last syncState
	if err := state.Read(name, &last); err != nil {
		return Result{}, err
	}
	scopes, err := last.choose(opts.Scopes)
	if err != nil {
		return Result{}, err
	}
	result := Result{Scopes: scopes, First: last.widenedBy(scopes, opts.Transcripts), DryRun: opts.DryRun}
	next := syncState{Scopes: scopes, Transcripts: opts.Transcripts || last.Transcripts && !result.First}
	x := Exchange{Graph: g, Dir: dir, Scopes: scopes, Transcripts: opts.Transcripts, DryRun: opts.DryRun}
	if err := x.checkNames(ctx, opts); err != nil {
		return Result{}, err
	}
	if result.Report, next.Fingerprint, err = x.Run(ctx, last.Fingerprint); err != nil {
		return Result{}, fmt.Errorf("cannot sync with %s: %w", dir, err)
	}
	if opts.DryRun || next.Fingerprint != "" && next.Fingerprint == last.Fingerprint {
		return result, nil
	}
	return result, state.Write(name, next)
}

// checkNames refuses a named scope that neither the store nor the folder has, and tells of one that was moved.
func (x Exchange) checkNames(ctx context.Context, opts Options) error {
	stored, err := x.Graph.Scopes(ctx)
	if err != nil {
		return err
	}
	for _, scope := range opts.Scopes {
		if scope == graph.User || scope == graph.Org || slices.Contains(stored, scope) {
			continue
		}
		if files, _, err := list(x.Dir, []graph.Scope{scope}); err != nil || len(files) == 0 {
			return cmp.Or(err, graph.NotFoundf("neither this store nor %s has the scope %s: yore scopes lists the store's", x.Dir, scope))
		}
	}
	moves, err := x.Graph.Moves(ctx)
	for _, scope := range x.Scopes {
		if to := moves.NewName(scope); to != "" && !slices.Contains(x.Scopes, to) {
			opts.Observer.Complete().Notice(fmt.Sprintf("%s was moved to %s, which gets what arrives for it, and is not sent. "+
				"To send it, add --scope %[2]s, and make the same move on your other machines.", scope, to))
		}
	}
	return err
}

// choose returns the named scopes, or else the remembered ones.
func (s syncState) choose(named []graph.Scope) ([]graph.Scope, error) {
	if len(named) == 0 {
		named = s.Scopes
	}
	if len(named) == 0 {
		return nil, fmt.Errorf("%w: the first sync with a folder names its scopes, as in --scope user, or has --all", graph.ErrInvalid)
	}
	for _, scope := range named {
		if _, err := graph.ParseScope(string(scope)); err != nil {
			return nil, err
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(named))), nil
}

func (s syncState) widenedBy(scopes []graph.Scope, transcripts bool) bool {
	return transcripts && !s.Transcripts ||
		slices.ContainsFunc(scopes, func(scope graph.Scope) bool { return !slices.Contains(s.Scopes, scope) })
}
