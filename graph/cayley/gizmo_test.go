package cayley_test

import (
	"context"
	"errors"
	"hash/fnv"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/cayley"
	"github.com/yore/yore/graph/names"
)

// factsOf reads triples written as "subject|predicate|object".
func factsOf(triples ...string) iter.Seq2[graph.Fact, error] {
	key := func(name string) graph.Key {
		h := fnv.New64a()
		h.Write([]byte(names.Fold(name)))
		return graph.Key(h.Sum64())
	}
	return func(yield func(graph.Fact, error) bool) {
		for _, triple := range triples {
			p := strings.Split(triple, "|")
			f := graph.Fact{Subject: p[0], Predicate: p[1], Object: p[2], SubjectKey: key(p[0]), ObjectKey: key(p[2])}
			if !yield(f, nil) {
				return
			}
		}
	}
}

var shop = factsOf(
	"Noor|owns|Checkout Service",
	"checkout|uses|PostgreSQL",
	"the checkout-service|uses|PostgreSQL",
	"checkout|listens_on|8443",
	"search|uses|PostgreSQL",
	"search|strips|<div>",
	"search|prints|a \"b\"\n\\c",
)

func TestGizmoAnswers(t *testing.T) {
	for script, want := range map[string][]string{
		`g.V("Noor").out("owns").out("uses").all()`:        {`{"id":"PostgreSQL"}`},
		`g.V("THE CHECKOUT").in().all()`:                   {`{"id":"Noor"}`},
		`g.V("postgres").in("uses").all()`:                 {`{"id":"Checkout Service"}`, `{"id":"search"}`},
		`g.V("Noor").tag("who").out(null, "how").all()`:    {`{"how":"owns","id":"Checkout Service","who":"Noor"}`},
		`g.V().has("listens_on", 8443).toArray()`:          {`["Checkout Service"]`},
		`g.V("<div>").in("<strips>").out("strips").all()`:  {`{"id":"<div>"}`},
		`g.V("search").out("prints").toValue()`:            {`"a \"b\"\n\\c"`},
		`g.V().out("uses").count()`:                        {`2`},
		`g.V().filter(regex("^No")).all()`:                 {`{"id":"Noor"}`},
		`g.V("Noor").followRecursive(g.M().out()).count()`: {`3`},
		`g.V("search").out().getLimit(1)`:                  {`{"id":"PostgreSQL"}`},
		`g.V("Noor").outPredicates().all()`:                {`{"id":"owns"}`},
		`g.emit(1); g.emit({a: [true]}); "ignored"`:        {`1`, `{"a":[true]}`},
		`[typeof require, typeof process, typeof fetch]`:   {`["undefined","undefined","undefined"]`},
		`g.V("nobody").out().all()`:                        {},
		`g.V("Noor").out("unheard_of").all()`:              {},
		`g.V("Noor").labels().all()`:                       {},
	} {
		t.Run(script, func(t *testing.T) {
			results, err := cayley.Gizmo(t.Context(), shop, script, cayley.Limits{})
			if err != nil || results == nil {
				t.Fatalf("got %s, %v", results, err)
			}
			var got []string
			for _, r := range results {
				got = append(got, string(r))
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestGizmoExplainsBadScripts(t *testing.T) {
	small := cayley.Limits{Timeout: time.Minute, Memory: 32 << 20, Output: 1000}
	for _, c := range []struct {
		name, script string
		limits       cayley.Limits
		kind         error
		says         string
	}{
		{"syntax", `g.V(`, small, cayley.ErrScript, "SyntaxError"},
		{"unknown method", `g.V().sideways()`, small, cayley.ErrScript, "sideways"},
		{"long throw", `throw "x".repeat(1e5)`, small, cayley.ErrScript, "xxx"},
		{"unfinished path", `g.V().out()`, small, cayley.ErrScript, ".all()"},
		{"not data", `g.emit(function () {})`, small, cayley.ErrScript, "JSON"},
		{"panic", `g.V().out(null, 5).all()`, small, cayley.ErrScript, "expected string"},
		{"loop", `for (;;) {}`, cayley.Limits{Timeout: 50 * time.Millisecond}, cayley.ErrLimit, "50ms"},
		{"recursion", `(function f() { f() })()`, small, cayley.ErrLimit, "32 MiB"},
		{"cycle", `var a = {}; a.a = a; g.emit(a)`, small, cayley.ErrLimit, "32 MiB"},
		{"one allocation", `var b = new ArrayBuffer(4e9); for (;;) {}`, small, cayley.ErrLimit, "32 MiB"},
		{"flood", `for (;;) g.emit("more")`, small, cayley.ErrLimit, "1000 bytes"},
		{"long script", strings.Repeat(";", cayley.MaxScriptBytes+1), small, cayley.ErrLimit, "1 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := cayley.Gizmo(t.Context(), shop, c.script, c.limits)
			if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
				t.Fatalf("got %v, want %q with %q", err, c.kind, c.says)
			}
			if text := err.Error(); len(text) > 600 || strings.Contains(text, "\n") || strings.Contains(text, ".go:") {
				t.Errorf("not one short line: %s", text)
			}
		})
	}
}

func TestGarbageDoesNotCountAsMemory(t *testing.T) {
	const script = `var n = 0; for (var i = 0; i < 2000; i++) n += new ArrayBuffer(1e5).byteLength; n`
	results, err := cayley.Gizmo(t.Context(), shop, script, cayley.Limits{Timeout: time.Minute, Memory: 64 << 20})
	if err != nil || string(results[0]) != "200000000" {
		t.Errorf("got %s, %v", results, err)
	}
}

func TestGizmoReportsUnreadableFacts(t *testing.T) {
	broken := errors.New("disk failed")
	facts := func(yield func(graph.Fact, error) bool) { yield(graph.Fact{}, broken) }
	if _, err := cayley.Gizmo(t.Context(), facts, `g.V().all()`, cayley.Limits{}); !errors.Is(err, broken) {
		t.Errorf("got %v, want %v", err, broken)
	}
}

func TestGizmoStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelOnceStarted := func(func(graph.Fact, error) bool) { cancel() }
	_, err := cayley.Gizmo(ctx, cancelOnceStarted, `for (;;) {}`, cayley.Limits{Timeout: time.Hour})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want it cancelled", err)
	}
}
