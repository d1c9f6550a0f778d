package local

import (
	"cmp"
	"context"
	"math"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/reading"
)

// A work is one call that embeds, reads or consolidates, and whom it tells.
type work struct {
	*Store
	observer ops.Observer
	receipt  *ops.Receipt
}

func (s *Store) newWork(observer ops.Observer) work {
	return work{s, observer.Complete(), &ops.Receipt{}}
}

func (w work) reading() reading.Run {
	return reading.Run{Graph: w.Graph, Settings: w.Settings, Observer: w.observer, Receipt: w.receipt}
}

// NewSink returns the way into the store for one write.
func (s *Store) NewSink() ingest.Sink { return sink{s.Graph, s, reading.NewBacklog()} }

type sink struct {
	*write.Graph
	store *Store
	saved *reading.Backlog // the write's episodes that await extraction
}

func (k sink) Add(ctx context.Context, prepared []write.Prepared, receipt *ops.Receipt) (graph.Outcome, error) {
	outcome, err := k.AddPrepared(ctx, prepared)
	if err != nil {
		return outcome, err
	}
	waiting := k.saved.Len()
	for i, id := range outcome.IDs {
		k.saved.Remove(prepared[i].Episode().Scope, id) // an earlier revision no longer waits
	}
	for _, unread := range outcome.Unread {
		k.saved.Add(unread)
	}
	receipt.Pending += k.saved.Len() - waiting
	return outcome, nil
}

func (k sink) Finish(ctx context.Context, done *ingest.Write, wait ingest.Wait) (err error) {
	w, scopes := work{k.store, done.Observer, &done.Receipt}, done.Scopes
	if done.Receipt.Records > 0 {
		if scopes, err = k.Scopes(ctx); err != nil {
			return err
		}
	}
	switch {
	case wait == ingest.LongWait:
		err = w.embed(ctx, scopes, math.MaxInt)
	case wait == ingest.ShortWait:
		err = w.embed(ctx, scopes, rememberEmbeds)
	case w.Extractor != ops.Rules:
		return nil
	}
	if err != nil {
		return err
	}
	return w.reading().Saved(ctx, k.saved)
}

// ExtractOptions apply to one call of Extract.
type ExtractOptions struct {
	Scopes []graph.Scope // every scope by default
	reading.Choice
	ops.Observer
}

// Extract embeds the passages that lack a vector, and reads facts out of the episodes that are pending. One that the
// extractor fails on stays pending: that is no error, but goes to the observer's Warn and counts as Failed.
func (s *Store) Extract(ctx context.Context, opts ExtractOptions) (_ ops.Receipt, err error) {
	w, scopes := s.newWork(opts.Observer), opts.Scopes
	if len(scopes) == 0 {
		if scopes, err = s.Graph.Scopes(ctx); err != nil {
			return ops.Receipt{}, err
		}
	}
	if err = w.embed(ctx, scopes, math.MaxInt); err == nil {
		w.receipt.Episodes, err = w.reading().Pending(ctx, scopes, opts.Choice)
	}
	backlog, countErr := s.Graph.Pending(context.WithoutCancel(ctx), scopes)
	w.receipt.Pending, w.receipt.GivenUp = backlog.Pending, backlog.GivenUp
	return *w.receipt, cmp.Or(err, countErr)
}
