package postgres

import (
	"cmp"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/testenv"
	"github.com/yore/yore/temporal"
)

// vectorRows lie near a subspace of 24 dimensions, as the vectors of texts have fewer degrees of freedom than values.
func vectorRows(count, dimensions int) []graph.VectorRow {
	random, axes := mathrand.New(mathrand.NewPCG(1, 2)), make([]float32, 24*dimensions)
	for i := range axes {
		axes[i] = float32(random.NormFloat64())
	}
	rows := make([]graph.VectorRow, count)
	for i := range rows {
		v := make([]float32, dimensions)
		for axis := range slices.Chunk(axes, dimensions) {
			along := float32(random.NormFloat64())
			for j := range v {
				v[j] += along*axis[j] + random.Float32() - 0.5
			}
		}
		rows[i] = graph.VectorRow{Num: uint32(i + 1), Text: graph.Key(i + 1), Vector: graph.Quantise(v)}
	}
	return rows
}

func appendVectors(t testing.TB, s graph.Store, scope graph.Scope, rows []graph.VectorRow) {
	succeed(t, s.Update(t.Context(), func(w graph.Writer) error {
		passages := column(rows, func(r *graph.VectorRow) graph.PassageRow { return passageFrom(r.Num) })
		return cmp.Or(w.PutPassages(scope, passages), w.AppendVectors(scope, "model", rows))
	}))
}

func nearest(t testing.TB, s *Store, scope graph.Scope, view graph.View, query graph.Vector, limit int) []uint32 {
	var found []graph.Similar
	succeed(t, s.View(t.Context(), func(r graph.Reader) (err error) {
		found, err = r.Nearest(scope, view, "model", query, limit)
		return err
	}))
	return column(found, func(f *graph.Similar) uint32 { return f.Ref.Num })
}

func trulyNearest(rows []graph.VectorRow, query graph.Vector, limit int) []uint32 {
	best := slices.SortedFunc(slices.Values(rows), func(a, b graph.VectorRow) int {
		return cmp.Compare(query.Similarity(b.Vector), query.Similarity(a.Vector))
	})
	return column(best[:limit], func(r *graph.VectorRow) uint32 { return r.Num })
}

func wantNumbers(t *testing.T, what string, got, want []uint32) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func selectNumbers(t *testing.T, s *Store, sql string) (numbers []uint32) {
	var n uint32
	succeed(t, s.view(t.Context(), func(x *tx) error {
		return x.query([]any{&n}, func() { numbers = append(numbers, n) }, sql)
	}))
	return numbers
}

const countIndexes = "select count(*) from pg_index where indisvalid and pg_get_indexdef(indexrelid) like '%USING hnsw%'"

func TestALargeSpaceIsIndexedAndHidesNoOther(t *testing.T) {
	t.Parallel()
	s, rows := searchStore(t, testenv.Postgres(t)), vectorRows(exactVectors+1, 16)
	query := rows[100].Vector
	appendVectors(t, s, graph.User, rows[:5])
	appendVectors(t, s, graph.Org, rows)
	succeed(t, s.indexer.wait())
	wantNumbers(t, "indexes", selectNumbers(t, s, countIndexes), []uint32{1})
	wantNumbers(t, "large", nearest(t, s, graph.Org, graph.Latest, query, 5), trulyNearest(rows, query, 5))
	wantNumbers(t, "small", nearest(t, s, graph.User, graph.Latest, query, 9), trulyNearest(rows[:5], query, 5))
	early := graph.View{AsOf: 3, KnownAt: temporal.Forever}
	wantNumbers(t, "early", nearest(t, s, graph.Org, early, query, 9), trulyNearest(rows[:3], query, 3))
}

func TestAnIndexOfAVanishedSpaceMakesRoom(t *testing.T) {
	t.Parallel()
	address := testenv.Postgres(t)
	s, rows := searchStore(t, address), vectorRows(exactVectors+1, 16)
	appendVectors(t, s, graph.Org, rows[:1])
	var script strings.Builder
	for i := range mostIndexes {
		fmt.Fprintf(&script, "create index points_hnsw_0_%d on yore.points (point) where false;", i)
	}
	testenv.SQL(t, address, script.String())
	appendVectors(t, s, graph.Org, rows[1:])
	succeed(t, s.indexer.wait())
	wantNumbers(t, "new indexes", selectNumbers(t, s, countIndexes), []uint32{1})
	wantNumbers(t, "all indexes",
		selectNumbers(t, s, "select count(*) from pg_indexes where indexname like 'points_hnsw_%'"), []uint32{mostIndexes})
}

