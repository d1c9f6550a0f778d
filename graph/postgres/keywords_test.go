package postgres

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/testenv"
	"github.com/yore/yore/temporal"
)

func searchStore(t testing.TB, url string) *Store {
	s := New(url)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// passageFrom returns a passage that holds from the instant of its number.
func passageFrom(num uint32) graph.PassageRow {
	return graph.PassageRow{Num: num, Beliefs: graph.Beliefs{{
		Known: temporal.Interval{From: 0, Until: temporal.Forever},
		Valid: temporal.Interval{From: temporal.Instant(num), Until: temporal.Forever},
	}}}
}

func indexDocuments(t testing.TB, s *Store, docs []graph.Document) {
	succeed(t, s.Update(t.Context(), func(w graph.Writer) error {
		passages := column(docs, func(d *graph.Document) graph.PassageRow { return passageFrom(d.Num) })
		return cmp.Or(w.PutPassages(graph.Org, passages), w.Index(graph.Org, graph.KindPassage, docs))
	}))
}

func TestMatchBeyondTheBudget(t *testing.T) {
	s := searchStore(t, testenv.Postgres(t))
	docs := make([]graph.Document, segmentSpan+2*candidatePostings)
	for i := range docs {
		docs[i] = graph.Document{Num: uint32(i + 1), Terms: []string{"common", "filler"}}
	}
	last := uint32(len(docs))
	docs[4].Terms, docs[5].Terms = []string{"common", "rare"}, []string{"rare", "filler"}
	docs[segmentSpan-1].Terms = []string{"rare", "common", "common"}
	for some := range slices.Chunk(docs, 5000) {
		indexDocuments(t, s, some)
	}
	terms := []graph.Term{{Text: "common", Weight: 1}, {Text: "rare", Weight: 0.5}}
	for asOf, want := range map[temporal.Instant][]uint32{
		temporal.Instant(last): {segmentSpan, 5, last, last - 1},
		7:                      {5, 7, 4, 3}, // all that the first candidates leave out
	} {
		succeed(t, s.View(t.Context(), func(r graph.Reader) error {
			view := graph.View{AsOf: asOf, KnownAt: temporal.Forever}
			hits, err := r.Match(graph.Org, view, graph.KindPassage, terms, 4)
			if got := column(hits, func(h *graph.Hit) uint32 { return h.Ref.Num }); !slices.Equal(got, want) {
				t.Errorf("as of %d: got %v, want %v", asOf, got, want)
			}
			return err
		}))
	}
}

func TestSegmentsStayFew(t *testing.T) {
	for _, batch := range []int64{1, 3, 7, 100, 1000} {
		var x keywordIndex
		most, written := 0, int64(0)
		for docs := batch; docs < segmentSpan; docs += batch {
			kept, size := x.unmerged(0, batch, false), batch
			for _, merged := range x.sizes[kept:] {
				size += merged
			}
			x.segments, x.bases, x.sizes = make([]int64, kept+1), make([]int64, kept+1), append(x.sizes[:kept], size)
			most, written = max(most, kept+1), written+size
		}
		if most > 5*mergeWidth || written > 6*segmentSpan {
			t.Errorf("batches of %d: up to %d segments, and %d documents written", batch, most, written)
		}
	}
}

// zipfDocuments have 20 to 40 words of 100,000, after Zipf's law without the 30 commonest, and one of five others.
func zipfDocuments(count int) []graph.Document {
	random, words := rand.New(rand.NewPCG(1, 2)), make([]string, 100_000)
	for i := range words {
		words[i] = strconv.Itoa(i)
	}
	docs := make([]graph.Document, count)
	for i := range docs {
		terms := []string{words[random.IntN(5)]}
		for range 20 + random.IntN(21) {
			terms = append(terms, words[int(30*math.Pow(float64(len(words))/30, random.Float64()))])
		}
		docs[i] = graph.Document{Num: uint32(i + 1), Terms: terms}
	}
	return docs
}

// BenchmarkMatch asks for eight words of a document, and reports how many of the truly best documents it gets.
func BenchmarkMatch(b *testing.B) {
	const limit = 160
	s, docs := searchStore(b, testenv.Postgres(b)), zipfDocuments(200_000)
	began := time.Now()
	for some := range slices.Chunk(docs, 1000) {
		indexDocuments(b, s, some)
	}
	loaded := time.Since(began)
	search := func(i int) (terms []graph.Term, hits []graph.Hit, stats graph.TermStats) {
		succeed(b, s.View(b.Context(), func(r graph.Reader) (err error) {
			words := slices.Compact(slices.Sorted(slices.Values(docs[i*997%len(docs)].Terms[:8])))
			stats, err = r.TermStats(graph.Org, graph.KindPassage, words)
			succeed(b, err)
			for i, n := range stats.Frequency {
				terms = append(terms, graph.Term{Text: words[i], Weight: math.Log(float64(stats.Docs) / float64(n))})
			}
			hits, err = r.Match(graph.Org, graph.Latest, graph.KindPassage, terms, limit)
			return err
		}))
		return terms, hits, stats
	}
	for i := 0; b.Loop(); i++ {
		search(i)
	}
	const queries = 20
	found := map[int]float64{10: 0, limit: 0}
	for i := range queries {
		terms, hits, stats := search(i)
		scores := column(docs, func(d *graph.Document) float64 { return scoreOf(d, terms, stats.MeanLength) })
		best := slices.Sorted(slices.Values(scores))
		for top := range found {
			for _, hit := range hits[:top] {
				if scores[hit.Ref.Num-1] >= best[len(best)-top] {
					found[top] += 1 / float64(top*queries)
				}
			}
		}
	}
	for top, share := range found {
		b.ReportMetric(share, "recall@"+strconv.Itoa(top))
	}
	b.ReportMetric(float64(loaded.Microseconds())/float64(len(docs)), "µs/indexed")
}

func scoreOf(doc *graph.Document, terms []graph.Term, meanLength float64) (score float64) {
	for _, term := range terms {
		count := 0
		for _, word := range doc.Terms {
			if word == term.Text {
				count++
			}
		}
		score += term.Weight * graph.Saturate(count, len(doc.Terms), meanLength)
	}
	return score
}

// BenchmarkIndexOne commits one passage at a time, merges included.
func BenchmarkIndexOne(b *testing.B) {
	s, docs := searchStore(b, testenv.Postgres(b)), zipfDocuments(1000)
	for i := 0; b.Loop(); i++ {
		indexDocuments(b, s, []graph.Document{{Num: uint32(i + 1), Terms: docs[i%len(docs)].Terms}})
	}
}
