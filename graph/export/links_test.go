package export_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/export"
	"github.com/yore/yore/graph/mention"
)

func TestALinkIsInEveryGraphAndIsNoFact(t *testing.T) {
	links := func(func(graph.Key) bool, int, int) ([]mention.Link, bool) {
		from, to := mention.Name{Key: 9, Name: "indexer"}, mention.Name{Key: 1, Name: "Search"}
		return []mention.Link{{From: from, To: to, Passages: 3, Since: spring}}, false
	}
	for name, consumer := range consumers {
		t.Run(name, func(t *testing.T) {
			format, _, _ := strings.Cut(name, "/")
			var out bytes.Buffer
			must(t, export.Write(&out, format, sequence(upgrade...), links))
			if !strings.Contains(strings.ReplaceAll(strings.ToLower(out.String()), "_", " "), "mentioned with") {
				t.Fatalf("no link in %s", &out)
			}
			if format == "cypher" { // its reader knows only the statements of facts
				return
			}
			got := consumer.read(t, out.Bytes())
			facts := slices.DeleteFunc(got.edges, func(e map[string]string) bool {
				return e["fact"]+e["id"]+e["status"] == "" || e["predicate"] == "mentioned_with"
			})
			if !slices.Contains(got.names, "indexer") || format != "mermaid" && len(facts) != len(upgrade) {
				t.Errorf("got the names %q and the facts %v", got.names, facts)
			}
		})
	}
}

func TestStatementsAreShown(t *testing.T) {
	reasoned, remark := upgrade[1], upgrade[1]
	reasoned.Statement, reasoned.Kind = "Search moved for speed", graph.Decision
	remark.ID, remark.Object, remark.ObjectKey, remark.ObjectType = "f3", "Warm the", 4, graph.Remark
	remark.Statement, remark.Kind = "Warm the index first", graph.Lesson
	for _, format := range export.Formats() {
		got := string(write(t, format, reasoned, remark))
		for _, want := range []string{reasoned.Statement, remark.Statement, remark.Kind} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
	if drawn := roundTrip(t, "dot", remark).names; !slices.Contains(drawn, remark.Statement) {
		t.Errorf("a remark is drawn as %q", drawn)
	}
}
