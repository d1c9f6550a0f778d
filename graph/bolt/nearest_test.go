//go:build unix

package bolt

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/embed/bert"
	"github.com/yore/yore/temporal"
)

var (
	passageCount = flag.Int("passages", 100_000, "how many passages BenchmarkNearest searches")
	sentenceFile = flag.String("sentences", "", "a file of a few thousand varied sentences, one to a line")
	embedderName = flag.String("embedder", "all-MiniLM-L6-v2", "the model in YORE_MODELS that embeds them")
)

// BenchmarkNearest searches vectors that are grown from real ones, for sentences that took no part in that. Each search
// is a transaction of its own. It reports the share of the exact top ten that is found.
func BenchmarkNearest(b *testing.B) {
	const queryCount, top, dates = 50, 10, 1000
	random, embedded := rand.New(rand.NewPCG(1, 2)), embedSentences(b)
	if len(embedded) < 10*queryCount {
		b.Fatalf("%s has %d sentences: give %d or more", *sentenceFile, len(embedded), 10*queryCount)
	}
	random.Shuffle(len(embedded), func(i, j int) { embedded[i], embedded[j] = embedded[j], embedded[i] })
	rows := grow(random, embedded[queryCount:], *passageCount)
	passages := make([]graph.PassageRow, len(rows))
	for i := range passages {
		valid := temporal.Interval{From: temporal.Instant(1 + random.IntN(dates)), Until: temporal.Forever}
		known := temporal.Interval{Until: temporal.Forever}
		passages[i] = graph.PassageRow{Num: rows[i].Num, Beliefs: graph.Beliefs{{Known: known, Valid: valid}}}
	}
	store := storeVectors(b, passages, rows)

	cases := []struct {
		name  string
		asOf  temporal.Instant
		limit int
		exact [queryCount][]scored
	}{
		{name: "all", asOf: dates, limit: top},
		{name: "all, best 100", asOf: dates, limit: 100},
		{name: "half in view", asOf: dates / 2, limit: top},
		{name: "1% in view", asOf: dates / 100, limit: top},
	}
	var queries [queryCount]graph.Vector
	for q := range queries {
		queries[q] = graph.Quantise(embedded[q])
	}
	for i, row := range rows {
		for q, query := range queries {
			score, valid := float32(query.Similarity(row.Vector)), passages[i].Beliefs[0].Valid
			for c := range cases {
				best := &cases[c].exact[q]
				if (len(*best) < top || score > (*best)[top-1].score) && valid.Contains(cases[c].asOf) {
					*best = keepBest(append(*best, scored{row.Num, score}), top)
				}
			}
		}
	}
	for _, c := range cases {
		b.Run(c.name, func(b *testing.B) {
			view, hits, wanted := graph.View{AsOf: c.asOf, KnownAt: temporal.Forever}, 0, 0
			start := cpuTime(b)
			for i := 0; b.Loop(); i++ {
				var found []graph.Similar
				if err := store.View(b.Context(), func(r graph.Reader) (err error) {
					found, err = r.Nearest(graph.User, view, "space", queries[i%queryCount], c.limit)
					return err
				}); err != nil {
					b.Fatal(err)
				}
				for _, want := range c.exact[i%queryCount] {
					wanted++
					if slices.ContainsFunc(found, func(s graph.Similar) bool { return s.Ref.Num == want.num }) {
						hits++
					}
				}
			}
			b.ReportMetric((cpuTime(b)-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
			b.ReportMetric(float64(hits)/float64(wanted), "recall@10")
		})
	}
}

// cpuTime includes the kernel's, which maps the file's pages anew for each transaction.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func embedSentences(b *testing.B) [][]float32 {
	if *sentenceFile == "" || os.Getenv("YORE_MODELS") == "" {
		b.Skip("needs -sentences, and YORE_MODELS to name a folder that `yore model pull` has filled")
	}
	text, readErr := os.ReadFile(*sentenceFile)
	model, openErr := bert.Open(filepath.Join(os.Getenv("YORE_MODELS"), *embedderName))
	if err := cmp.Or(readErr, openErr); err != nil {
		b.Fatal(err)
	}
	vectors, err := model.Embed(b.Context(), strings.Split(strings.TrimSpace(string(text)), "\n"), 256)
	if err != nil {
		b.Fatal(err)
	}
	return vectors
}

// grow returns vectors with about the mean and covariance of the seeds. Each is their mean, plus how four of them
// differ from it, by random weights whose squares add up to one.
func grow(random *rand.Rand, seeds [][]float32, count int) []graph.VectorRow {
	mean := make([]float32, len(seeds[0]))
	for _, seed := range seeds {
		for d, x := range seed {
			mean[d] += x / float32(len(seeds))
		}
	}
	rows, v := make([]graph.VectorRow, count), make([]float32, len(mean))
	for i := range rows {
		var weights [4]float32
		var squares float32
		for w := range weights {
			weights[w] = float32(random.NormFloat64())
			squares += weights[w] * weights[w]
		}
		copy(v, mean)
		for _, weight := range weights {
			weight /= sqrt(squares)
			for d, x := range seeds[random.IntN(len(seeds))] {
				v[d] += weight * (x - mean[d])
			}
		}
		rows[i] = graph.VectorRow{Num: uint32(i + 1), Vector: graph.Quantise(v)}
	}
	return rows
}

func storeVectors(b *testing.B, passages []graph.PassageRow, rows []graph.VectorRow) *Store {
	const batch = 20_000
	store := New(filepath.Join(b.TempDir(), "yore.db"))
	for from := 0; from < len(rows); from += batch {
		to := min(from+batch, len(rows))
		if err := store.Update(b.Context(), func(w graph.Writer) error {
			return cmp.Or(w.PutScope(graph.User, graph.ScopeRow{}), w.PutPassages(graph.User, passages[from:to]),
				w.AppendVectors(graph.User, "space", rows[from:to]))
		}); err != nil {
			b.Fatal(err)
		}
	}
	return store
}
