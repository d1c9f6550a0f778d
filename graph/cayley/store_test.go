package cayley_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	cayleygraph "github.com/cayleygraph/cayley/graph"
	"github.com/cayleygraph/cayley/query/path"
	"github.com/cayleygraph/quad"

	"github.com/yore/yore/graph/cayley"
)

func load(t *testing.T, triples ...string) *cayley.Store {
	t.Helper()
	store, err := cayley.Load(factsOf(triples...))
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func TestPathsAgreeWithNestedLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(prefix string, n int) string { return fmt.Sprint(prefix, random.IntN(n)) }
	edges := map[[3]string]bool{}
	var triples []string
	for range 150 {
		s, p, o := pick("n", 20), pick("p", 3), pick("n", 20)
		edges[[3]string{s, p, o}] = true
		triples = append(triples, s+"|"+p+"|"+o)
	}
	store := load(t, triples...)
	for range 100 {
		start, out, in := pick("n", 20), pick("p", 3), pick("p", 3)
		var got, want []string
		for a := range edges {
			for b := range edges {
				if a[0] == start && a[1] == out && b[1] == in && a[2] == b[2] {
					want = append(want, b[0])
				}
			}
		}
		values, err := path.StartPath(store, quad.String(start)).Out(out).In(in).Iterate(t.Context()).AllValues(store)
		for _, v := range values {
			got = append(got, quad.ToString(v))
		}
		slices.Sort(got)
		if slices.Sort(want); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s out %s in %s: got %v, %v; want %v", start, out, in, got, err, want)
		}
	}
}

func TestIteratorsCheckTheirContext(t *testing.T) {
	store := load(t, "a|p|b", "b|p|c")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	scan, probe := store.QuadsAllIterator().Iterate(), store.QuadsAllIterator().Lookup()
	if !scan.Next(ctx) || !probe.Contains(ctx, scan.Result()) {
		t.Fatal("found no quad")
	}
	if q, err := store.Quad(scan.Result()); err != nil || q != quad.Make("a", "p", "b", nil) {
		t.Errorf("first quad is %v, %v", q, err)
	}
	cancel()
	if probe.Contains(ctx, scan.Result()) || scan.Next(ctx) || scan.Err() == nil || probe.Err() == nil {
		t.Error("an iterator ran on after its context ended")
	}
}

func TestStoreRefusesWrites(t *testing.T) {
	store := load(t)
	if err := store.ApplyDeltas(nil, cayleygraph.IgnoreOpts{}); !errors.Is(err, cayley.ErrReadOnly) {
		t.Errorf("ApplyDeltas: %v", err)
	}
	if _, err := store.NewQuadWriter(); !errors.Is(err, cayley.ErrReadOnly) {
		t.Errorf("NewQuadWriter: %v", err)
	}
}
