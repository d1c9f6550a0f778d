package eval

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

// fixed is a memory that has the same facts in every scope.
type fixed []graph.Fact

func (fixed) Ingest(context.Context, io.Reader) (Intake, error) { return Intake{}, nil }

func (f fixed) Facts(context.Context, graph.Scope) ([]graph.Fact, error) { return f, nil }

func (fixed) Recall(context.Context, Setting, query.Request) ([]query.Result, error) { return nil, nil }

var shop = fixed{
	{Subject: "shop", Predicate: "runs_on", Object: "Go", Status: graph.Current}, // from the Unix epoch
	{Subject: "shop", Predicate: "uses", Object: "Perl", Status: graph.Deprecated},
	{Subject: "shop", Predicate: "avoids", Object: "Tcl", Status: graph.Current},
	{Subject: "Ana", Predicate: "owns", Object: "shop", Status: graph.Disputed,
		Valid: temporal.Interval{From: temporal.Dawn}},
}

func set(namesAndTexts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return files
}

func labelled(labels string) string { return `{"name":"n","episodes":[{"text":"t"}],` + labels + "}\n" }

func TestScenarios(t *testing.T) {
	for _, c := range []struct {
		labels, wrong     string
		precision, recall Ratio
	}{
		{`"holds":["go","Ana"],"retired":["Perl"],"absent":["Tcl","Perl"]`, "", Ratio{1, 1}, Ratio{1, 1}},
		{`"holds":["Perl"]`, "Perl should hold, and was retired", Ratio{0, 1}, Ratio{}},
		{`"holds":["Tcl"]`, "Tcl should hold", Ratio{}, Ratio{}},
		{`"retired":["shop","Zig"]`, "shop should be retired; Zig should be retired", Ratio{}, Ratio{0, 2}},
		{`"absent":["Go"]`, "Go should not hold", Ratio{}, Ratio{}},
		{`"starts":{"Go":"1970-01","Perl":"1971","Ana":"1970"}`,
			"Ana should start 1970; Perl should start 1971", Ratio{}, Ratio{}},
	} {
		report, err := Run(t.Context(), shop, set(casesFile, labelled(c.labels)+"past the limit"), Options{Limit: 1})
		if err != nil {
			t.Fatal(err)
		}
		got, wrong := report.Scenarios, ""
		for _, f := range got.Failures {
			wrong += strings.Join(f.Wrong, "; ")
		}
		if wrong != c.wrong || got.Right != (Ratio{1 - len(got.Failures), 1}) ||
			got.Retirements != (Accuracy{c.precision, c.recall}) ||
			got.TrueFactsRetired != c.precision.Of-c.precision.Hits {
			t.Errorf("%s: got %+v", c.labels, got)
		}
	}
}

func TestTriples(t *testing.T) {
	const answers = `{"episode":"a","facts":[["The Shop (site)","runsOn","go"],["shop","language","Go"],` +
		`["shop","owner","Ana"],["shop","uses","Perl 5"]]}`
	files := set(episodesFile, "\ufeff"+`{"id":"a"}`+"\r\n\r\n", goldFile, answers)
	report, err := Run(t.Context(), shop, files, Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := report.Triples
	if got.Pairs != (Accuracy{Ratio{2, 4}, Ratio{2, 3}}) || got.WithPredicate != (Accuracy{Ratio{1, 4}, Ratio{1, 4}}) {
		t.Errorf("got %+v", got)
	}
}

func TestMention(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"C", "C++", false}, {"C", "C#", false}, {"C++", "modern c++", true},
		{"Python 3", "Python 3.9", false}, {"9", "Python 3.9", false}, {"Vue", "Vue.js", true},
		{"tree-sitter", "`tree_sitter`", true}, {"caf", "café", false}, {"45", "45 seconds", true},
	} {
		if got := mention(c.name).MatchString(fold(c.text)); got != c.want {
			t.Errorf("%q in %q: got %t", c.name, c.text, got)
		}
	}
}

func TestBadSets(t *testing.T) {
	const one = `{"id":"a"}` + "\n"
	for want, files := range map[string]fstest.MapFS{
		"nothing to score":    set(episodesFile, one),
		"is empty":            set(casesFile, "\n"),
		"cases.jsonl, line 2": set(casesFile, "\n{"),
		`needs a "name"`:      set(casesFile, "{}"),
		`needs "holds"`:       set(casesFile, labelled(`"hold":["Go"]`)),
		"label is blank":      set(casesFile, labelled(`"holds":[" "]`)),
		"empty episode":       set(casesFile, `{"name":"n","episodes":[null],"holds":["Go"]}`),
		"open episodes.jsonl": set(goldFile, "{}"),
		"no other has":        set(episodesFile, one+one, goldFile, "{}"),
		`no episode "b"`:      set(episodesFile, one, goldFile, `{"episode":"b"}`),
		"list of three":       set(episodesFile, one, goldFile, `{"episode":"a","facts":[["x"]]}`),
	} {
		if _, err := Run(t.Context(), shop, files, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzCases(f *testing.F) {
	f.Add(labelled(`"holds":["Go"],"retired":["(C++"]`))
	f.Fuzz(func(t *testing.T, cases string) {
		report, err := Run(t.Context(), shop, set(casesFile, cases), Options{})
		if s := report.Scenarios; err == nil && s.Right.Hits+len(s.Failures) != s.Right.Of {
			t.Errorf("the cases do not add up: %+v", s)
		}
	})
}

func TestPlainBM25StandsBesideRecall(t *testing.T) {
	report, err := Run(t.Context(), shop, set(
		episodesFile, `{"id":"a","at":"2020-01-01","text":"The kiln is in the shed, behind the big crates."}
{"id":"b","at":"2022-01-01","text":"Kilns get hot."}
{"id":"c","at":"2020-01-01","scope":"org","text":"Kiln."}`,
		questionsFile, `{"question":"kiln","category":"1 shortest in scope","evidence":[{"episode":"b"}]}
{"question":"kiln","category":"2 not yet said","as_of":"2021","evidence":[{"episode":"a"}]}
{"question":"oven","category":"3 no shared word","evidence":[{"episode":"b"}]}`,
	), Options{Request: query.Request{Limit: 1}})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{1, 1, 0} {
		if got := report.Retrieval.BM25.Categories[i]; *got.Recall != want {
			t.Errorf("%s: recall is %v, want %v", got.Category, *got.Recall, want)
		}
	}
}
