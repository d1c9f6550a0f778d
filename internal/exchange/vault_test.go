package exchange

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"filippo.io/age"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/statedir"
	"github.com/yore/yore/temporal"
)

// A countedStore counts the records that are read from its log.
type countedStore struct {
	graph.Store
	read *int
}

type countedReader struct {
	graph.Reader
	read *int
}

func (s countedStore) View(ctx context.Context, use func(graph.Reader) error) error {
	return s.Store.View(ctx, func(r graph.Reader) error { return use(countedReader{r, s.read}) })
}

func (r countedReader) Log(after uint64, limit int) ([]graph.Record, error) {
	records, err := r.Reader.Log(after, limit)
	*r.read += len(records)
	return records, err
}

type laptop struct {
	Vault
	t         testing.TB
	path, dir string
	read      *int
}

// newLaptop joins the folder dir, with the key of another laptop if there is one.
func newLaptop(t testing.TB, dir, key string) laptop {
	l := laptop{t: t, path: filepath.Join(t.TempDir(), "yore.db"), dir: dir, read: new(0)}
	l.Vault = Vault{write.New(countedStore{bolt.New(l.path), l.read}), statedir.Dir(l.path)}
	l.ok(Sync(t.Context(), l.Graph, l.State, dir, Options{All: true, Key: key}))
	return l
}

func twoLaptops(t testing.TB) (a, b laptop) {
	a = newLaptop(t, t.TempDir(), "")
	return a, a.another()
}

func (l laptop) another() laptop { return newLaptop(l.t, l.dir, l.key().String()) }

func (l laptop) ok(_ any, err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l laptop) key() *age.HybridIdentity {
	text, err := l.Key()
	l.ok(nil, err)
	key, err := parseKey(text)
	l.ok(nil, err)
	return key
}

func (l laptop) exchange() Result {
	l.t.Helper()
	result, err := Sync(l.t.Context(), l.Graph, l.State, "", Options{})
	l.ok(nil, err)
	return result
}

func (l laptop) note(scope graph.Scope, ids ...string) {
	l.t.Helper()
	var episodes []graph.Episode
	for _, id := range ids {
		episodes = append(episodes, graph.Episode{Scope: scope, ID: id, Text: "The text of " + id + "."})
	}
	l.ok(l.Graph.Add(l.t.Context(), episodes))
}

func (l laptop) purge(scope graph.Scope, id string) {
	l.t.Helper()
	l.ok(l.Graph.Purge(l.t.Context(), write.Selection{Scopes: []graph.Scope{scope}, Episodes: []string{id}}, false))
}

// episodes lists the log's episodes, with any that it has twice.
func (l laptop) episodes() (all []string) {
	for record, err := range l.Graph.Log(l.t.Context(), nil, temporal.Forever) {
		if l.ok(nil, err); record.Type == graph.TypeEpisode {
			_, text, _ := strings.Cut(string(record.Body), "The text of ")
			id, _, _ := strings.Cut(text, ".")
			all = append(all, string(record.Scope)+" "+id)
		}
	}
	slices.Sort(all)
	return all
}

func (l laptop) has(want ...string) {
	l.t.Helper()
	if got := l.episodes(); !slices.Equal(got, want) {
		l.t.Fatalf("the store has %q, want %q", got, want)
	}
}

// files returns the content of the folder's files, by path.
func (l laptop) files() map[string][]byte {
	paths, err := filepath.Glob(filepath.Join(l.dir, "*", "*.age*"))
	l.ok(nil, err)
	files := map[string][]byte{}
	for _, path := range paths {
		files[path], err = os.ReadFile(path)
		l.ok(nil, err)
	}
	return files
}

func (l laptop) put(path string, data []byte) { l.ok(nil, os.WriteFile(path, data, 0o600)) }

// folderHolds opens the files as the age command would.
func (l laptop) folderHolds(text string) bool {
	for _, data := range l.files() {
		if opened, err := age.Decrypt(bytes.NewReader(data), l.key()); err == nil {
			if lines, _ := io.ReadAll(opened); bytes.Contains(lines, []byte(text)) {
				return true
			}
		}
	}
	return false
}

