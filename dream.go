package yore

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/yore/yore/internal/dream"
	"github.com/yore/yore/internal/project"
)

// The worker dreams once so much time and so many sessions have passed.
const (
	dreamEvery    = 24 * time.Hour
	dreamSessions = 5
	dreamName     = "dream" // of the time of the last run, beside the store
)

type (
	// A Dream says what [Memory.Dream] or [Memory.UndoDream] changed.
	Dream = dream.Report
	// A DreamBatch is what is left of one run of [Memory.Dream].
	DreamBatch = dream.Batch
)

// DreamOptions apply to one call of [Memory.Dream].
type DreamOptions struct {
	DryRun bool    // report the changes, and make none
	Scopes []Scope // derive episodes in these only; by default in all
	Dir    string  // a folder whose repository is searched for the files and symbols that facts name
	Observer
}

// Dream consolidates memory. It derives observations, lessons, preferences and summaries as one batch of episodes
// that cite their sources, and revises or retracts those that no longer follow. It changes no fact.
func (m *Memory) Dream(ctx context.Context, opts DreamOptions) (Dream, error) {
	w := m.newWriter(opts.Observer)
	if !opts.DryRun {
		w.takeInbox(ctx)
	}
	return w.dream(ctx, opts)
}

func (w *writer) dream(ctx context.Context, opts DreamOptions) (_ Dream, err error) {
	run := dream.Options{DryRun: opts.DryRun, Scopes: opts.Scopes, Warn: w.observer.Warn}
	if opts.Dir != "" {
		if run.Here, err = ScopeOf(opts.Dir); err == nil && run.Here != User {
			run.Root, err = project.Top(opts.Dir)
		}
		if err != nil {
			return Dream{}, err
		}
	}
	if run.Apart, err = w.IsTeam(ctx); err != nil {
		return Dream{}, err
	}
	scopes, err := w.Scopes(ctx)
	if err != nil {
		return Dream{}, err
	} else if opts.DryRun || len(scopes) == 0 {
		return dream.Run(ctx, w.graph, run)
	}
	if run.Model, err = w.LLM(ctx); err != nil {
		if run.Model = nil; !errors.Is(err, ErrNoModel) {
			w.observer.Warn(err)
		}
	}
	report, err := dream.Run(ctx, w.graph, run)
	if err == nil && len(opts.Scopes) == 0 {
		err = w.sidecar().Write(dreamName, time.Now())
	}
	if err != nil || report.Batch == "" {
		return report, err
	}
	return report, w.embed(ctx, scopes, math.MaxInt)
}

// UndoDream retracts a batch whole: with no id, the latest. It is not derived again from the same evidence.
func (m *Memory) UndoDream(ctx context.Context, batch string) (Dream, error) {
	return dream.Undo(ctx, m.graph, batch)
}

// Dreams lists the batches, the latest first.
func (m *Memory) Dreams(ctx context.Context) ([]DreamBatch, error) {
	return dream.Batches(ctx, m.graph)
}

// dreamIfDue is the worker's chore. The first call only starts the clock.
func (w *writer) dreamIfDue(ctx context.Context, scopes []Scope) (int, error) {
	if w.opts.NoDream {
		return 0, nil
	}
	var last time.Time
	_ = w.sidecar().Read(dreamName, &last) // if it is damaged, the clock starts again
	if last.IsZero() || last.After(time.Now()) {
		return 0, w.sidecar().Write(dreamName, time.Now())
	} else if time.Since(last) < dreamEvery {
		return 0, nil
	}
	if sessions, err := w.graph.ConversationsSince(ctx, scopes, last); err != nil || sessions < dreamSessions {
		return 0, err
	}
	report, err := w.dream(ctx, DreamOptions{})
	return len(report.Changes), err
}
