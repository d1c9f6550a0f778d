package storetest

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// testMatch commits many times, so that an index that merges segments does so. Document n holds from the instant n.
func testMatch(s suite) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return "w" + strconv.Itoa(random.IntN(1+random.IntN(300))) }
	var docs []graph.Document
	for range 70 {
		indexed := len(docs)
		for range 1 + random.IntN(50) {
			doc := graph.Document{Num: uint32(len(docs) + 1)}
			for range 1 + random.IntN(25) {
				doc.Terms = append(doc.Terms, word())
			}
			docs = append(docs, doc)
		}
		s.update(func(w graph.Writer) { s.index(w, docs[indexed:]) })
	}
	views := []graph.View{graph.Latest, {AsOf: 60, KnownAt: forever}, {AsOf: 900, KnownAt: 100}, {All: true, KnownAt: 99}}
	s.view(func(r graph.Reader) {
		for i := range 40 {
			terms := []graph.Term{{Text: word(), Weight: 1}, {Text: word(), Weight: 2.5}, {Text: "absent", Weight: 9}}
			s.checkMatch(r, docs, views[i/2%len(views)], graph.Kind(i%2), terms, 1+random.IntN(20))
		}
	})
}

// testMatchAmongMany puts rare words on both sides of each power of two, where an index may end a block of documents.
func testMatchAmongMany(s suite) {
	const count = 1<<14 + 100
	docs := make([]graph.Document, count)
	for i := range docs {
		num := uint32(i + 1)
		terms := slices.Repeat([]string{"w" + strconv.Itoa(i%50)}, 1+i%7)
		for near := range uint32(3) {
			if bits.OnesCount32(num-1+near) == 1 {
				terms = append(terms, "edge")
			}
		}
		if num == 1 || num == count {
			terms = append(terms, "end")
		}
		docs[i] = graph.Document{Num: num, Terms: terms}
	}
	for part := range slices.Chunk(docs, 6000) {
		s.update(func(w graph.Writer) { s.index(w, part) })
	}
	terms := []graph.Term{{Text: "edge", Weight: 3}, {Text: "end", Weight: 5}, {Text: "w41", Weight: 1}}
	s.view(func(r graph.Reader) {
		for _, view := range []graph.View{graph.Latest, {AsOf: 1 << 13, KnownAt: forever}} {
			for _, limit := range []int{1, 30, 1000} {
				s.checkMatch(r, docs, view, graph.KindPassage, terms, limit)
			}
		}
	})
}

func (s suite) index(w graph.Writer, docs []graph.Document) {
	for _, doc := range docs {
		start := temporal.Instant(doc.Num)
		beliefs := graph.Beliefs{{Known: span(100, forever), Valid: span(start, forever)}}
		s.ok(w.PutPassages(scope, []graph.PassageRow{{Num: doc.Num, Beliefs: beliefs}}),
			w.PutFacts(scope, []graph.FactRow{fact(doc.Num, 1, "uses", 2, start)}))
	}
	s.ok(w.Index(scope, graph.KindPassage, docs), w.Index(scope, graph.KindFact, docs))
}

// checkMatch compares with a search that reads every document. Equal scores may come in any order.
func (s suite) checkMatch(
	r graph.Reader, docs []graph.Document, view graph.View, kind graph.Kind, terms []graph.Term, limit int,
) {
	stats, texts := naiveStats(docs, terms)
	s.is(stats)(r.TermStats(scope, kind, texts))
	score := func(hit graph.Hit) (sum float64) {
		for i, term := range terms {
			sum += term.Weight * graph.Saturate(hit.Counts[i], hit.Length, stats.MeanLength)
		}
		return sum
	}
	var want, got []float64
	inView := map[uint32]graph.Hit{}
	for _, doc := range docs {
		hit := naiveHit(doc, terms)
		if score(hit) > 0 && view.Knows(span(100, forever)) && view.Admits(span(temporal.Instant(doc.Num), forever)) {
			want, inView[doc.Num] = append(want, score(hit)), hit
		}
	}
	slices.Sort(want)
	slices.Reverse(want)
	hits, err := r.Match(scope, view, kind, terms, limit)
	for _, hit := range hits {
		s.is(inView[hit.Ref.Num])(hit, nil)
		delete(inView, hit.Ref.Num)
		got = append(got, score(hit))
	}
	s.is(want[:min(limit, len(want))])(got, err)
}

func naiveHit(doc graph.Document, terms []graph.Term) graph.Hit {
	hit := graph.Hit{Ref: graph.Ref{Scope: scope, Num: doc.Num}, Length: len(doc.Terms), Counts: make([]int, len(terms))}
	for i, term := range terms {
		for _, text := range doc.Terms {
			if text == term.Text {
				hit.Counts[i]++
			}
		}
	}
	return hit
}

func naiveStats(docs []graph.Document, terms []graph.Term) (stats graph.TermStats, texts []string) {
	stats = graph.TermStats{Docs: len(docs), Frequency: make([]int, len(terms))}
	for _, doc := range docs {
		stats.MeanLength += float64(len(doc.Terms)) / float64(len(docs))
		for i, count := range naiveHit(doc, terms).Counts {
			stats.Frequency[i] += min(count, 1)
		}
	}
	for _, term := range terms {
		texts = append(texts, term.Text)
	}
	return stats, texts
}
