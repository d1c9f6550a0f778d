package storetest

import (
	"errors"

	"github.com/yore/yore/graph"
)

func testRollback(s suite) {
	s.view(s.isEmpty)
	err := s.store.Update(s.Context(), func(w graph.Writer) error {
		s.fill(w)
		return errRefused
	})
	s.is(true)(errors.Is(err, errRefused), nil)
	s.view(s.isEmpty)
}

func (s suite) fill(w graph.Writer) {
	s.ok(w.PutHead(graph.Head{Seq: 1}), w.Append([]graph.Record{record(1)}), w.PutScope(scope, graph.ScopeRow{Facts: 1}),
		w.PutPending([]graph.PendingRow{{Seq: 1, Scope: scope}}, nil),
		w.PutFacts(scope, []graph.FactRow{fact(1, 1, "uses", 2, 10)}), w.Tag(scope, []graph.Tag{{Key: 1, Num: 1}}),
		w.Index(scope, graph.KindFact, []graph.Document{{Num: 1, Terms: []string{"a"}}}))
}

func (s suite) isEmpty(r graph.Reader) {
	s.is(graph.Head{})(r.Head())
	s.is([]graph.Record{})(r.Log(0, 9))
	s.is([]graph.PendingRow{})(r.Pending(nil, 0, 9))
	s.is([]graph.Scope{})(r.Scopes())
	s.is(graph.ScopeRow{})(r.Scope(scope))
	s.is([]graph.FactRow{})(r.Facts(scope, []uint32{1}))
	s.is([][]uint64{nil})(r.Tagged(scope, []graph.Key{1}))
	s.is([]graph.Edge{})(r.Edges(scope, graph.Latest, graph.EdgeQuery{Entities: []graph.Key{1}}))
	s.is([]graph.Hit{})(r.Match(scope, graph.Latest, graph.KindFact, []graph.Term{{Text: "a", Weight: 1}}, 9))
}

func testReplace(s suite) {
	s.update(s.fill)
	s.ok(s.store.Replace(s.Context(), func(fresh graph.Store) error {
		suite{s.T, fresh}.view(s.isEmpty)
		s.update(func(w graph.Writer) { s.ok(w.Append([]graph.Record{record(2)})) })
		return fresh.Update(s.Context(), func(w graph.Writer) error { return w.PutHead(graph.Head{Generation: 1}) })
	}, func(old graph.Reader, fresh graph.Store) error {
		s.is([]graph.Record{record(1), record(2)})(old.Log(0, 9))
		return fresh.Update(s.Context(), func(w graph.Writer) error { return w.Append([]graph.Record{record(1)}) })
	}))
	s.view(func(r graph.Reader) {
		s.is(graph.Head{Generation: 1})(r.Head())
		s.is([]graph.Record{record(1)})(r.Log(0, 9))
		s.is([]graph.FactRow{})(r.Facts(scope, []uint32{1}))
	})
	s.ok(s.replaceWithNothing(nil, nil))
	s.view(s.isEmpty)
}

func testFailedReplace(s suite) {
	s.update(s.fill)
	s.is(true)(errors.Is(s.replaceWithNothing(errRefused, nil), errRefused), nil)
	s.is(true)(errors.Is(s.replaceWithNothing(nil, errRefused), errRefused), nil)
	s.view(func(r graph.Reader) { s.is([]graph.Record{record(1)})(r.Log(0, 9)) })
}

func testScratch(s suite) {
	s.update(s.fill)
	for _, want := range []error{errRefused, nil} {
		used := false
		err := s.store.Scratch(s.Context(), func(store graph.Store) error {
			scratch := suite{s.T, store}
			scratch.view(s.isEmpty)
			scratch.update(func(w graph.Writer) { s.ok(w.Append([]graph.Record{record(1), record(2)})) })
			s.view(func(r graph.Reader) { s.is([]graph.Record{record(1)})(r.Log(0, 9)) })
			used = true
			return want
		})
		s.is(true)(used && errors.Is(err, want), nil)
	}
	s.view(func(r graph.Reader) { s.is([]graph.Record{record(1)})(r.Log(0, 9)) })
}

func testVerify(s suite) {
	s.ok(s.store.Verify(s.Context()))
	s.update(s.fill)
	s.ok(s.store.Verify(s.Context()))
}

func (s suite) replaceWithNothing(fillErr, finishErr error) error {
	return s.store.Replace(s.Context(),
		func(graph.Store) error { return fillErr }, func(graph.Reader, graph.Store) error { return finishErr })
}
