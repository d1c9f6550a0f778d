package storetest

import (
	"slices"
	"sync"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// Crowd has several writers, whose clocks disagree, add to the same timelines at once. Each call of open returns another
// handle on one store, which is empty at first.
func Crowd(t *testing.T, open func() graph.Store) {
	const writers, count = 4, 40
	var histories []history
	for seed := range uint64(count) {
		if h := newHistory(seed + 1); !h.beyond {
			h.corrections = nil // they must follow their episodes
			histories = append(histories, h)
		}
	}
	var (
		writing sync.WaitGroup
		seen    [writers][]graph.Cut
	)
	for w := range writers {
		s, r := suite{t, open()}, trial{ctx: t.Context(), histories: histories}
		r.use(s.store)
		t.Cleanup(func() { s.ok(s.store.Close()) })
		writing.Go(func() {
			for n := range steps / writers {
				r.step = w*steps/writers + n
				if err := r.write(); err != nil {
					t.Error(err)
				}
				s.ok(graph.ViewLog(t.Context(), s.store, nil, func(_ graph.Reader, cut graph.Cut) error {
					seen[w] = append(seen[w], cut)
					return nil
				}))
			}
		})
	}
	writing.Wait()

	s, r := suite{t, open()}, trial{ctx: t.Context()}
	r.use(s.store)
	facts, err := r.facts(forever)
	s.ok(err)
	for _, h := range histories {
		s.is(h.want(steps-1, asOf))(facts[h.scope()], nil)
	}
	s.knownInOrder(r.graph, slices.Concat(seen[:]...))
	_, err = r.graph.Check(t.Context())
	s.ok(err, s.store.Close())
}

// knownInOrder checks that nothing was committed after a reader's state with a knowledge time that it had passed.
func (s suite) knownInOrder(g *write.Graph, seen []graph.Cut) {
	last := temporal.Dawn
	for record, err := range g.Log(s.Context(), nil, forever) {
		s.ok(err)
		if record.Known < last || slices.ContainsFunc(seen, func(cut graph.Cut) bool {
			return (record.Seq <= cut.Seq) != (record.Known <= cut.Known)
		}) {
			s.Fatalf("record %d is known at %d, out of the order of commits", record.Seq, record.Known)
		}
		last = record.Known
	}
}
