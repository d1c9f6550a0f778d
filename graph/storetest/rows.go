package storetest

import (
	"math"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

func testLog(s suite) {
	head := graph.Head{Store: "s", Generation: 1, Rules: 2, Seq: 3, Clock: 4, Known: 5, Written: true}
	log := []graph.Record{record(1), record(2), record(3)}
	s.writeThenRead(func(w graph.Writer) { s.ok(w.PutHead(head), w.Append(log)) }, func(r graph.Reader) {
		s.is(head)(r.Head())
		s.is(log[:2])(r.Log(0, 2))
		s.is(log[2:])(r.Log(2, 9))
		s.is(log[1:])(r.Records([]uint64{2, 3, 4}))
	})
}

func testPending(s suite) {
	rows := []graph.PendingRow{{Seq: 1, Scope: scope}, {Seq: 2, Scope: other}, {Seq: 3, Scope: scope}}
	s.update(func(w graph.Writer) { s.ok(w.PutPending(append(rows, graph.PendingRow{Seq: 4, Scope: scope}), nil)) })
	rows[1].Failure, rows[1].Tries = "no model", 2
	s.writeThenRead(func(w graph.Writer) { s.ok(w.PutPending(rows[1:2], []uint64{4, 5})) }, func(r graph.Reader) {
		s.is(rows)(r.Pending(nil, 0, 9))
		s.is(rows[1:2])(r.Pending(nil, 1, 1))
		s.is(rows[2:])(r.Pending([]graph.Scope{scope}, 1, 1))
	})
}

func testRows(s suite) {
	beliefs := graph.Beliefs{{Known: span(1, forever), Valid: span(temporal.Dawn, forever)}}
	row := graph.ScopeRow{Passages: 2, Facts: 1, Rulings: []graph.Ruling{{Type: graph.TypeMerge, Name: "a", Into: "b"}}}
	episodes := []graph.EpisodeRow{
		{ID: "B", Records: []uint64{1}, Beliefs: beliefs},
		{ID: "a", Records: []uint64{2}, Revisions: []graph.RevisionRow{{Seq: 2, First: 1, Count: 2}}},
		{ID: "a/é", Records: []uint64{3, 4}},
	}
	passages := []graph.PassageRow{{Num: 2, End: 5, Speaker: "user", Beliefs: beliefs}, {Num: 1, Facts: []uint32{1}}}
	facts := []graph.FactRow{fact(2, math.MaxUint64, "uses", 2, temporal.Dawn), fact(1, 1, "uses", 2, 10)}
	s.writeThenRead(func(w graph.Writer) {
		s.ok(w.PutScope(scope, row), w.PutEpisodes(scope, episodes))
		s.ok(w.PutPassages(scope, passages), w.PutFacts(scope, facts))
	}, func(r graph.Reader) {
		s.is([]graph.Scope{other, scope})(r.Scopes())
		s.is(row)(r.Scope(scope))
		s.is([]graph.EpisodeRow{episodes[1], {ID: "x"}})(r.Episodes(scope, []string{"a", "x"}))
		s.is(episodes[:2])(r.ScanEpisodes(scope, "", 2))
		s.is(episodes[2:])(r.ScanEpisodes(scope, "a", 9))
		s.is(passages)(r.Passages(scope, []uint32{2, 7, 1}))
		s.is(facts)(r.Facts(scope, []uint32{2, 7, 1}))
		s.is([]uint32{2, 0})(r.FindFacts(scope, []graph.FactKey{facts[0].FactKey, {ID: 9, Link: facts[0].Link}}))
		s.is([]graph.EpisodeRow{})(r.ScanEpisodes(other, "", 9))
		s.is([]graph.PassageRow{})(r.Passages(other, []uint32{1}))
		s.is([]graph.FactRow{})(r.Facts(other, []uint32{1}))
	})
}

func testTags(s suite) {
	var want []uint64
	for num := uint64(1); num < 30; num++ {
		want = append(want, num)
		tags := []graph.Tag{{Key: 5, Num: max(num-1, 1)}, {Key: 5, Num: num}} // a repeated tag counts once
		s.writeThenRead(func(w graph.Writer) { s.ok(w.Tag(scope, tags)) }, func(r graph.Reader) {
			s.is([][]uint64{nil, want})(r.Tagged(scope, []graph.Key{4, 5}))
			s.is([][]uint64{nil})(r.Tagged(other, []graph.Key{5}))
		})
	}
}