func TestReplacingKeepsThePointsThatStay(t *testing.T) {
	t.Parallel()
	s, rows := searchStore(t, testenv.Postgres(t)), vectorRows(exactVectors+2, 16)
	appendVectors(t, s, graph.User, rows[:1])
	appendVectors(t, s, graph.Org, rows)
	kept := slices.Clone(rows[1:])
	for i := range kept {
		kept[i].Num--
	}
	succeed(t, s.ReplaceScopes(t.Context(), []graph.Scope{graph.Org},
		func(fresh graph.Store) error { appendVectors(t, fresh, graph.Org, kept); return nil },
		func(graph.Reader, graph.Store) error { return nil }))
	wantNumbers(t, "points, by the commit that wrote them",
		selectNumbers(t, s, "select count(*) from points group by xmin::text order by 1"),
		[]uint32{1, exactVectors + 1})
	wantNumbers(t, "points written by the replacement",
		selectNumbers(t, s, "select count(*) from points where xmin = (select xmin from head)"), []uint32{0})
	query := rows[0].Vector
	wantNumbers(t, "nearest", nearest(t, s, graph.Org, graph.Latest, query, 5), trulyNearest(kept, query, 5))
}

func TestVectorSearchBeginsOnceTheExtensionExists(t *testing.T) {
	t.Parallel()
	role := "test_" + strings.ToLower(rand.Text())
	admin := testenv.Postgres(t)
	address, err := url.Parse(admin)
	succeed(t, err)
	testenv.SQL(t, admin, "create role "+role+" login; grant create on database "+address.Path[1:]+" to "+role)
	t.Cleanup(func() { testenv.SQL(t, admin, "drop owned by "+role+" cascade; drop role "+role) })
	address.User = url.User(role)
	s, rows := searchStore(t, address.String()), vectorRows(exactVectors+2, 16)
	query, last := rows[0].Vector, len(rows)-1
	expect := func(available bool, want []uint32) {
		t.Helper()
		if got, err := s.VectorSearch(t.Context()); got != available || err != nil {
			t.Errorf("VectorSearch: got %v, %v, want %v", got, err, available)
		}
		wantNumbers(t, "nearest", nearest(t, s, graph.Org, graph.Latest, query, 5), want)
	}
	expect(false, nil)
	appendVectors(t, s, graph.Org, rows[:last])
	expect(false, nil)

	testenv.SQL(t, admin,
		`create schema "Add-ons"; grant usage on schema "Add-ons" to public; create extension vector schema "Add-ons"`)
	expect(true, trulyNearest(rows[:last], query, 5))
	appendVectors(t, s, graph.Org, rows[last:])
	succeed(t, s.indexer.wait())
	wantNumbers(t, "indexes", selectNumbers(t, s, countIndexes), []uint32{1})
	expect(true, trulyNearest(rows, query, 5))
}

// BenchmarkNearest also reports how many of the ten closest it finds, and what a vector adds to an index that exists.
func BenchmarkNearest(b *testing.B) {
	const count, queries, late = 20_000, 50, 256
	s, all := searchStore(b, testenv.Postgres(b)), vectorRows(count+queries, 384)
	rows, asked := all[:count], all[count:]
	appendVectors(b, s, graph.Org, rows[:count-late])
	succeed(b, s.indexer.wait())
	began := time.Now()
	appendVectors(b, s, graph.Org, rows[count-late:])
	appended := time.Since(began)
	for i := 0; b.Loop(); i++ {
		nearest(b, s, graph.Org, graph.Latest, asked[i%queries].Vector, 100)
	}
	found := 0.0
	for _, query := range asked {
		want := trulyNearest(rows, query.Vector, 10)
		for _, num := range nearest(b, s, graph.Org, graph.Latest, query.Vector, 10) {
			if slices.Contains(want, num) {
				found++
			}
		}
	}
	b.ReportMetric(found/(10*queries), "recall@10")
	b.ReportMetric(appended.Seconds()*1000/late, "ms/append")
}
