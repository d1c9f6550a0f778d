package write_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/exchange"
	"github.com/yore/yore/temporal"
)

var user = []graph.Scope{graph.User}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A machine is a store of its own. All data in these tests is made up.
type machine struct {
	*write.Graph
	t *testing.T
}

func newMachine(t *testing.T) machine {
	return machine{write.New(bolt.New(filepath.Join(t.TempDir(), "yore.db"))), t}
}

func (m machine) add(e graph.Episode) graph.Outcome {
	if e.Scope == "" {
		e.Scope = graph.User
	}
	return must(m.Add(m.t.Context(), []graph.Episode{e}))
}

func (m machine) note(id, text string) graph.Outcome { return m.add(graph.Episode{ID: id, Text: text}) }

func (m machine) say(id string, year int, claims ...graph.Claim) graph.Outcome {
	return m.add(graph.Episode{ID: id, At: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC), Facts: claims})
}

func uses(object string) graph.Claim {
	return graph.Claim{Subject: "orders", Predicate: "uses", Object: object}
}

func ended(c graph.Claim) graph.Claim {
	c.Ended = true
	return c
}

func (m machine) view(all bool, scopes ...graph.Scope) graph.View {
	if len(scopes) == 0 {
		scopes = user
	}
	return graph.View{Scopes: scopes, AsOf: temporal.At(time.Now()), KnownAt: temporal.Forever, All: all}
}

func (m machine) facts(view graph.View) (facts []graph.Fact) {
	for f, err := range m.Facts(m.t.Context(), view, graph.Filter{}) {
		facts = append(facts, must(f, err))
	}
	return facts
}

func (m machine) fact(object string) graph.Fact {
	facts := m.facts(m.view(true))
	return facts[slices.IndexFunc(facts, func(f graph.Fact) bool { return f.Object == object })]
}

// wantCurrent also checks that the store is what its log gives.
func (m machine) wantCurrent(want ...string) {
	m.t.Helper()
	var got []string
	for _, f := range m.facts(m.view(false)) {
		got = append(got, f.Object)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		m.t.Errorf("%q hold, want %q", got, want)
	}
	must(m.Check(m.t.Context()))
}

func (m machine) log(scopes ...graph.Scope) (records []graph.Record) {
	for record, err := range m.Log(m.t.Context(), scopes, temporal.Forever) {
		records = append(records, must(record, err))
	}
	return records
}

func (m machine) holds(text string, scopes ...graph.Scope) bool {
	return slices.ContainsFunc(m.log(scopes...), func(r graph.Record) bool { return bytes.Contains(r.Body, []byte(text)) })
}

func (m machine) purge(s write.Selection) write.Purge {
	if s.Scopes == nil {
		s.Scopes = user
	}
	return must(m.Purge(m.t.Context(), s, false))
}

func (m machine) sync(dir string, scopes ...graph.Scope) exchange.Report {
	report, _, err := exchange.Exchange{Graph: m.Graph, Dir: dir, Scopes: scopes}.Run(m.t.Context(), "")
	return must(report, err)
}

func (m machine) String() (log string) {
	for _, r := range m.log() {
		log += "\n" + string(must(r.Line()))
	}
	return log
}
