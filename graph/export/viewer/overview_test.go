package viewer_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

// crowdedMemory holds a hub with 300 spokes, each with one fact of its own.
func crowdedMemory(t *testing.T) *memory.Memory {
	t.Helper()
	var lines strings.Builder
	for i := range 300 {
		fmt.Fprintf(&lines, `{"facts": [{"subject": "hub", "predicate": "calls", "object": "spoke%[1]dx"},`+
			`{"subject": "spoke%[1]dx", "predicate": "calls", "object": "rim%[1]dx"}]}`+"\n", i)
	}
	memory := emptyMemory(t)
	_, err := memory.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromReader(strings.NewReader(lines.String()), "hub"))
	check(t, err)
	return memory
}

func TestOverviewIsBounded(t *testing.T) {
	memory := crowdedMemory(t)
	for _, c := range []struct {
		around       string
		limit, facts int
		partial      bool
	}{
		{"", 0, ops.DefaultOverviewFacts, true},
		{"", 1, 1, true},
		{"hub", 50, 50, true},
		{"hub", 600, 600, false},
		{"nobody", 0, 0, false},
	} {
		got, err := ops.Graph.Call(t.Context(), memory, ops.View{}, ops.GraphIn{Around: c.around, Limit: c.limit})
		if err != nil || len(got.Facts) != c.facts || got.Partial != c.partial {
			t.Errorf("%+v: got %d facts, partial %t, error %v", c, len(got.Facts), got.Partial, err)
		}
	}
	if _, err := ops.Graph.Call(t.Context(), memory, ops.View{}, ops.GraphIn{Around: "", Limit: -1}); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a negative limit gave %v", err)
	}
}

func TestChoosingAnEntityExpandsIt(t *testing.T) {
	b := openBrowser(t, exported(t, crowdedMemory(t)))
	b.sees("#count", "100 facts drawn")
	b.click(".chip", "hub")
	b.until(`graph().edges().length > 100 && graph().edges().length <= 160`)
}