func numbered(n int) (ids []string) {
	for i := range n {
		ids = append(ids, fmt.Sprint("old", i))
	}
	return ids
}

func TestARoundCostsWhatChanged(t *testing.T) {
	a, b := twoLaptops(t)
	a.note("project:shop", numbered(500)...)
	a.exchange()
	b.exchange()
	// Whoever opened an old file would now find it damaged.
	for path, data := range a.files() {
		info, err := os.Stat(path)
		a.ok(nil, err)
		a.put(path, make([]byte, len(data)))
		a.ok(nil, os.Chtimes(path, info.ModTime(), info.ModTime()))
	}
	a.note("project:new", "n")
	*a.read, *b.read = 0, 0
	sent, received, echo := a.exchange(), b.exchange(), b.exchange()
	if sent.Sent != 1 || received.Received != 1 || echo.Sent != 0 || len(sent.Skipped)+len(received.Skipped) > 0 {
		t.Errorf("got %+v, %+v and %+v", sent, received, echo)
	}
	if t.Log(*a.read, *b.read); *a.read > 5 || *b.read > 5 {
		t.Errorf("one note made them read %d and %d records", *a.read, *b.read)
	}
	if a.HasNews() || a.Lags(t.Context()) || b.HasNews() || b.Lags(t.Context()) {
		t.Error("they do not come to rest")
	}
}

func TestAPurgeReachesTheFolderAndItsLateCopies(t *testing.T) {
	a, b := twoLaptops(t)
	a.note(graph.User, "kept", "secret")
	a.exchange()
	b.exchange()
	old := a.files()
	b.purge(graph.User, "secret")
	if b.exchange(); b.folderHolds("text of secret") || !b.folderHolds("text of kept") {
		t.Fatal("the purge did not take just its own text from the folder")
	}
	a.exchange()
	a.exchange()
	for path, data := range old {
		a.put(strings.Replace(path, ".age", " (conflicted copy).age", 1), data)
	}
	if a.exchange(); a.folderHolds("text of secret") {
		t.Error("a copy keeps the text")
	}
	b.exchange()
	for _, l := range []laptop{a, b, a.another()} {
		l.has("user kept")
	}
}

func TestHalfCopiedAndDoubledFilesDoNoHarm(t *testing.T) {
	a, b := twoLaptops(t)
	a.note(graph.User, "one")
	a.exchange()
	for path, data := range a.files() {
		for _, cut := range []int{0, 30, len(data) - 1} {
			a.put(path, data[:cut])
			if result := b.exchange(); len(result.Skipped) != 1 || result.Received != 0 || b.HasNews() {
				t.Fatalf("cut at %d: %+v", cut, result)
			}
		}
		a.put(path, data)
		b.exchange()
		a.put(path+".sync-conflict", data)
	}
	if result := b.exchange(); result.Received+result.Sent+len(result.Skipped) > 0 {
		t.Errorf("a copy gave %+v", result)
	}
	b.has("user one")
}

func TestLossesAreMadeGood(t *testing.T) {
	for name, lose := range map[string]func(a laptop, path string){
		"deleted": func(a laptop, path string) { a.ok(nil, os.Remove(path)) },
		"damaged": func(a laptop, path string) { a.put(path, []byte("x")) },
	} {
		t.Run(name, func(t *testing.T) {
			a, b := twoLaptops(t)
			a.note(graph.User, "one")
			a.exchange()
			for path := range a.files() {
				lose(a, path)
			}
			a.exchange()
			b.exchange()
			b.has("user one")
		})
	}
	t.Run("restored backup", func(t *testing.T) {
		a, b := twoLaptops(t)
		a.note(graph.User, "one")
		backup, err := os.ReadFile(a.path)
		a.ok(nil, err)
		a.note(graph.User, "two")
		a.exchange()
		a.put(a.path, backup)
		a.note(graph.User, "three") // which takes the number that two had
		a.exchange()
		b.exchange()
		a.has("user one", "user three", "user two")
		b.has(a.episodes()...)
	})
}

