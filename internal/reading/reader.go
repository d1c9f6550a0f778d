package reading

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/batch"
	"github.com/yore/yore/internal/ops"
)

// rulesShare is how many episodes the rules reserve at a time. A model takes one, so that no server waits for work.
const rulesShare = 128

// A reader runs one extractor over episodes, and commits its readings.
type reader struct {
	Run
	extract.Extractor
	progress ops.Progress
	done     int
	givenUp  bool // the extractor says that it is no use going on
}

// readShare reads those of the episodes that no other process has taken.
func (r *reader) readShare(ctx context.Context, episodes iter.Seq2[graph.Unread, error]) error {
	var share []graph.Unread
	for unread, err := range episodes {
		if err != nil {
			return err
		}
		if share = append(share, unread); r.IsModel() || len(share) == rulesShare {
			if err := r.readReserved(ctx, share); err != nil || r.givenUp {
				return err
			}
			share = nil
		}
	}
	return r.readReserved(ctx, share)
}

func (r *reader) readReserved(ctx context.Context, share []graph.Unread) error {
	if len(share) == 0 {
		return nil
	}
	own, release, err := r.Graph.Reserve(ctx, share)
	if err != nil {
		return err
	}
	defer release()
	return r.readAll(ctx, func(yield func(graph.Unread, error) bool) {
		for _, unread := range own {
			if !yield(unread, nil) {
				return
			}
		}
	})
}

func (r *reader) readAll(ctx context.Context, episodes iter.Seq2[graph.Unread, error]) error {
	batches := batch.Batcher[attempt]{Weigh: attempt.weight, Linger: batch.LingerTime}
	if r.IsModel() {
		batches.Linger = 0 // a model's reading is too dear to keep waiting
	}
	return batches.Run(ctx, r.attempts(ctx, episodes), func(attempts []attempt) error {
		err := r.save(ctx, attempts)
		r.progress.Done += int64(len(attempts))
		r.Observer.Progress(r.progress)
		return err
	})
}

// An attempt is what came of reading one episode.
type attempt struct {
	unread  graph.Unread
	reading graph.Reading
	failure error // of the extractor
	err     error // of the store
}

func (a attempt) weight() int {
	return batch.RecordWeight*(1+len(a.reading.Claims)+len(a.reading.Rejected)) + batch.WeighEpisode(&a.unread.Episode)/8
}

// attempts reads episodes in turn, until the extractor is unavailable.
func (r *reader) attempts(ctx context.Context, episodes iter.Seq2[graph.Unread, error]) iter.Seq[attempt] {
	return func(yield func(attempt) bool) {
		for unread, err := range episodes {
			a := attempt{unread: unread, err: err}
			var before []graph.Turn
			if a.err == nil {
				before, a.err = r.turnsBefore(ctx, &unread.Episode)
			}
			if a.err == nil {
				a.reading, a.failure = extract.Read(ctx, r.Extractor, extract.Input{
					Episode: unread.Episode, Before: before,
				})
				a.reading.Revision = unread.Revision
			}
			if ctx.Err() != nil || !yield(a) || a.err != nil || errors.Is(a.failure, extract.ErrUnavailable) {
				return
			}
		}
	}
}

// save commits the readings among attempts, and notes the failures.
func (r *reader) save(ctx context.Context, attempts []attempt) error {
	var readings []write.ScopedReading
	for _, a := range attempts {
		switch {
		case a.err != nil:
			return a.err
		case a.failure == nil:
			readings = append(readings, write.ScopedReading{Scope: a.unread.Episode.Scope, Reading: a.reading})
		default:
			r.Receipt.Failed++
			r.givenUp = errors.Is(a.failure, extract.ErrUnavailable)
			r.Observer.Warn(fmt.Errorf("%s could not read episode %s: %w", r.Name(), a.unread.Episode.ID, a.failure))
			if err := r.Graph.NoteFailure(ctx, a.unread, a.failure); err != nil {
				return err
			}
		}
	}
	if len(readings) == 0 {
		return nil
	}
	outcome, err := r.Graph.AddReadings(ctx, readings)
	if err != nil {
		return err
	}
	r.Receipt.Facts += outcome.Facts
	r.Receipt.Retired += outcome.Retired
	r.Receipt.Extractor = r.Name()
	r.done += len(readings)
	return nil
}
