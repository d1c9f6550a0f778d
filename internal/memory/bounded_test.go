package memory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
)

// manyFacts is more than one batch of a scan, and more than one commit of a sync.
const manyFacts = 4500

func (m machine) fill() {
	var lines strings.Builder
	for i := range manyFacts {
		fmt.Fprintf(&lines, `{"id":"e%d","at":"2024-01-01","facts":[{"subject":"%c%d","predicate":"calls","object":"hub"}]}`,
			i, "aB"[i%2], i*7919%manyFacts)
		lines.WriteByte('\n')
	}
	m.ok(m.Ingest(m.t.Context(), ops.WriteOptions{Scope: graph.User}, ingest.FromReader(strings.NewReader(lines.String()), "facts.jsonl")))
}

func TestWorkOnAStoreOfManyBatches(t *testing.T) {
	a, b := twoMachines(t)
	a.fill()
	view := ops.View{Scopes: []graph.Scope{graph.User}}
	t.Run("facts stream in the order of the list", func(t *testing.T) {
		want, err := ops.Facts.Call(t.Context(), a, view, graph.Filter{})
		var got []graph.Fact
		for f, failure := range ops.Facts.Each(t.Context(), a, view, graph.Filter{}) {
			got, err = append(got, f), errors.Join(err, failure)
		}
		same := func(a, b graph.Fact) bool { return a.ID == b.ID && slices.Equal(a.Sources, b.Sources) }
		if err != nil || len(got) != manyFacts || !slices.EqualFunc(got, want, same) {
			t.Errorf("%d facts, or another order: %v", len(got), err)
		}
	})
	t.Run("a sync arrives in several commits", func(t *testing.T) {
		sent, received := a.sync().Sent, b.sync().Received
		census, err := b.store.Graph.Check(t.Context())
		if err != nil || sent != received || census.Facts != manyFacts {
			t.Errorf("sent %d and received %d records, with %d facts: %v", sent, received, census.Facts, err)
		}
	})
	t.Run("a page may be larger than its buffer", func(t *testing.T) {
		var out bytes.Buffer
		err := ops.Export.Copy(t.Context(), a, view, ops.ExportIn{Format: ops.MarkdownFormat}, &out)
		if lines := strings.Count(out.String(), " calls hub"); err != nil || lines != 3*manyFacts {
			t.Errorf("%d lines for the subjects, the hub and the day: %v", lines, err)
		}
	})
	for name, work := range map[string]func(context.Context) error{
		"rebuild": a.store.Graph.Rebuild,
		"check":   func(ctx context.Context) error { _, err := a.store.Graph.Check(ctx); return err },
		"markdown": func(ctx context.Context) error {
			return ops.Export.Copy(ctx, a, view, ops.ExportIn{Format: ops.MarkdownFormat}, io.Discard)
		},
		"gexf": func(ctx context.Context) error {
			return ops.Export.Copy(ctx, a, view, ops.ExportIn{Format: "gexf"}, io.Discard)
		},
		"log": func(ctx context.Context) error {
			return ops.Export.Copy(ctx, a, view, ops.ExportIn{Format: ops.LogFormat}, io.Discard)
		},
	} {
		t.Run(name+" reports progress, and stops when told", func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var heard []ops.Progress
			err := work(ops.WithProgress(ctx, func(p ops.Progress) { heard = append(heard, p); cancel() }))
			if !errors.Is(err, context.Canceled) || len(heard) != 1 || heard[0].Total < manyFacts {
				t.Errorf("heard %v, and then: %v", heard, err)
			}
		})
	}
}
