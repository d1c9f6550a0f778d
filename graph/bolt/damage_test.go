package bolt

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
)

// harm damages a copy of a file in a way that the seed decides.
func harm(whole []byte, seed int) (file []byte, how string) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	h, _ := latestHeader(whole)
	file = bytes.Clone(whole)
	anyPage := func() []byte { return file[random.Uint64N(h.pages)*pageSize:][:pageSize] }
	flip := func(within []byte) { within[random.IntN(len(within))] ^= 1 << random.IntN(8) }
	switch seed % 8 {
	case 0:
		flip(anyPage())
		return file, "a bit"
	case 1:
		flip(anyPage()[:pageHeaderSize+2*elementSize])
		return file, "a bit at the start of a page"
	case 2:
		page := file[[]uint64{0, 1, h.freelist, h.directory, h.directory}[random.IntN(5)]*pageSize:][:pageSize]
		flip(bytes.TrimRight(page[:sealOffset], "\x00"))
		return file, "a bit of a header, the free list or the directory"
	case 3:
		for range 20 {
			flip(anyPage())
		}
		return file, "twenty bits"
	case 4:
		return file[:random.Uint64N(h.pages*pageSize)], "cut short"
	case 5:
		clear(anyPage())
		return file, "a zeroed page"
	case 6:
		clear(anyPage()[random.IntN(8)*512:][:512])
		return file, "a zeroed sector"
	}
	copy(anyPage(), anyPage())
	return file, "a misplaced page"
}

func isReported(err error) bool {
	return errors.Is(err, graph.ErrCorrupt) || errors.Is(err, graph.ErrNotAStore)
}

// expectTruth asks every question, and counts those that report damage.
func expectTruth(t *testing.T, s *Store, want map[string][]string) (refused int) {
	t.Helper()
	for name, q := range questions {
		got, err := q.ask(t.Context(), s)
		switch {
		case isReported(err):
			refused++
		case err != nil:
			t.Errorf("%s fails, but not as damage: %v", name, err)
		case !slices.Equal(got, want[name]):
			t.Errorf("%s is altered:\n got %q\nwant %q", name, got, want[name])
		}
	}
	return refused
}

func writeMore(t *testing.T, s *Store) error {
	g := write.New(s)
	g.Clock = func() time.Time { return sampleStart.AddDate(0, 6, 0) }
	_, err := g.Add(t.Context(), sampleNotes(10))
	return err
}

// TestRandomDamage tries YORE_FLIPS damaged files.
func TestRandomDamage(t *testing.T) {
	trials := must(strconv.Atoi(cmp.Or(os.Getenv("YORE_FLIPS"), "48")))
	whole := sampleFile(t)
	sound := storeOf(t, whole)
	before, stored := answersOf(t, sound), storedRecords(t, sound)
	ok(t, writeMore(t, sound))
	after, reported := answersOf(t, sound), 0
	for seed := range trials {
		file, how := harm(whole, seed)
		t.Run(fmt.Sprint(seed, " ", how), func(t *testing.T) {
			s := storeOf(t, file)
			refused := expectTruth(t, s, before)
			if err := s.Verify(t.Context()); isReported(err) {
				reported++
			} else if err != nil || refused > 0 {
				t.Errorf("%d reads report damage, but Verify gives: %v", refused, err)
			}
			switch err := writeMore(t, s); {
			case err == nil:
				expectTruth(t, s, after)
			case !isReported(err):
				t.Errorf("a write fails, but not as damage: %v", err)
			case !bytes.Equal(must(os.ReadFile(s.path)), file):
				t.Errorf("a write failed, and changed the file: %v", err)
			}
			var intact []string
			for i, value := range stored {
				if bytes.Contains(file, value) {
					intact = append(intact, before["log"][i])
				}
			}
			got, report := salvaged(t, file)
			if !slices.Equal(got, intact) {
				t.Errorf("a salvage gives %d records, and %d are intact, or it alters some", len(got), len(intact))
			}
			if lost := len(stored) - len(got); report.Missing > lost || report.EndKnown && report.Missing < lost {
				t.Errorf("%d records are lost, and the report is %+v", lost, report)
			}
		})
	}
	t.Logf("%d of %d were reported; the rest changed no answer", reported, trials)
}

