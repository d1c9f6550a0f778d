package postgres

import (
	"cmp"
	"errors"
	"iter"
	"slices"
)

var errAbandoned = errors.New("the read was abandoned")

// Overlap implements [graph.DistantReader]. Each read is a coroutine that pauses where it would wait for an answer, so
// together they take as many round trips as the longest of them.
func (t *tx) Overlap(n int, read func(int) error) error {
	errs, running := make([]error, n), make([]func() (struct{}, bool), n)
	for i := range n {
		resume, stop := iter.Pull(func(yield func(struct{}) bool) {
			t.pause = func() bool { return yield(struct{}{}) }
			errs[i] = read(i)
		})
		defer stop()
		running[i] = resume
	}
	for outer := t.pause; ; {
		running = slices.DeleteFunc(running, func(resume func() (struct{}, bool)) bool {
			_, paused := resume()
			return !paused
		})
		if t.pause = outer; len(running) == 0 {
			return cmp.Or(errs...)
		}
		_ = t.await() // each of the reads hears of a failure
	}
}

// await returns once the queued statements are answered.
func (t *tx) await() error {
	pause := t.pause
	if pause == nil {
		return t.flush()
	}
	if !pause() {
		t.failed = errAbandoned
	}
	t.pause = pause
	return t.failed
}
