package local

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/postgres"
	"github.com/yore/yore/internal/dream"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
)

// The worker dreams once so much time and so many sessions have passed.
const (
	dreamEvery    = 24 * time.Hour
	dreamSessions = 5
	dreamName     = "dream" // of the task, and of the time of its last run
	memoName      = "dream-memo"

	lookForDreamEvery = time.Hour // by a database's worker, which wakes at every write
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
	if !opts.DryRun {
		taken, release, err := s.Graph.ReserveTask(ctx, dreamName)
		if err != nil {
			return dream.Report{}, err
		}
		defer release()
		if !taken {
			return dream.Report{}, graph.Errorf(graph.ErrBusy, "another dream is running on this database: try again when it is over")
		}
	}
	return s.newWork(opts.Observer).dream(ctx, opts)
}

// A journal keeps what one dream leaves for the next.
type journal interface {
	Read(name string, v any) error
	Write(name string, v any) error
}

// journal returns the folder beside a file, or a database's own state, so that all its servers know of each dream.
func (s *Store) journal(ctx context.Context) journal {
	if database, shared := s.backEnd.(*postgres.Store); shared {
		return database.State(ctx)
	}
	return s.state
}

func (w work) dream(ctx context.Context, opts DreamOptions) (_ dream.Report, err error) {
	run := dream.Options{DryRun: opts.DryRun, Scopes: opts.Scopes, Warn: w.observer.Warn, Memo: &dream.Memo{}}
	journal := w.journal(ctx)
	if journal.Read(memoName, run.Memo) != nil {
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
		err = journal.Write(memoName, run.Memo)
	}
	if err == nil && len(opts.Scopes) == 0 {
		err = journal.Write(dreamName, time.Now())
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

// dreamIfDue is the worker's task. Of a database's servers, the first to find it due does it.
func (w work) dreamIfDue(ctx context.Context, scopes []graph.Scope) (int, error) {
	if w.NoDream || w.Graph.IsShared() && time.Since(w.lookedForDream) < lookForDreamEvery {
		return 0, nil
	}
	taken, release, err := w.Graph.ReserveTask(ctx, dreamName)
	if err != nil {
		return 0, err
	}
	defer release()
	if !taken {
		return 0, nil
	}
	if due, err := w.dreamIsDue(ctx, scopes); !due {
		return 0, err
	}
	report, err := w.dream(ctx, DreamOptions{})
	return len(report.Changes), err
}

// dreamIsDue reports whether enough has happened since the last dream. The first call only starts the clock.
func (w work) dreamIsDue(ctx context.Context, scopes []graph.Scope) (bool, error) {
	var last time.Time
	journal := w.journal(ctx)
	// If a file is damaged, the clock starts again.
	if err := journal.Read(dreamName, &last); err != nil && w.Graph.IsShared() {
		return false, err
	}
	switch w.lookedForDream = time.Now(); {
	case last.IsZero() || last.After(time.Now()):
		return false, journal.Write(dreamName, time.Now())
	case time.Since(last) < dreamEvery:
		return false, nil
	}
	sessions, err := w.Graph.ConversationsSince(ctx, scopes, last)
	return err == nil && sessions >= dreamSessions, err
}
