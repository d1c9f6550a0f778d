package yore

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/remote"
)

// A Move says what [Memory.MoveScope] did, or would do.
type Move = write.Move

// A ScopeSummary describes one scope of the store.
type ScopeSummary struct {
	Scope   Scope `json:"scope"`
	Read    bool  `json:"read"` // the view sees it
	Expired bool  `json:"expired,omitempty"`
	Stats
}

// SummariseScopes counts what is in each scope that the store has or that view reads. It leaves out the expired
// sessions that view does not name, unless it has All.
func (m *Memory) SummariseScopes(ctx context.Context, view View) ([]ScopeSummary, error) {
	if m.server != nil {
		return getAll[ScopeSummary](ctx, m, "scopes", view, nil)
	}
	stored, err := m.Scopes(ctx)
	if err != nil {
		return nil, err
	}
	expired, err := m.ExpiredScopes(ctx, stored)
	if err != nil {
		return nil, err
	}
	read := m.ScopesIn(view)
	var summaries []ScopeSummary
	for _, scope := range m.ScopesIn(View{Scopes: slices.Concat(read, stored)}) {
		summary := ScopeSummary{Scope: scope, Read: slices.Contains(read, scope)}
		summary.Expired = slices.Contains(expired, scope)
		if summary.Expired && !summary.Read && !view.All {
			continue
		}
		view.Scopes = []Scope{scope}
		if summary.Stats, err = m.Stats(ctx, view); err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
	}
	return summaries, nil
}

// FormerScopes returns the scopes in the store that dir's repository had before its first commit, its first remote
// or its .yore.toml, unless they are read by default.
func (m *Memory) FormerScopes(ctx context.Context, dir string) ([]Scope, error) {
	names, err := project.FormerNames(dir)
	if len(names) == 0 {
		return nil, err
	}
	stored, err := m.Scopes(ctx)
	if err != nil {
		return nil, err
	}
	var former []Scope
	for _, scope := range stored {
		if slices.Contains(m.ScopesIn(View{}), scope) ||
			!slices.ContainsFunc(names, func(name string) bool { return scope == Scope("project:"+name) }) {
			continue
		}
		stats, err := m.Stats(ctx, View{Scopes: []Scope{scope}})
		if err != nil {
			return former, err
		}
		if stats.Episodes > 0 { // else only the trace of a move or a purge is left
			former = append(former, scope)
		}
	}
	return former, nil
}

// MoveAdvice says how to bring a former scope's memory along.
func MoveAdvice(former, current Scope) string {
	return fmt.Sprintf("This repository has memory under an earlier name. Run yore scopes move %q %q", former, current)
}

// examineScope looks for former scopes of the working directory, if its scope is the one that writes go to.
func (m *Memory) examineScope(ctx context.Context, view View) Finding {
	scopes := m.ScopesIn(view)
	detail := fmt.Sprintf("writes go to %s; reads see %s", scopes[0], list(scopes))
	if here, _ := ScopeOf("."); here == scopes[0] {
		if former, _ := m.FormerScopes(ctx, "."); len(former) > 0 { // the store's finding reports an error
			return Finding{Part: "scope", Health: Limited, Detail: detail, Advice: MoveAdvice(former[0], here)}
		}
	}
	return Finding{Part: "scope", Health: Healthy, Detail: detail}
}

// MoveOptions apply to one call of [Memory.MoveScope].
type MoveOptions struct {
	DryRun bool // report the effect, and change nothing
	Observer
}

// MoveScope moves all of one scope into another, with its history, its corrections and its knowledge times.
func (m *Memory) MoveScope(ctx context.Context, from, to Scope, opts MoveOptions) (Move, error) {
	w := m.newWriter(opts.Observer)
	w.takeInbox(ctx)
	if m.server != nil {
		return remote.Post[Move](ctx, m.server, "scopes/move", args{"from": from, "to": to, "dry_run": opts.DryRun})
	}
	move, err := m.graph.Move(ctx, from, to, opts.DryRun)
	if err != nil || opts.DryRun {
		return move, err
	}
	return move, w.embed(ctx, []Scope{to}, math.MaxInt)
}
