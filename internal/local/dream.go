package local

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/dream"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/statedir"
)

// The worker dreams once so much time and so many sessions have passed.
const (
	dreamEvery    = 24 * time.Hour
	dreamSessions = 5
	dreamName     = "dream" // of the time of the last run, beside the store
	memoName      = "dream-memo"

	lookForDreamEvery = time.Hour // by a server with no folder, which asks the database
)

// DreamOptions apply to one call of Dream.
type DreamOptions struct {
	DryRun bool          // report the changes, and make none
	Scopes []graph.Scope // derive episodes in these only; by default in all
	Dir    string        // a folder whose repository is searched for the files and symbols that facts name
	ops.Observer
}

// Dream consolidates memory. It derives observations, lessons, preferences and summaries as one batch of episodes
// that cite their sources, and revises or retracts those that no longer follow. It changes no fact.
func (s *Store) Dream(ctx context.Context, opts DreamOptions) (dream.Report, error) {
	return s.newWork(opts.Observer).dream(ctx, opts)
}

func (w work) dream(ctx context.Context, opts DreamOptions) (_ dream.Report, err error) {
	run := dream.Options{DryRun: opts.DryRun, Scopes: opts.Scopes, Warn: w.observer.Warn, Memo: &dream.Memo{}}
	if w.state.Read(memoName, run.Memo) != nil {
		run.Memo = &dream.Memo{} // it only saves time
	}
	if opts.Dir != "" {
		here, err := project.Book{State: w.state}.Find(ctx, opts.Dir)
		if run.Here = graph.User; err == nil && here.InGit() {
			run.Root = here.Top
			run.Here, err = ops.ProjectScope(here.Name)
		}
		if err != nil {
			return dream.Report{}, err
		}
	}
	if run.Apart, err = w.IsTeam(ctx); err != nil {
		return dream.Report{}, err
	}
	scopes, err := w.Graph.Scopes(ctx)
	if err != nil {
		return dream.Report{}, err
	} else if opts.DryRun || len(scopes) == 0 {
		return dream.Run(ctx, w.Graph, run)
	}
	if run.Model, err = w.models().LLM(ctx); err != nil {
		if run.Model = nil; !errors.Is(err, models.ErrNoModel) {
			w.observer.Warn(err)
		}
	}
	report, err := dream.Run(ctx, w.Graph, run)
	if err == nil {
		err = w.state.WriteUnsynced(memoName, run.Memo)
	}
	if err == nil && len(opts.Scopes) == 0 {
		err = w.state.Write(dreamName, time.Now())
	}
	if err != nil || report.Batch == "" {
		return report, err
	}
	return report, w.embed(ctx, scopes, math.MaxInt)
}

// UndoDream retracts a batch whole: with no id, the latest. It is not derived again from the same evidence.
func (s *Store) UndoDream(ctx context.Context, batch string) (dream.Report, error) {
	return dream.Undo(ctx, s.Graph, batch)
}

// Dreams lists the batches, the latest first.
func (s *Store) Dreams(ctx context.Context) ([]dream.Batch, error) {
	return dream.Batches(ctx, s.Graph)
}

// dreamIfDue is the worker's task. The first call only starts the clock.
func (w work) dreamIfDue(ctx context.Context, scopes []graph.Scope) (int, error) {
	if w.NoDream {
		return 0, nil
	} else if w.state == statedir.Nowhere {
		return w.dreamInTurn(ctx, scopes)
	}
	var last time.Time
	_ = w.state.Read(dreamName, &last) // if it is damaged, the clock starts again
	if last.IsZero() || last.After(time.Now()) {
		return 0, w.state.Write(dreamName, time.Now())
	}
	return w.dreamSince(ctx, scopes, &last)
}

// dreamSince dreams if enough has happened since the last time, which it then moves on.
func (w work) dreamSince(ctx context.Context, scopes []graph.Scope, last *time.Time) (int, error) {
	if time.Since(*last) < dreamEvery {
		return 0, nil
	}
	if sessions, err := w.Graph.ConversationsSince(ctx, scopes, *last); err != nil || sessions < dreamSessions {
		return 0, err
	}
	report, err := w.dream(ctx, DreamOptions{})
	if err == nil {
		*last = time.Now()
	}
	return len(report.Changes), err
}

// A dreamClock is kept by a worker that has no folder.
type dreamClock struct{ looked, dreamt time.Time }

// dreamInTurn lets one of a database's servers dream. The latest batch tells it when another did.
func (w work) dreamInTurn(ctx context.Context, scopes []graph.Scope) (int, error) {
	clock := &w.dreams
	if clock.looked.IsZero() {
		clock.looked = time.Now()
	}
	if time.Since(clock.looked) < lookForDreamEvery {
		return 0, nil
	}
	clock.looked = time.Now()
	taken, release, err := w.Graph.ReserveTask(ctx, dreamName)
	if err != nil {
		return 0, err
	}
	defer release()
	if !taken {
		return 0, nil
	}
	batches, err := dream.Batches(ctx, w.Graph)
	if err != nil {
		return 0, err
	}
	if len(batches) > 0 && batches[0].At.After(clock.dreamt) {
		clock.dreamt = batches[0].At
	}
	return w.dreamSince(ctx, scopes, &clock.dreamt)
}