func TestSmallFilesAreJoined(t *testing.T) {
	a, b := twoLaptops(t)
	for _, id := range numbered(joinedFiles + 2) {
		a.note(graph.User, id)
		if a.exchange(); id == "old9" {
			b.exchange()
		}
	}
	if result := b.exchange(); len(a.files()) != 3 || result.Received != joinedFiles+2-10 || result.Sent != 0 {
		t.Errorf("%d files gave %+v", len(a.files()), result)
	}
	b.has(a.episodes()...)
}

func TestAMoveIsFollowed(t *testing.T) {
	a, b := twoLaptops(t)
	a.note("project:old", "one")
	a.note(graph.User, "misplaced")
	a.exchange()
	b.exchange()
	a.ok(a.Graph.Move(t.Context(), "project:old", "project:new", false))
	a.ok(a.Graph.Move(t.Context(), graph.User, "project:new", false))
	b.note("project:old", "two")
	b.note(graph.User, "personal")
	for range 3 {
		a.exchange()
		b.exchange()
	}
	for _, l := range []laptop{a, b, a.another()} {
		l.has("project:new misplaced", "project:new one", "project:new two", "user personal")
	}
	if a.exchange().Sent+b.exchange().Sent > 0 {
		t.Error("they do not come to rest")
	}
}

func TestLaptopsConverge(t *testing.T) {
	for seed := range uint64(3) {
		a, b := twoLaptops(t)
		laptops, random := []laptop{a, b, a.another()}, rand.New(rand.NewPCG(seed, 0))
		var live, purged []string
		for step := range 40 {
			l := laptops[random.IntN(len(laptops))]
			switch held, dice := l.episodes(), random.IntN(10); {
			case dice < 4:
				scope := graph.Scope(fmt.Sprint("project:p", random.IntN(3)))
				l.note(scope, fmt.Sprint("n", step))
				live = append(live, fmt.Sprint(scope, " n", step))
			case dice == 4 && len(held) > 0:
				episode := held[random.IntN(len(held))]
				scope, id, _ := strings.Cut(episode, " ")
				l.purge(graph.Scope(scope), id)
				live, purged = slices.DeleteFunc(live, func(e string) bool { return e == episode }), append(purged, id)
			default:
				l.exchange()
			}
		}
		for _, l := range slices.Concat(laptops, laptops) {
			l.exchange()
		}
		for _, l := range append(laptops, a.another()) {
			l.has(slices.Sorted(slices.Values(live))...)
		}
		for _, id := range purged {
			if a.folderHolds("text of " + id + ".") {
				t.Errorf("seed %d: the folder still has %s", seed, id)
			}
		}
	}
}

func TestAKeyAsPeopleSaveIt(t *testing.T) {
	key, _ := age.GenerateHybridIdentity()
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + key.String() + "\r\n")) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{string(wide), "\uFEFF " + key.String() + "\r\n", "# mine\n" + strings.ToLower(key.String())} {
		if got, err := parseKey(text); err != nil || got.String() != key.String() {
			t.Errorf("%q: %v", text, err)
		}
	}
	if _, err := parseKey(key.String()[:60]); err == nil || strings.Contains(err.Error(), key.String()[20:34]) {
		t.Errorf("half a key gave %v", err)
	}
}

// BenchmarkOneNote carries one note from a laptop to another, in stores of several sizes.
func BenchmarkOneNote(bench *testing.B) {
	for _, size := range []int{100, 10_000} {
		bench.Run(fmt.Sprint(size), func(bench *testing.B) {
			a, b := twoLaptops(bench)
			a.note(graph.User, numbered(size)...)
			a.exchange()
			b.exchange()
			*a.read, *b.read = 0, 0
			for i := 0; bench.Loop(); i++ {
				a.note(graph.User, fmt.Sprint("new", i))
				a.exchange()
				b.exchange()
			}
			bench.ReportMetric(float64(*a.read+*b.read)/float64(bench.N), "records/op")
		})
	}
}
