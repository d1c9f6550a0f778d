package bolt

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
)

var update = flag.Bool("update", false, "write the fixture of the current format version, and its answers")

func fixturePaths(version int) (store, answers string) {
	return fmt.Sprintf("testdata/format%d.db.gz", version), fmt.Sprintf("testdata/format%d.json", version)
}

func keptFile(version int) []byte {
	store, _ := fixturePaths(version)
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(store)))))))
}

func writeFixture(t *testing.T) {
	file, packed := sampleFile(t), &bytes.Buffer{}
	w := must(gzip.NewWriterLevel(packed, gzip.BestCompression))
	_, err := w.Write(file)
	ok(t, errors.Join(err, w.Close()))
	store, answers := fixturePaths(FormatVersion)
	ok(t, os.WriteFile(store, packed.Bytes(), 0o600))
	ok(t, os.WriteFile(answers, append(must(json.MarshalIndent(answersOf(t, storeOf(t, file)), "", " ")), '\n'), 0o600))
}

// TestFixtures opens a kept store of every format version. If it fails, so would users' stores: raise FormatVersion
// and read the old layout too. -update is for a version that has not been released.
func TestFixtures(t *testing.T) {
	if *update {
		writeFixture(t)
	}
	for version := 1; version <= FormatVersion; version++ {
		t.Run(fmt.Sprint("format", version), func(t *testing.T) {
			file := keptFile(version)
			_, answers := fixturePaths(version)
			var want map[string][]string
			ok(t, json.Unmarshal(must(os.ReadFile(answers)), &want))
			s := storeOf(t, file)
			compare := func(when string) {
				for name, got := range answersOf(t, s) {
					if want, kept := want[name]; kept && !sameLines(got, want) {
						t.Errorf("%s, %s:\n got %q\nwant %q", when, name, got, want)
					}
				}
				if census, err := write.New(s).Check(t.Context()); err != nil || census.Records != len(want["log"]) {
					t.Errorf("%s, the check gives %+v, %v", when, census, err)
				}
			}
			compare("as kept")
			ok(t, write.New(s).Rebuild(t.Context()))
			compare("rebuilt")

			g := write.New(storeOf(t, file))
			must(g.Add(t.Context(), sampleNotes(10)))
			must(g.Check(t.Context()))
			if got, _ := salvaged(t, file); !slices.Equal(got, want["log"]) {
				t.Errorf("a salvage gives %d records of %d, or alters some", len(got), len(want["log"]))
			}
		})
	}
}

// An overtaken store lets another process open it just before its own turn at a replacement.
type overtaken struct{ *Store }

func (o overtaken) Replace(
	ctx context.Context, fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error,
) error {
	must(write.New(o.Store).Scopes(ctx))
	return o.Store.Replace(ctx, fill, finish)
}

func TestAnOldStoreIsUpgradedOnce(t *testing.T) {
	s := storeOf(t, keptFile(1))
	generation := func() (n int) {
		ok(t, s.View(t.Context(), func(r graph.Reader) error { n = must(r.Head()).Generation; return nil }))
		return n
	}
	before := generation()
	must(write.New(overtaken{s}).Scopes(t.Context()))
	if rebuilds := generation() - before; rebuilds != 1 {
		t.Errorf("two processes rebuilt it %d times", rebuilds)
	}
}

func TestAFailedUpgradeSaysWhyAReadWrites(t *testing.T) {
	s := storeOf(t, keptFile(1))
	ok(t, os.MkdirAll(s.path+".next/in-the-way", 0o700))
	if _, err := write.New(s).Position(t.Context()); err == nil || !strings.Contains(err.Error(), "an older yore") {
		t.Errorf("the read gives %v", err)
	}
}

func sameLines(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func TestSampleFillsEveryTableAndHasEveryTypeOfRecord(t *testing.T) {
	s := storeOf(t, sampleFile(t))
	ok(t, s.View(t.Context(), func(r graph.Reader) error {
		for id, name := range tableNames {
			if k, _ := r.(*tx).table(id).bucket.Cursor().First(); k == nil {
				t.Errorf("the table %q is empty", name)
			}
		}
		return nil
	}))
	log := answersOf(t, s)["log"]
	for _, kind := range []graph.RecordType{
		graph.TypeEpisode, graph.TypeReading, graph.TypeRetract, graph.TypeRestore, graph.TypeConfirm, graph.TypeMerge,
		graph.TypeSplit, graph.TypeDeclare, graph.TypeFold, graph.TypeDismiss, graph.TypePurge,
	} {
		if !slices.ContainsFunc(log, func(line string) bool { return strings.HasPrefix(line, string(kind)) }) {
			t.Errorf("it has no %s", kind)
		}
	}
}
