// Package batch groups a stream of items into commits that keep other processes from the store only briefly.
package batch

import (
	"context"
	"iter"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/yore/yore/graph"
)

// LingerTime is how long an item usually waits for others to share its commit.
const LingerTime = 100 * time.Millisecond

// A batch is weighed in bytes of text, plus RecordWeight for each episode and claim.
const (
	RecordWeight = 200
	// What a request takes is partly the network's time and a rate limit's, and smaller ones would only add to both.
	MinRequestWeight = 512 << 10
)

const (
	commitTime = 200 * time.Millisecond // how long one commit may keep other processes from the store

	minBatchWeight = 32 << 10
	maxBatchWeight = 3 << 20 // bounds memory: a claim can dirty several pages

	// A commit leaves far more garbage than it keeps, so the collector would run several times in each. Ballast that is
	// never touched lets this much more gather between runs, and changes no setting of the process.
	ballastBytes = 64 << 20
)

// A Batcher groups items into commits that take about commitTime each.
type Batcher[T any] struct {
	Weigh  func(T) int
	Linger time.Duration
	Least  int64        // a full batch weighs this much, however long commits take
	target atomic.Int64 // the weight of a full batch
}

type batch[T any] struct {
	items  []T
	weight int64
}

// Run ranges over items on another goroutine, one batch ahead, and calls commit on this one. It returns as soon as ctx
// ends, even if items is blocked in a read.
func (b *Batcher[T]) Run(ctx context.Context, items iter.Seq[T], commit func([]T) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	b.target.Store(max(b.Least, 2*minBatchWeight))
	stream, batches := make(chan T, 16), make(chan batch[T])
	go send(ctx, items, stream)
	go b.collect(ctx, stream, batches)
	var ballast []byte
	defer func() { runtime.KeepAlive(ballast) }()
	for next := range batches {
		if ballast == nil && next.weight >= 8*minBatchWeight {
			ballast = make([]byte, ballastBytes)
		}
		start := time.Now()
		if err := commit(next.items); err != nil {
			return err
		}
		b.target.Store(max(b.Least, retarget(b.target.Load(), next.weight, time.Since(start))))
	}
	return ctx.Err()
}

// retarget returns the weight that would take commitTime, given that weight took so long. It grows by doubling.
func retarget(target, weight int64, took time.Duration) int64 {
	if weight < target/2 && took < commitTime {
		return target // a small batch is mostly fixed cost, and says little about a full one
	}
	ideal := weight * int64(commitTime) / int64(max(took, 1))
	return max(minBatchWeight, min(ideal, 2*target, maxBatchWeight))
}

func send[T any](ctx context.Context, items iter.Seq[T], stream chan<- T) {
	defer close(stream)
	for item := range items {
		select {
		case stream <- item:
		case <-ctx.Done():
			return
		}
	}
}

// collect offers a batch once it is full, has lingered, or is the last. Until it is taken, it fills further.
func (b *Batcher[T]) collect(ctx context.Context, stream <-chan T, batches chan<- batch[T]) {
	defer close(batches)
	var (
		next      batch[T]
		lingering <-chan time.Time
	)
	for stream != nil || len(next.items) > 0 {
		in, out := stream, batches
		if next.weight >= b.target.Load() {
			in = nil
		} else if stream != nil && (len(next.items) == 0 || lingering != nil) {
			out = nil
		}
		select {
		case item, ok := <-in:
			if !ok {
				stream = nil
				continue
			}
			if len(next.items) == 0 {
				lingering = time.After(b.Linger)
			}
			next = batch[T]{append(next.items, item), next.weight + int64(b.Weigh(item))}
		case <-lingering:
			lingering = nil
		case out <- next:
			next, lingering = batch[T]{}, nil
		case <-ctx.Done():
			return
		}
	}
}

// WeighEpisode returns the weight of an episode.
func WeighEpisode(episode *graph.Episode) int {
	weight := RecordWeight*(1+len(episode.Facts)) + len(episode.Text)
	for _, turn := range episode.Turns {
		weight += RecordWeight + len(turn.Text)
	}
	return weight
}