func TestALostHeaderIsReportedAndLosesNoWrite(t *testing.T) {
	whole := sampleFile(t)
	want := answersOf(t, storeOf(t, whole))
	for name, spoil := range map[string]func([]byte){
		"first flipped":  func(file []byte) { file[64] ^= 1 },
		"second flipped": func(file []byte) { file[pageSize+64] ^= 1 },
		"first zeroed":   func(file []byte) { clear(file[:pageSize]) },
		"both zeroed":    func(file []byte) { clear(file[:headerPages*pageSize]) },
		"first twice":    func(file []byte) { copy(file[pageSize:], file[:pageSize]) },
		"second twice":   func(file []byte) { copy(file[:pageSize], file[pageSize:]) },
		"first cut out":  func(file []byte) { copy(file, file[pageSize:]) },
	} {
		t.Run(name, func(t *testing.T) {
			file := bytes.Clone(whole)
			spoil(file)
			s := storeOf(t, file)
			if expectTruth(t, s, want) < len(questions) || !isReported(writeMore(t, s)) {
				t.Error("the store is used, though the lost header may be that of the last write")
			}
			if got, _ := salvaged(t, file); !slices.Equal(got, want["log"]) {
				t.Errorf("a salvage gives %d records of %d", len(got), len(want["log"]))
			}
		})
	}
}

func TestBackupIsGuardedLikeTheStore(t *testing.T) {
	s, backup := storeOf(t, sampleFile(t)), New(filepath.Join(t.TempDir(), "backup.db"))
	ok(t, s.Backup(t.Context(), backup.path, nil))
	if h, sound := latestHeader(must(os.ReadFile(backup.path))); sound < headerPages || h.seal == (seal{}) {
		t.Errorf("it has %d sound headers, and the latest is %+v", sound, h)
	}
	ok(t, errors.Join(writeMore(t, s), writeMore(t, backup), backup.Verify(t.Context())))
	if expectTruth(t, backup, answersOf(t, s)) > 0 {
		t.Error("the backup is damaged")
	}
}

func TestDamageIsNotBackedUp(t *testing.T) {
	file := sampleFile(t)
	record := storedRecords(t, storeOf(t, file))[0]
	file = bytes.ReplaceAll(file, record, make([]byte, len(record)))
	path := filepath.Join(t.TempDir(), "backup.db")
	err := storeOf(t, file).Backup(t.Context(), path, nil)
	if _, missing := os.Stat(path); !errors.Is(err, graph.ErrCorrupt) || missing == nil {
		t.Errorf("the backup gives %v", err)
	}
}

func TestARewriteKeepsWhatABackupEncloses(t *testing.T) {
	backup := New(filepath.Join(t.TempDir(), "backup.db"))
	ok(t, storeOf(t, sampleFile(t)).Backup(t.Context(), backup.path, []byte("pauses")))
	ok(t, write.New(backup).Rebuild(t.Context()))
	if got := must(backup.Enclosure(t.Context())); string(got) != "pauses" {
		t.Errorf("it encloses %q", got)
	}
}

func TestARebuildMendsEveryDerivedTable(t *testing.T) {
	for version := 1; version <= FormatVersion; version++ {
		whole := keptFile(version)
		want := answersOf(t, storeOf(t, whole))
		delete(want, "nearest") // until the vectors are made again
		for id := pendingTable; id < tableCount; id++ {
			t.Run(fmt.Sprintf("format %d %s", version, tableNames[id]), func(t *testing.T) {
				s := storeOf(t, whole)
				ok(t, s.update(func(t *tx) error {
					var spoilt []row
					for k, value := range t.table(id).from(nil, nil) {
						spoilt = append(spoilt, row{k, value})
					}
					t.table(id).seed++
					return t.table(id).put(spoilt...)
				}))
				if err := write.New(s).Rebuild(t.Context()); err != nil {
					t.Fatal(err)
				}
				for name, want := range want {
					if got, err := questions[name].ask(t.Context(), s); err != nil || !slices.Equal(got, want) {
						t.Errorf("%s gives %q, %v", name, got, err)
					}
				}
			})
		}
	}
}
