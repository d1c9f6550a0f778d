package read

import (
	"iter"
	"runtime"
	"sync"
)

// mostAhead bounds the memory of one scan, and the connections that it takes.
const mostAhead = 4

// ahead yields what work makes of each item, in order, while it works on the next few on other cores.
func ahead[T, R any](items iter.Seq[T], work func(T) (R, error)) iter.Seq2[R, error] {
	return func(yield func(R, error) bool) {
		var (
			workers sync.WaitGroup
			results []func() (R, error)
		)
		defer workers.Wait()
		for item := range items {
			result := sync.OnceValues(func() (R, error) { return work(item) })
			workers.Go(func() {
				defer func() { _ = recover() }() // result panics again, for the caller
				_, _ = result()
			})
			if results = append(results, result); len(results) > min(runtime.GOMAXPROCS(0), mostAhead) {
				if !yield(results[0]()) {
					return
				}
				results = results[1:]
			}
		}
		for _, result := range results {
			if !yield(result()) {
				return
			}
		}
	}
}
