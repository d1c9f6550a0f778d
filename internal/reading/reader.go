package reading

import (
	"context"
	"fmt"
	"iter"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/batch"
	"github.com/yore/yore/internal/ops"
)

// A reader works off one job.
type reader struct {
	Run
	job
	progress ops.Progress
	done     int                 // episodes that are no longer pending
	doubter  *derive.EpisodeName // the episode of the last reading that had doubts
}

func (r *reader) advance(episodes int) {
	r.progress.Done += int64(episodes)
	r.Observer.Progress(r.progress)
}

// reserved calls do with those of the episodes that no other process has taken, if there are any.
func (r *reader) reserved(ctx context.Context, episodes []graph.Unread, do func([]graph.Unread) error) error {
	if r.Graph.IsShared() && !r.redo {
		own, release, err := r.Graph.Reserve(ctx, episodes)
		if err != nil {
			return err
		}
		defer release()
		episodes = own
	}
	if len(episodes) == 0 {
		return nil
	}
	return do(episodes)
}

func (r *reader) commit(ctx context.Context, readings []write.ScopedReading) error {
	outcome, err := r.Graph.AddReadings(ctx, readings)
	r.Receipt.CountFacts(outcome)
	for _, reading := range readings {
		if len(reading.Doubts) > 0 {
			r.doubter = &derive.EpisodeName{Scope: reading.Scope, ID: reading.Episode}
		}
	}
	return err
}

// A result is the reading of one episode, or why there is none.
type result struct {
	write.ScopedReading
	weight int
	err    error
}

// byRules has the rules read the job's episodes, many to a commit.
func (r *reader) byRules(ctx context.Context, rules extract.Extractor) error {
	if !r.Graph.IsShared() {
		return r.readEach(ctx, rules, r.pages(ctx, r.job))
	}
	return r.eachPage(ctx, r.job, func(page []graph.Unread) error {
		return r.reserved(ctx, page, func(own []graph.Unread) error { return r.readEach(ctx, rules, onePage(own)) })
	})
}

type pages = iter.Seq2[[]graph.Unread, error]

func onePage(page []graph.Unread) pages {
	return func(yield func([]graph.Unread, error) bool) { yield(page, nil) }
}

func (r *reader) readEach(ctx context.Context, rules extract.Extractor, episodes pages) error {
	batches := batch.Batcher[result]{Weigh: func(x result) int { return x.weight }, Linger: batch.LingerTime}
	return batches.Run(ctx, r.results(ctx, rules, episodes), func(results []result) error {
		readings := make([]write.ScopedReading, len(results))
		for i, x := range results {
			if readings[i] = x.ScopedReading; x.err != nil {
				return x.err
			}
		}
		if err := r.commit(ctx, readings); err != nil {
			return err
		}
		r.Receipt.Extractor, r.done = rules.Name(), r.done+len(readings)
		r.advance(len(readings))
		return nil
	})
}

// results has the rules read those of the episodes that await a reading, up to the first error.
func (r *reader) results(ctx context.Context, rules extract.Extractor, episodes pages) iter.Seq[result] {
	return func(yield func(result) bool) {
		for page, err := range episodes {
			if err != nil {
				yield(result{err: err})
				return
			}
			for _, u := range awaiting(graph.StageRead, page) {
				if x := r.result(ctx, rules, u); !yield(x) || x.err != nil {
					return
				}
			}
		}
	}
}

func (r *reader) result(ctx context.Context, rules extract.Extractor, u graph.Unread) result {
	before, err := r.turnsBefore(ctx, &u.Episode)
	if err != nil {
		return result{err: err}
	}
	reading, err := extract.Read(ctx, rules, extract.Input{Episode: u.Episode, Before: before})
	if err != nil {
		return result{err: fmt.Errorf("episode %s: %w", u.Episode.ID, err)}
	}
	reading.Revision = u.Revision
	weight := batch.RecordWeight*(1+len(reading.Claims)+len(reading.Rejected)) + batch.WeighEpisode(&u.Episode)/8
	return result{ScopedReading: write.ScopedReading{Scope: u.Episode.Scope, Reading: reading}, weight: weight}
}
