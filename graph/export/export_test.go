package export_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/export"
	"github.com/yore/yore/temporal"
)

var (
	spring = temporal.At(time.Date(2024, 4, 2, 0, 0, 0, 0, time.UTC))
	autumn = temporal.At(time.Date(2024, 10, 7, 9, 30, 0, 1000, time.UTC))
)

// upgrade has three entities, one of them under two spellings.
var upgrade = []graph.Fact{
	{
		ID: "f1", Scope: "project:shop", Subject: "Search", Predicate: "runs_on", Object: "Node 18",
		SubjectKey: 1, ObjectKey: 2, Status: graph.Deprecated, Valid: temporal.Interval{From: spring, Until: autumn},
	},
	{
		ID: "f2", Scope: "project:shop", Subject: "the search service", Predicate: "runs_on", Object: "Node 22",
		SubjectKey: 1, ObjectKey: 3, Status: graph.Current,
		Valid: temporal.Interval{From: autumn, Until: temporal.Forever},
	},
}

// awkward maps names to the way they are shown in the formats that cannot hold every character.
var awkward = map[string]string{
	`"]; a -> b [x="`:        `"]; a -> b [x="`,
	`<b>x</b> ]]> &amp; &`:   `<b>x</b> ]]> &amp; &`,
	`C:\new\N\G\l\`:          `C:\new\N\G\l\`,
	`\"{a|b}%s`:              `\"{a|b}%s`,
	"direction TB":           "direction TB",
	"%%{init: {}}%% #35;":    "%%{init: {}}%% #35;",
	"`**b**` $$x$$ fa:fa-x":  "`**b**` $$x$$ fa:fa-x",
	`\u0022}); // @id`:       `\u0022}); // @id`,
	"one\ntwo":               "one\ntwo",
	"\x00\x1b[2J\r\u0085":    "␀␛[2J␍\uFFFD",
	"naïve 東京 \uFFFF\u2028.": "naïve 東京 \uFFFD\u2028.",
}

// naming returns a fact that has name in every place where a user's text can stand.
func naming(name string) graph.Fact {
	return graph.Fact{
		ID: name, Scope: graph.Scope(name), Subject: name, Predicate: name, Object: "plain", SubjectType: name,
		Context: name, Role: name, SubjectKey: 1, ObjectKey: 2, Status: graph.Current,
	}
}

func sequence(facts ...graph.Fact) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		for _, f := range facts {
			if !yield(f, nil) {
				return
			}
		}
	}
}

func write(t *testing.T, format string, facts ...graph.Fact) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := export.Write(&out, format, sequence(facts...), nil); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestUnknownFormatListsTheKnown(t *testing.T) {
	err := export.Write(io.Discard, "png", sequence(), nil)
	if !errors.Is(err, export.ErrUnknownFormat) || !strings.Contains(err.Error(), "graphml") {
		t.Errorf("got %v", err)
	}
}

func TestReadErrorIsReturned(t *testing.T) {
	broken := errors.New("disk failed")
	facts := func(yield func(graph.Fact, error) bool) { _ = yield(upgrade[0], nil) && yield(graph.Fact{}, broken) }
	for _, format := range export.Formats() {
		if err := export.Write(io.Discard, format, facts, nil); !errors.Is(err, broken) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestWriteErrorStopsTheStream(t *testing.T) {
	for _, format := range export.Formats() {
		facts := func(yield func(graph.Fact, error) bool) {
			for range 1000 {
				if !yield(upgrade[0], nil) {
					return
				}
			}
			if format != "gexf" { // which writes its edges last
				t.Errorf("%s: read every fact for a closed pipe", format)
			}
		}
		for _, facts := range []iter.Seq2[graph.Fact, error]{facts, sequence(upgrade[0])} {
			if err := export.Write(closedPipe{}, format, facts, nil); !errors.Is(err, io.ErrClosedPipe) {
				t.Errorf("%s: got %v", format, err)
			}
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	facts := make([]graph.Fact, 10_000)
	for i := range facts {
		facts[i] = upgrade[0]
		facts[i].Object, facts[i].ObjectKey = fmt.Sprint("host ", i), graph.Key(i+2)
	}
	for _, format := range export.Formats() {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := export.Write(io.Discard, format, sequence(facts...), nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
