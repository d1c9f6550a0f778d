package export_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cayleygraph/quad"
	"github.com/cayleygraph/quad/nquads"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/testenv"
)

// A parsed is a graph as another program reads it from an export.
type parsed struct {
	names []string
	edges []map[string]string // properties, and the names at its ends under "from" and "to"
}

// consumers are named by their format, and after a slash by the reader if it is a second one.
var consumers = map[string]struct {
	read     func(*testing.T, []byte) parsed
	lossless bool
}{
	"json":          {readJSON, true},
	"dot":           {readDOT, false},
	"graphml":       {readInPython("graphml"), false},
	"gexf":          {readInPython("gexf"), false},
	"mermaid":       {readMermaid, false},
	"nquads":        {readNQuads, true},
	"nquads/rdflib": {readInPython("nquads"), true},
	"jsonld":        {readInPython("jsonld"), true},
	"cypher":        {readCypher, true},
}

func roundTrip(t *testing.T, consumer string, facts ...graph.Fact) parsed {
	t.Helper()
	format, _, _ := strings.Cut(consumer, "/")
	return consumers[consumer].read(t, write(t, format, facts...))
}

func sameNames(got []string, want ...string) bool {
	return slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
}

func TestConsumersSeeTheGraph(t *testing.T) {
	want := []map[string]string{
		{
			"from": "Search", "to": "Node 18", "predicate": "runs_on", "status": "deprecated", "scope": "project:shop",
			"valid_from": "2024-04-02T00:00:00Z", "valid_until": "2024-10-07T09:30:00.000001Z",
		},
		{"from": "Search", "to": "Node 22", "status": "current", "valid_until": ""},
	}
	for format := range consumers {
		t.Run(format, func(t *testing.T) {
			if got := roundTrip(t, format); len(got.names)+len(got.edges) > 0 {
				t.Errorf("no facts gave %v", got)
			}
			got := roundTrip(t, format, upgrade...)
			if !sameNames(got.names, "Search", "Node 18", "Node 22") || len(got.edges) != len(want) {
				t.Fatalf("got %v", got)
			}
			for i := range want {
				for key, value := range want[i] {
					if format == "mermaid" && key != "from" && key != "to" {
						continue // a drawing has no properties
					}
					if got.edges[i][key] != value {
						t.Errorf("edge %d: %s is %q, want %q", i, key, got.edges[i][key], value)
					}
				}
			}
		})
	}
}

func TestNamesStayText(t *testing.T) {
	for format := range consumers {
		t.Run(format, func(t *testing.T) {
			var facts []graph.Fact
			names := []string{"plain"}
			for name, want := range awkward {
				if consumers[format].lossless {
					want = name
				}
				f := naming(name)
				f.SubjectKey = f.ObjectKey + graph.Key(len(names))
				facts, names = append(facts, f), append(names, want)
			}
			if got := roundTrip(t, format, facts...); !sameNames(got.names, names...) || len(got.edges) != len(facts) {
				t.Errorf("%q was read as %q", names, got)
			}
		})
	}
}

func TestEntitiesWithOneNameStayApartInRDF(t *testing.T) {
	if got := roundTrip(t, "nquads", naming("plain")); len(got.names) != 2 {
		t.Errorf("got %v", got)
	}
}

func TestDOTDashesOnlyDeprecatedEdges(t *testing.T) {
	edges := roundTrip(t, "dot", upgrade...).edges
	if edges[0]["style"] != "dashed" || edges[1]["style"] != "" || edges[0]["color"] == edges[1]["color"] {
		t.Errorf("got %v", edges)
	}
}

func TestDOTWrapsLongNames(t *testing.T) {
	f := naming("short")
	f.Object = strings.Repeat("&", 4000) + " and a few words that take more than one line"
	drawn := roundTrip(t, "dot", f).names[1]
	if strings.Join(strings.Fields(drawn), "") != strings.ReplaceAll(f.Object, " ", "") {
		t.Errorf("drew %q", drawn)
	}
	if !strings.HasSuffix(drawn, "& and\na few words that take more\nthan one line") {
		t.Errorf("the label ends in %q", drawn[len(drawn)-60:])
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stringsOf(object map[string]any) map[string]string {
	values := map[string]string{}
	for key, value := range object {
		values[key], _ = value.(string)
	}
	return values
}

func readJSON(t *testing.T, data []byte) (p parsed) {
	var doc struct {
		Facts []map[string]any
		Nodes []struct{ ID, Name string }
	}
	must(t, json.Unmarshal(data, &doc))
	names := map[string]string{}
	for _, n := range doc.Nodes {
		names[n.ID], p.names = n.Name, append(p.names, n.Name)
	}
	for _, f := range doc.Facts {
		e := stringsOf(f)
		e["from"], e["to"] = names[e["subject_node"]], names[e["object_node"]]
		p.edges = append(p.edges, e)
	}
	return p
}

// readDOT takes the names from the text that Graphviz draws.
func readDOT(t *testing.T, data []byte) (p parsed) {
	if _, err := exec.LookPath("dot"); err != nil {
		testenv.Missing(t, "Graphviz", "install the graphviz package")
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tjson")
	dot.Stdin, dot.Stderr = bytes.NewReader(data), t.Output()
	layout, err := dot.Output()
	must(t, err)
	var doc struct {
		Objects []struct {
			Drawing []struct{ Op, Text string } `json:"_ldraw_"`
		}
		Edges []map[string]any
	}
	must(t, json.Unmarshal(layout, &doc))
	for _, n := range doc.Objects {
		var lines []string
		for _, step := range n.Drawing {
			if step.Op == "T" {
				lines = append(lines, step.Text)
			}
		}
		p.names = append(p.names, strings.Join(lines, "\n"))
	}
	for _, drawn := range doc.Edges {
		e := stringsOf(drawn)
		e["from"], e["to"] = p.names[int(drawn["tail"].(float64))], p.names[int(drawn["head"].(float64))]
		p.edges = append(p.edges, e)
	}
	return p
}

func readNQuads(t *testing.T, data []byte) (p parsed) {
	quads, err := quad.ReadAll(nquads.NewReader(bytes.NewReader(data), false))
	must(t, err)
	names, facts := map[quad.Value]string{}, map[quad.Value]map[string]string{}
	for _, q := range quads {
		property, isProperty := strings.CutPrefix(string(q.Predicate.(quad.IRI)), "urn:yore:property:")
		value := quad.ToString(q.Object)
		if instant, ok := q.Object.(quad.Time); ok {
			value = time.Time(instant).Format(time.RFC3339Nano)
		}
		switch {
		case q.Label != nil:
			facts[q.Label] = map[string]string{"from": names[q.Subject], "to": names[q.Object]}
			p.edges = append(p.edges, facts[q.Label])
		case facts[q.Subject] != nil:
			facts[q.Subject][property] = value
		case !isProperty && names[q.Subject] == "":
			names[q.Subject], p.names = value, append(p.names, value)
		}
	}
	return p
}
