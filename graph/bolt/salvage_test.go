package bolt

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
	"github.com/yore/yore/graph/write"
)

// storedRecords returns the bytes of each record, as the file holds them.
func storedRecords(t testing.TB, s *Store) (values [][]byte) {
	t.Helper()
	if err := s.View(t.Context(), func(r graph.Reader) error {
		return r.(*tx).btx.Bucket(tableNames[logTable]).ForEach(func(_, value []byte) error {
			values = append(values, bytes.Clone(value))
			return nil
		})
	}); err != nil {
		t.Fatal(err)
	}
	return values
}

// salvaged returns the log that a salvage makes of a file, which is empty if the salvage finds nothing.
func salvaged(t *testing.T, file []byte) (log []string, report Salvage) {
	t.Helper()
	s := storeOf(t, file)
	fresh := &Store{path: s.path + ".saved", scratch: true}
	report, err := s.Salvage(t.Context(), fresh.path, write.Salvaged)
	if !bytes.Equal(must(os.ReadFile(s.path)), file) {
		t.Error("the salvage changed the damaged file")
	}
	if errors.Is(err, graph.ErrNotAStore) {
		if left := must(os.ReadDir(filepath.Dir(s.path))); len(left) != 1 {
			t.Errorf("a failed salvage leaves %v", left)
		}
		return nil, Salvage{}
	} else if err != nil {
		t.Fatal(err)
	}
	ok(t, fresh.Verify(t.Context()))
	for _, value := range storedRecords(t, fresh) {
		r, _, _ := parseRecord(value)
		if log = append(log, describeRecord(r)); bytes.Contains(r.Body, []byte(sampleSecret)) {
			t.Error("purged text is back")
		}
	}
	if report.Records != len(log) {
		t.Errorf("the report counts %d records of %d", report.Records, len(log))
	}
	return log, report
}

func TestSalvagedStoreAnswersAsBefore(t *testing.T) {
	file := sampleFile(t)
	want := answersOf(t, storeOf(t, file))
	clear(file[:headerPages*pageSize])
	fresh := New(filepath.Join(t.TempDir(), "saved.db"))
	must(storeOf(t, file).Salvage(t.Context(), fresh.path, write.Salvaged))
	g := write.New(fresh)
	must(g.Check(t.Context()))
	ok(t, g.Embed(t.Context(), sampleSpace, nil, sampleEmbed, func(int) {}))
	if expectTruth(t, fresh, want) > 0 {
		t.Error("the new store is damaged")
	}
	again := graph.Episode{ID: "again", Scope: graph.User, Text: "The key is in " + sampleSecret + "."}
	if outcome := must(g.Add(t.Context(), []graph.Episode{again})); outcome.Blocked != 1 {
		t.Errorf("purged text is saved again: %+v", outcome)
	}
}

func TestSalvageLeavesOutAWriteThatWasCutOff(t *testing.T) {
	whole := sampleFile(t)
	s := storeOf(t, whole)
	want := answersOf(t, s)["log"]
	ok(t, writeMore(t, s))
	file := must(os.ReadFile(s.path))
	copy(file, whole[:headerPages*pageSize]) // a commit writes its header last
	got, report := salvaged(t, file)
	if !slices.Equal(got, want) || report.Unfinished != 10 || report.Missing != 0 || !report.EndKnown {
		t.Errorf("%d records of %d, and %+v", len(got), len(want), report)
	}
}

func TestInterruptedSalvageLeavesNothing(t *testing.T) {
	s, dir := storeOf(t, sampleFile(t)), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := s.Salvage(ctx, filepath.Join(dir, "saved.db"), write.Salvaged)
	if left := must(os.ReadDir(dir)); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("%v, and it leaves %v", err, left)
	}
}

// A badDisk cannot read its second page.
type badDisk []byte

func (d badDisk) ReadAt(p []byte, at int64) (int, error) {
	if at >= 2*pageSize {
		return bytes.NewReader(d).ReadAt(p, at)
	}
	return copy(p, d[min(at, pageSize):pageSize]), io.ErrUnexpectedEOF
}

func TestScanPassesBadPagesAndWindowEdges(t *testing.T) {
	stored := storedRecords(t, storeOf(t, sampleFile(t)))
	value := slices.MaxFunc(stored, func(a, b []byte) int { return len(a) - len(b) })
	for _, at := range []int{2 * pageSize, scanBytes - len(value), scanBytes - 2, scanBytes} {
		disk := badDisk(slices.Concat(make([]byte, at), value))
		s := must(wreck{disk, int64(len(disk))}.survey(t.Context()))
		if len(s.finds) != 1 || s.finds[0].at != int64(at) {
			t.Errorf("the record at %d is found as %+v", at, s.finds)
		}
	}
}

// FuzzScan puts any bytes around a record, which must be found whatever they are.
func FuzzScan(f *testing.F) {
	whole := sampleFile(f)
	stored := storedRecords(f, storeOf(f, whole))
	value := stored[0]
	f.Add([]byte{}, []byte{})
	f.Add(whole[:3*pageSize], stored[1])
	f.Add(stored[1][:20], []byte(codec.RecordMark+strings.Repeat("\xff", 12)))
	f.Add([]byte("head\x7f"), []byte(codec.RecordMark+"\x01\x00\x01\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		file := slices.Concat(before, value, after)
		w := wreck{bytes.NewReader(file), int64(len(file))}
		finds := must(w.survey(t.Context())).finds
		if !slices.ContainsFunc(finds, func(f find) bool { return f.at == int64(len(before)) }) {
			t.Errorf("the record at %d is not among %+v", len(before), finds)
		}
		must(w.salvage(t.Context(), func(records []graph.Record) (int, error) { return len(records), nil }))
	})
}

func TestSalvageRevivesNothingThatWasRetracted(t *testing.T) {
	s := newStore(t)
	g, user := write.New(s), []graph.Scope{graph.User}
	claim := graph.Claim{Subject: "Ana", Predicate: "likes", Object: "Go"}
	must(g.Add(t.Context(), []graph.Episode{{ID: "wrong", Scope: graph.User, Facts: []graph.Claim{claim}}}))
	must(g.Retract(t.Context(), user, "wrong"))
	stored, file := storedRecords(t, s), must(os.ReadFile(s.path))
	for page := range slices.Chunk(file, pageSize) {
		if at := bytes.Index(page, stored[1]); at >= 0 && bytes.Contains(page, stored[0]) { // a page of the log
			clear(page[at:][:len(stored[1])])
		}
	}
	if log, report := salvaged(t, file); len(log) != 2 || report.Missing != 0 {
		t.Errorf("the salvage gives %v and %+v", log, report)
	}
}
