package storetest

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

func testVectors(s suite) {
	row := func(num uint32, v ...float32) graph.VectorRow {
		return graph.VectorRow{Num: num, Text: graph.Key(num), Vector: graph.Quantise(v)}
	}
	flat, deep := []graph.VectorRow{row(1, 1, 0), row(2, 0, -1)}, []graph.VectorRow{row(1, 0, 0, 1)}
	s.update(func(w graph.Writer) { s.appendVectors(w, "flat", flat[:1]) })
	s.writeThenRead(func(w graph.Writer) {
		s.appendVectors(w, "deep", deep)
		s.appendVectors(w, "flat", flat[1:])
	}, func(r graph.Reader) {
		s.is(map[graph.Space]uint32{"flat": 2, "deep": 1})(r.Embedded(scope))
		s.is(map[graph.Space]uint32{})(r.Embedded(other))
		s.is([]graph.VectorRow{flat[1], flat[0]})(r.Vectors(scope, "flat", []uint32{2, 3, 1}))
		s.is(deep)(r.Vectors(scope, "deep", []uint32{1, 2}))
		s.is([]graph.VectorRow{})(r.Vectors(scope, "unknown", []uint32{1}))
		s.is([]graph.VectorRow{})(r.Vectors(other, "flat", []uint32{1}))

		query, none := flat[1].Vector, []graph.Similar{}
		s.is(exactly(flat, graph.Latest, query, 9))(r.Nearest(scope, graph.Latest, "flat", query, 9))
		s.is(none)(r.Nearest(scope, graph.Latest, "deep", query, 9))
		s.is(none)(r.Nearest(scope, graph.Latest, "unknown", query, 9))
		s.is(none)(r.Nearest(other, graph.Latest, "flat", query, 9))
		s.is(none)(r.Nearest(scope, graph.Latest, "flat", graph.Vector{}, 9))
	})
}

// appendVectors adds passages with their vectors. Passage n holds from the instant n.
func (s suite) appendVectors(w graph.Writer, space graph.Space, rows []graph.VectorRow) {
	passages := make([]graph.PassageRow, len(rows))
	for i, row := range rows {
		beliefs := graph.Beliefs{{Known: span(1, forever), Valid: span(temporal.Instant(row.Num), forever)}}
		passages[i] = graph.PassageRow{Num: row.Num, Beliefs: beliefs}
	}
	s.ok(w.PutPassages(scope, passages), w.AppendVectors(scope, space, rows))
}

// testNearest has enough vectors for a store to search them approximately, and views that hide most of them. Random
// vectors are the hard case, as the closest barely stand out; one that does stand out may never be missed.
func testNearest(s suite) {
	const count, dimensions, queries, limit = 12000, 384, 10, 20
	random := rand.New(rand.NewPCG(3, 4))
	vector := func() graph.Vector {
		v := make([]float32, dimensions)
		for i := range v {
			v[i] = float32(random.NormFloat64())
		}
		return graph.Quantise(v)
	}
	rows := make([]graph.VectorRow, count)
	for i := range rows {
		rows[i] = graph.VectorRow{Num: uint32(i + 1), Vector: vector()}
	}
	// Some come before a store has an index and some after, but most with it: adding to one is far slower.
	for _, some := range [][]graph.VectorRow{rows[:1700], rows[1700:3400], rows[3400:11800], rows[11800:]} {
		s.update(func(w graph.Writer) { s.appendVectors(w, "space", some) })
	}
	s.view(func(r graph.Reader) {
		for i := 0; i < count; i += 1090 {
			query := vector()
			copy(query.Values, rows[i].Values[:dimensions/2])
			s.is(exactly(rows, graph.Latest, query, 1))(r.Nearest(scope, graph.Latest, "space", query, 1))
		}
	})
	for _, view := range []graph.View{
		graph.Latest, {AsOf: 2000, KnownAt: forever}, {AsOf: limit, KnownAt: forever}, {All: true, KnownAt: 1},
	} {
		missed := 0
		for range queries {
			query := vector()
			s.view(func(r graph.Reader) {
				got, err := r.Nearest(scope, view, "space", query, limit)
				s.is([]bool{true, true})([]bool{len(got) == limit, slices.IsSortedFunc(got, closer)}, err)
				for _, want := range exactly(rows, view, query, limit) {
					if !slices.ContainsFunc(got, func(g graph.Similar) bool { return g.Ref == want.Ref }) {
						missed++
					}
				}
			})
		}
		if missed > queries*limit/20 {
			s.Errorf("in %+v, Nearest missed %d of the %d closest", view, missed, queries*limit)
		}
	}

	// A passage may come to hold earlier, or be known earlier, than when it was embedded.
	moved, early := rows[count/2], graph.View{AsOf: 0, KnownAt: 0}
	s.writeThenRead(func(w graph.Writer) {
		beliefs := graph.Beliefs{{Known: span(0, forever), Valid: span(0, forever)}}
		s.ok(w.PutPassages(scope, []graph.PassageRow{{Num: moved.Num, Beliefs: beliefs}}))
	}, func(r graph.Reader) {
		query := rows[0].Vector
		s.is(exactly([]graph.VectorRow{moved}, graph.Latest, query, 1))(r.Nearest(scope, early, "space", query, limit))
	})
}

func closer(a, b graph.Similar) int { return cmp.Compare(b.Similarity, a.Similarity) }

// exactly compares the query with every row, in the precision that a store need keep.
func exactly(rows []graph.VectorRow, view graph.View, query graph.Vector, limit int) (found []graph.Similar) {
	for _, row := range rows {
		if view.Admits(span(temporal.Instant(row.Num), forever)) {
			ref := graph.Ref{Scope: scope, Num: row.Num}
			found = append(found, graph.Similar{Ref: ref, Similarity: float64(float32(query.Similarity(row.Vector)))})
		}
	}
	slices.SortFunc(found, closer)
	return found[:min(limit, len(found))]
}
