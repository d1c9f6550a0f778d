// Package storetest is the suite that every [graph.Store] passes.
package storetest

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// Run checks a back end. Each call of open returns a new, empty store, which Run closes.
func Run(t *testing.T, open func(*testing.T) graph.Store) {
	for name, test := range map[string]func(suite){
		"Log": testLog, "Pending": testPending, "Rows": testRows, "Tags": testTags,
		"Rollback": testRollback, "Replace": testReplace, "FailedReplace": testFailedReplace,
		"Scratch": testScratch, "Verify": testVerify,
		"Edges": testEdges, "Pages": testPages, "RemovedPages": testRemovedPages, "Match": testMatch,
		"MatchAmongMany": testMatchAmongMany,
		"Vectors":        testVectors, "Nearest": testNearest,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := suite{t, open(t)}
			t.Cleanup(func() { s.ok(s.store.Close()) })
			test(s)
		})
	}
}

const (
	scope   = graph.User
	other   = graph.Org
	forever = temporal.Forever
)

var errRefused = errors.New("refused")

type suite struct {
	*testing.T
	store graph.Store
}

func (s suite) ok(errs ...error) {
	s.Helper()
	if err := errors.Join(errs...); err != nil {
		s.Fatal(err)
	}
}

// is returns a check of a call's two results. An empty slice equals a nil one.
func (s suite) is(want any) func(any, error) {
	return func(got any, err error) {
		s.Helper()
		s.ok(err)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			s.Errorf("-want +got:\n%s", diff)
		}
	}
}

func (s suite) view(read func(graph.Reader)) {
	s.Helper()
	s.ok(s.store.View(s.Context(), func(r graph.Reader) error { read(r); return nil }))
}

// update commits write. Like the graph, it gives a scope its row along with its other rows.
func (s suite) update(write func(graph.Writer)) {
	s.Helper()
	s.ok(s.store.Update(s.Context(), func(w graph.Writer) error {
		s.ok(w.PutScope(scope, graph.ScopeRow{}), w.PutScope(other, graph.ScopeRow{}))
		write(w)
		return nil
	}))
}

// writeThenRead calls read twice: before the commit of write, and after it.
func (s suite) writeThenRead(write func(graph.Writer), read func(graph.Reader)) {
	s.Helper()
	s.update(func(w graph.Writer) { write(w); read(w) })
	s.view(read)
}

func span(from, until temporal.Instant) temporal.Interval {
	return temporal.Interval{From: from, Until: until}
}

func record(seq uint64) graph.Record {
	return graph.Record{
		Version: graph.LogVersion, Type: graph.TypeEpisode, Scope: scope, Stamp: graph.Stamp{Clock: 7, Store: "s"},
		Author: "é'\"", Body: []byte(`{"z": 1,  "a":"\u0000"}`), Seq: seq, Known: 9,
	}
}
