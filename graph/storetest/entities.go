package storetest

import (
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// fact returns a fact that has been known since 100, and has no end.
func fact(num uint32, subject graph.Key, predicate string, object graph.Key, start temporal.Instant) graph.FactRow {
	link := graph.Link{Subject: subject, Predicate: predicate, Object: object, Start: start}
	return graph.FactRow{
		Num: num, FactKey: graph.FactKey{ID: graph.Key(num), Link: link},
		Versions: []graph.FactVersion{{Known: span(100, forever), Ending: graph.Ending{Until: forever}}},
		Sources:  []graph.FactSource{{Known: span(100, forever), Support: graph.Support{Confidence: 1.0 / 3}}},
	}
}

func testEdges(s suite) {
	facts := []graph.FactRow{
		fact(1, 1, "uses", 2, -10), fact(2, 1, "uses", 3, 20), fact(3, 1, "uses", 4, 30),
		fact(4, 1, "use", 2, 5), fact(5, 2, "owns", 1, 5), fact(6, 1, "wants", 2, 5),
	}
	s.update(func(w graph.Writer) { s.ok(w.PutFacts(scope, facts)) })
	// At 200 the first is found to end at 20, and the last is withdrawn.
	facts[0].Versions[0].Known.Until, facts[5].Versions[0].Known.Until = 200, 200
	facts[0].Versions = append(facts[0].Versions,
		graph.FactVersion{Known: span(200, forever), Ending: graph.Ending{Until: 20}})
	s.writeThenRead(func(w graph.Writer) { s.ok(w.PutFacts(scope, facts)) }, func(r graph.Reader) {
		check := func(view graph.View, query graph.EdgeQuery, want ...uint32) {
			s.Helper()
			query.Entities = []graph.Key{1}
			edges, err := r.Edges(scope, view, query)
			var got []uint32
			for _, edge := range edges {
				got = append(got, edge.Fact.Num)
			}
			s.is(want)(got, err)
		}
		check(graph.Latest, graph.EdgeQuery{}, 4, 3, 2, 1, 5)
		check(graph.Latest, graph.EdgeQuery{PerPredicate: 1}, 4, 3, 5)
		check(graph.Latest, graph.EdgeQuery{PerEntity: 2}, 4, 3)
		check(graph.Latest, graph.EdgeQuery{Direction: graph.In}, 5)
		check(graph.Latest, graph.EdgeQuery{Predicate: "use"}, 4)
		check(graph.Latest, graph.EdgeQuery{Other: 2}, 4, 1, 5)
		check(graph.Latest, graph.EdgeQuery{StartedBy: new(temporal.Instant(20))}, 4, 2, 1, 5)
		check(graph.View{AsOf: 20, KnownAt: forever}, graph.EdgeQuery{}, 4, 2, 5)
		check(graph.View{AsOf: 20, KnownAt: 199}, graph.EdgeQuery{}, 4, 2, 1, 6, 5)
		check(graph.View{AsOf: 19, KnownAt: forever}, graph.EdgeQuery{PerPredicate: 1}, 4, 1, 5)
		check(graph.View{All: true, KnownAt: 99}, graph.EdgeQuery{})
		ref := graph.Ref{Scope: scope, Num: 3}
		s.is([]graph.Edge{
			{
				Fact: ref, Entity: 1, Other: 4, Outgoing: true, Predicate: "uses", Valid: span(30, forever), Crowded: true,
			},
			{Fact: ref, Entity: 4, Other: 1, Predicate: "uses", Valid: span(30, forever)},
		})(r.Edges(scope, graph.Latest, graph.EdgeQuery{
			Entities: []graph.Key{1, 4}, Predicate: "uses", PerPredicate: 1,
		}))
	})
}

var timeline = graph.TimelineKey{Entity: 1, Predicate: "uses"}

func page(in graph.TimelineKey, partition graph.Key, start temporal.Instant) graph.Page {
	claim := graph.ResolvedClaim{Names: graph.Names{Subject: strings.Repeat("n", 200)}, Until: forever}
	return graph.Page{Timeline: in, Partition: partition, Start: start, Claims: []graph.ResolvedClaim{claim}}
}

func testPages(s suite) {
	shared := graph.TimelineKey{Entity: 1, Predicate: "uses", Context: 3}
	pages := []graph.Page{
		page(timeline, 1, 0), page(timeline, 2, -10), page(timeline, 2, 10), page(timeline, 2, 20), page(timeline, 2, 30), page(timeline, 2, 40),
		page(timeline, 1<<63, 0), page(shared, 0, 0),
	}
	s.writeThenRead(func(w graph.Writer) { s.ok(w.PutPages(scope, nil, pages)) }, func(r graph.Reader) {
		s.is([]bool{false, true})(r.Shared(scope, []graph.TimelineKey{timeline, shared}))
		want := [][]graph.Page{pages[:7], pages[2:5], pages[2:4], pages[1:2], pages[5:6], nil}
		s.is(want)(r.Pages(scope, []graph.PageQuery{
			{Timeline: timeline, Whole: true},
			{Timeline: timeline, Partition: 2, From: 20, Through: 20},
			{Timeline: timeline, Partition: 2, From: 11, Through: 19},
			{Timeline: timeline, Partition: 2, From: temporal.Dawn, Through: -11},
			{Timeline: timeline, Partition: 2, From: 41, Through: forever},
			{Timeline: timeline, Partition: 3, Through: forever},
		}))
	})
}

// testRemovedPages looks across a wide gap, in the transaction that made it.
func testRemovedPages(s suite) {
	var pages []graph.Page
	for start := range temporal.Instant(200) {
		pages = append(pages, page(timeline, 0, start))
	}
	s.update(func(w graph.Writer) { s.ok(w.PutPages(scope, nil, pages)) })
	pages[199].Claims[0].Position = 1
	s.writeThenRead(func(w graph.Writer) { s.ok(w.PutPages(scope, pages[1:], pages[199:])) }, func(r graph.Reader) {
		want := [][]graph.Page{{pages[0], pages[199]}}
		s.is(want)(r.Pages(scope, []graph.PageQuery{{Timeline: timeline, From: 150, Through: 150}}))
	})
}
