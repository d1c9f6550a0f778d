package dream

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
)

// factsFromTriples reads triples of three words. Each is its own id.
func factsFromTriples(triples ...string) (facts []graph.Fact) {
	key := func(name string) graph.Key { return graph.Key(crc32.ChecksumIEEE([]byte(name))) }
	for _, triple := range triples {
		w := strings.Fields(triple)
		facts = append(facts, graph.Fact{
			ID: triple, Status: graph.Current, Subject: w[0], Predicate: w[1], Object: w[2],
			SubjectKey: key(w[0]), ObjectKey: key(w[2]),
		})
	}
	return facts
}

func TestSummariesAreFewStableAndCiteWhatTheySay(t *testing.T) {
	var triples []string
	for team := range 30 {
		for _, triple := range []string{
			"lead# owns app#", "lead# mentors dev#", "dev# works_on app#", "app# uses db#", "app# uses queue#",
			"app# part_of project",
		} {
			triples = append(triples, strings.ReplaceAll(triple, "#", fmt.Sprint(team)))
		}
	}
	facts := factsFromTriples(triples...)
	summaries := topics(facts)
	if len(summaries) != maxTopics+maxProfiles {
		t.Fatalf("%d summaries", len(summaries))
	}
	for _, s := range summaries {
		if len(s.Cites) == 0 || len(s.Cites) > maxSummaryFacts || len(s.Cites) != strings.Count(s.Text, ".") {
			t.Errorf("%q cites %q", s.Text, s.Cites)
		}
		if strings.HasPrefix(s.Title, "Topic") && strings.Count(s.Text, "owns") != 1 {
			t.Errorf("a topic is not one team: %q", s.Text)
		}
	}
	slices.Reverse(facts)
	if again := topics(facts); !reflect.DeepEqual(summaries, again) {
		t.Error("the order of the facts changes the summaries")
	}
}

func TestMissingFlagsOnlyWhatIsSurelyGone(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "src", "pay"), 0o700); err != nil {
		t.Fatal(err)
	}
	source := filepath.Join(root, "src", "pay", "tax.go")
	if err := os.WriteFile(source, []byte("func addTaxes() {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	_ = os.Symlink(t.TempDir(), filepath.Join(root, "link")) // where there are no links, link/far.go is not tested
	_, noLink := os.Lstat(filepath.Join(root, "link"))
	for triple, want := range map[string]string{
		"tax configured_in src/pay/tax.go":    "",
		"tax configured_in pay/tax.go":        "",
		"tax configured_in tax.go":            "",
		"tax configured_in ./src/old/tax.go":  "Missing: src/old/tax.go",
		"rates.yaml contains rates":           "Missing: rates.yaml",
		"pay calls pay.addTaxes()":            "",
		"pay calls addTax()":                  "Missing: addTax",
		"roundCents defined_in tax.go":        "Missing: roundCents",
		"pay uses Node.js":                    "",
		"pay uses PayPal":                     "",
		"pay uses example.com/lib/a.go":       "",
		"pay reads_from ../other/a.go":        "",
		"pay reads_from /etc/pay.yaml":        "",
		"pay reads_from link/far.go":          "",
		"pay does_not_use legacy/rounding.go": "",
	} {
		if noLink != nil && strings.Contains(triple, "link/") {
			continue
		}
		var got string
		for _, note := range missing(root, factsFromTriples(triple)) {
			if got += note.Title; !slices.Equal(note.Cites, []string{triple}) {
				t.Errorf("%s: cites %q", triple, note.Cites)
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", triple, got, want)
		}
	}
	unmounted := filepath.Join(root, "unmounted")
	if notes := missing(unmounted, factsFromTriples("rates.yaml contains rates")); len(notes) > 0 {
		t.Errorf("with no repository: %v", notes)
	}
}
