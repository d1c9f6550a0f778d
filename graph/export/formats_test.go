package export_test

import (
	"bytes"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

func TestGEXFTimeline(t *testing.T) {
	cases := []struct {
		valid      temporal.Interval
		start, end string
	}{
		{temporal.Interval{From: spring, Until: autumn}, "2024-04-02", "2024-10-07"},
		{temporal.Interval{From: temporal.Dawn, Until: spring}, "", "2024-04-01"},
		{temporal.Interval{From: autumn, Until: temporal.Forever}, "2024-10-07", ""},
		{temporal.Interval{From: spring, Until: spring}, "2024-10-07", "2024-10-07"},
	}
	facts := make([]graph.Fact, len(cases))
	for i, c := range cases {
		facts[i] = upgrade[0]
		facts[i].Valid, facts[i].Known.From = c.valid, autumn
	}
	edges := roundTrip(t, "gexf", facts...).edges
	if len(edges) != len(cases) {
		t.Fatalf("got %v", edges)
	}
	for i, c := range cases {
		if edges[i]["start"] != c.start || edges[i]["end"] != c.end {
			t.Errorf("%v became %v", c.valid, edges[i])
		}
	}
}

func TestGEXFNodesLastAsLongAsTheirEdges(t *testing.T) {
	got := write(t, "gexf", upgrade...)
	for _, want := range []string{`"Search" start="2024-04-02">`, `"Node 18" start="2024-04-02" end="2024-10-07">`} {
		if !bytes.Contains(got, []byte(want)) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestMermaidDotsDeprecatedEdges(t *testing.T) {
	edges := roundTrip(t, "mermaid", upgrade...).edges
	if edges[0]["stroke"] != "dotted" || edges[0]["label"] != "runs on\n2024-04-02 to 2024-10-07\ndeprecated" ||
		edges[1]["stroke"] != "normal" || edges[1]["label"] != "runs on\nfrom 2024-10-07" {
		t.Errorf("got %q", edges)
	}
}

func TestCypherTextNeverLooksLikeAUnicodeEscape(t *testing.T) {
	if got := write(t, "cypher", naming(`\u0022`)); bytes.Contains(got, []byte(`\u0022`)) {
		t.Errorf("got %s", got)
	}
}
