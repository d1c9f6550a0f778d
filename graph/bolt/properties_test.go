package bolt

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/storetest"
	"github.com/yore/yore/graph/write"
)

func TestProperties(t *testing.T) {
	storetest.Properties(t, func(t *testing.T) func() graph.Store {
		path := filepath.Join(t.TempDir(), "yore.db")
		return func() graph.Store { return New(path) }
	})
}

// BenchmarkSlotWrite commits one new value to a timeline that already has many, a day apart.
func BenchmarkSlotWrite(b *testing.B) {
	for _, size := range []int{100, 10_000} {
		b.Run(fmt.Sprint("many/", size), func(b *testing.B) { benchmarkSlotWrite(b, "stocks", size, size) })
		b.Run(fmt.Sprint("single-end/", size), func(b *testing.B) { benchmarkSlotWrite(b, "lives_in", size, size) })
		b.Run(fmt.Sprint("single-middle/", size), func(b *testing.B) {
			benchmarkSlotWrite(b, "lives_in", size, size/2)
		})
	}
}

func benchmarkSlotWrite(b *testing.B, predicate string, size, day int) {
	g := write.New(New(filepath.Join(b.TempDir(), "yore.db")))
	b.Cleanup(func() { _ = g.Close() })
	value := func(day, second int) graph.Episode {
		return graph.Episode{
			Scope: graph.User, At: time.Date(1990, time.January, 1+day, 0, 0, second, 0, time.UTC),
			Facts: []graph.Claim{
				{Subject: "Ann", Predicate: predicate, Object: fmt.Sprintf("place-%d-%d", day, second)},
			},
		}
	}
	add := func(episodes ...graph.Episode) {
		if _, err := g.Add(b.Context(), episodes); err != nil {
			b.Fatal(err)
		}
	}
	episodes := make([]graph.Episode, size)
	for i := range episodes {
		episodes[i] = value(i, 0)
	}
	add(episodes...)
	for second := 1; b.Loop(); second++ {
		add(value(day, second))
	}
}
