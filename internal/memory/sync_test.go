package memory

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/exchange"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

// A machine is a store with the folder that it syncs with.
type machine struct {
	*Memory
	t   *testing.T
	dir string
}

func newMachine(t *testing.T, dir string) machine {
	return machine{Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.Rules, Embedder: ops.NoModel}), t, dir}
}

func twoMachines(t *testing.T) (a, b machine) {
	dir := filepath.Join(t.TempDir(), "exchange")
	return newMachine(t, dir), newMachine(t, dir)
}

func (m machine) ok(_ any, err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) syncWith(opts exchange.Options) exchange.Result {
	m.t.Helper()
	result, err := m.Sync(m.t.Context(), m.dir, opts)
	m.ok(nil, err)
	return result
}

func (m machine) sync() exchange.Result {
	return m.syncWith(exchange.Options{Scopes: []graph.Scope{graph.User}})
}

func (m machine) note(id, text string) {
	m.ok(m.Remember(m.t.Context(), graph.Episode{ID: id, Text: text}, ops.WriteOptions{}))
}

func (m machine) purge(id string) {
	m.ok(purge(m.t.Context(), m, write.Selection{Episodes: []string{id}}))
}

func (m machine) holds(text string) bool { return strings.Contains(m.log(), text) }

func (m machine) log() string {
	var log bytes.Buffer
	m.ok(nil, ops.Export.Copy(m.t.Context(), m, ops.View{}, ops.ExportIn{Format: ops.LogFormat}, &log))
	return log.String()
}

// files returns the content of the record files in the folder, by path.
func (m machine) files() map[string]string {
	files := map[string]string{}
	m.ok(nil, filepath.WalkDir(m.dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".jsonl") {
			var data []byte
			data, err = os.ReadFile(path)
			files[path] = string(data)
		}
		return err
	}))
	return files
}

func (m machine) restoreFiles(files map[string]string, change func(string) string) {
	for path, text := range files {
		m.ok(nil, os.WriteFile(path, []byte(change(text)), 0o600))
	}
}

func (m machine) folderHolds(text string) bool { return strings.Contains(fmt.Sprint(m.files()), text) }

func (m machine) timeline() []string {
	facts, err := ops.History.Call(m.t.Context(), m, ops.View{}, graph.Filter{})
	m.ok(nil, err)
	var lines []string
	for _, f := range facts {
		lines = append(lines, fmt.Sprint(f.Subject, "|", f.Predicate, "|", f.Object, f.Valid, f.Status))
	}
	return slices.Sorted(slices.Values(lines))
}

func TestSyncSendsOnlyNamedScopesAndStampsAnew(t *testing.T) {
	a, b := twoMachines(t)
	a.note("home", "Ana lives in Oslo.")
	a.ok(a.Remember(t.Context(), graph.Episode{Scope: graph.Org, Text: "Bo lives in Quito."}, ops.WriteOptions{}))
	if _, err := a.Sync(t.Context(), a.dir, exchange.Options{}); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("a first sync without scopes: %v", err)
	}
	preview := a.syncWith(exchange.Options{Scopes: []graph.Scope{graph.User}, DryRun: true})
	if _, err := os.Stat(a.dir); err == nil || !preview.First || preview.Sent != a.sync().Sent {
		t.Errorf("the preview %+v is wrong, or made the folder", preview)
	}
	if a.folderHolds("Quito") {
		t.Error("a scope that was not named went out")
	}
	a.syncWith(exchange.Options{Scopes: []graph.Scope{graph.User, graph.Org}})
	before := temporal.At(time.Now())
	if b.sync(); !b.holds("Oslo") || b.holds("Quito") {
		t.Error("the wrong scopes came in")
	}
	for record, err := range b.store.Graph.Log(t.Context(), nil, temporal.Forever) {
		if err != nil || record.Known < before {
			t.Errorf("known at %v, before the sync: %v", record.Known, err)
		}
	}
	// Were a file opened, it would be reported.
	b.restoreFiles(b.files(), func(text string) string { return strings.Repeat("x", len(text)) })
	if again := b.syncWith(exchange.Options{}); again.First || again.Sent+again.Received+len(again.Skipped) > 0 {
		t.Errorf("a second run did something: %+v", again)
	}
}

func TestSyncKeepsTranscriptsBack(t *testing.T) {
	a, b := twoMachines(t)
	a.note("home", "Ana lives in Oslo.")
	chat := graph.Episode{ID: "chat", Origin: "codex", Turns: []graph.Turn{{Speaker: "user", Text: "Bo lives in Quito."}}}
	a.ok(a.Remember(t.Context(), chat, ops.WriteOptions{}))
	facts, err := ops.Facts.Call(t.Context(), a, ops.View{}, graph.Filter{})
	if err != nil || len(facts) != 2 {
		t.Fatal(facts, err)
	}
	for _, f := range facts {
		derived := graph.Episode{Origin: "dream", Batch: "1", Cites: []string{f.ID}, Text: "Summary: " + f.Object}
		if a.ok(a.Remember(t.Context(), derived, ops.WriteOptions{})); f.Object == "Quito" {
			a.ok(ops.Retract.Call(t.Context(), a, ops.View{}, ops.ID{ID: f.ID}))
		}
	}
	if a.sync().Withheld == 0 || a.folderHolds("Quito") || !a.folderHolds("Summary: Oslo") {
		t.Errorf("the folder holds %v", a.files())
	}
	if !a.syncWith(exchange.Options{Transcripts: true}).First {
		t.Error("transcripts went without a preview")
	}
	if b.sync(); b.holds("Quito") {
		t.Error("a transcript came in unasked")
	}
	if b.syncWith(exchange.Options{Transcripts: true}); !b.holds("Summary: Quito") {
		t.Error("the transcript did not come")
	}
	a.purge("chat")
	if a.sync(); a.folderHolds("Bo lives") {
		t.Error("a purged transcript stayed in the folder")
	}
}

func TestSyncRetriesADamagedFile(t *testing.T) {
	a, b := twoMachines(t)
	a.note("home", "Ana lives in Oslo.")
	a.sync()
	whole := a.files()
	a.restoreFiles(whole, func(text string) string { return text[:strings.Index(text, "\n")+1] })
	if got := b.sync(); len(got.Skipped) != 1 || b.holds("Oslo") {
		t.Errorf("half a file: %+v", got)
	}
	a.restoreFiles(whole, strings.Clone)
	if got := b.sync(); len(got.Skipped) != 0 || !b.holds("Oslo") {
		t.Errorf("the whole file: %+v", got)
	}
}

func TestSyncDoesNotBringBackWhatWasPurged(t *testing.T) {
	a, b := twoMachines(t)
	a.note("home", "Ana lives in Oslo.")
	a.note("secret", "Bo lives in Quito.")
	a.sync()
	b.sync()
	old := a.files()
	a.purge("secret")
	facts, err := ops.Facts.Call(t.Context(), b, ops.View{}, graph.Filter{})
	b.ok(nil, err)
	for _, f := range facts {
		if f.Object == "Quito" {
			b.ok(ops.Retract.Call(t.Context(), b, ops.View{}, ops.ID{ID: f.ID})) // quotes the fact, and is newer than the purge
		}
	}
	a.sync()
	for _, m := range []machine{b, a, newMachine(t, a.dir)} {
		m.restoreFiles(old, strings.Clone)
		if m.sync(); m.holds("Quito") || m.folderHolds("Quito") || !m.holds("Oslo") {
			t.Errorf("the folder holds %v, and the store %v", m.files(), m.timeline())
		}
	}
}

func TestSyncPassesOnUnknownRecords(t *testing.T) {
	a, b := twoMachines(t)
	record, err := derive.ParseRecord([]byte(
		`{"yore":9,"type":"hunch","scope":"user","clock":"2024-01-01T00:00:00Z","store":"x","body":{"odd":1}}`))
	a.ok(nil, err)
	a.ok(a.store.Graph.Import(t.Context(), []graph.Record{record}, false))
	a.sync()
	b.sync()
	b.dir = t.TempDir()
	if b.sync(); !b.folderHolds(`{"odd":1}`) {
		t.Errorf("the second folder holds %v", b.files())
	}
}

func TestSyncConverges(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			a, b := twoMachines(t)
			machines, random := []machine{a, b, newMachine(t, a.dir)}, rand.New(rand.NewPCG(seed, 0))
			var purged []string
			for step := range 50 {
				purged = append(purged, machines[random.IntN(3)].act(random, step)...)
			}
			a.note("last", "Di lives in Rome.")
			for _, m := range slices.Concat(machines, machines) {
				m.sync()
			}
			files := a.files()
			for _, m := range append(machines, newMachine(t, a.dir)) {
				if m.sync(); !slices.Equal(m.timeline(), a.timeline()) || len(m.timeline()) == 0 {
					t.Errorf("one store has\n%q\nand another\n%q", m.timeline(), a.timeline())
				}
				for _, id := range purged {
					// Its id alone may stay, in a verdict that also bears on another episode.
					trace := regexp.MustCompile(`"id":"` + id + `"|\[{"episode":"` + id + `"[^}]*}+\]`)
					if left := trace.FindString(fmt.Sprint(m.log(), m.files())); left != "" {
						t.Errorf("%s is left after its purge", left)
					}
				}
				m.ok(m.store.Graph.Check(t.Context()))
			}
			if !maps.Equal(files, a.files()) {
				t.Error("the folder has not come to rest")
			}
		})
	}
}

// act does one random thing, and returns the ids of the episodes that it purged.
func (m machine) act(random *rand.Rand, step int) (purged []string) {
	ctx, pick := m.t.Context(), func(words ...string) string { return words[random.IntN(len(words))] }
	person := func() string { return pick("Ana", "Bo", "Cy") }
	facts, err := ops.History.Call(ctx, m, ops.View{}, graph.Filter{})
	m.ok(nil, err)
	switch action := random.IntN(10); {
	case action < 3:
		m.sync()
	case action < 7 || len(facts) == 0:
		claim := graph.Claim{Subject: person(), Predicate: "lives_in", Object: pick("Oslo", "Lima", "Quito")}
		at := time.Date(2020, time.Month(step), 1, 0, 0, 0, 0, time.UTC)
		m.ok(m.Assert(ctx, ops.Assertion{Claim: claim, ID: fmt.Sprintf("said-%02d", step), At: at}, ops.WriteOptions{}))
	case action == 7:
		m.ok(ops.Retract.Call(ctx, m, ops.View{}, ops.ID{ID: facts[random.IntN(len(facts))].ID}))
	case action == 8:
		_, err := ops.Merge.Call(ctx, m, ops.View{}, ops.MergeIn{Alias: person(), Into: person()})
		if !errors.Is(err, graph.ErrInvalid) && !errors.Is(err, graph.ErrNotFound) {
			m.ok(nil, err)
		}
	default:
		purged = []string{facts[random.IntN(len(facts))].Sources[0].Episode}
		m.purge(purged[0])
	}
	return purged
}

func TestSyncThroughGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("git is not installed")
	}
	root := t.TempDir()
	git := func(dir string, args ...string) {
		t.Helper()
		settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.autocrlf=true"}
		cmd := exec.CommandContext(t.Context(), "git", append(settings, args...)...)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+filepath.Join(root, "none"))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	a, b := newMachine(t, filepath.Join(root, "a")), newMachine(t, filepath.Join(root, "b"))
	git(root, "init", "-b", "main", "a")
	git(a.dir, "commit", "--allow-empty", "-m", "start")
	git(root, "clone", "a", "b")
	exchange := func() {
		for _, m := range []machine{a, b} {
			m.sync()
			git(m.dir, "add", "-A")
			git(m.dir, "commit", "--allow-empty", "-m", "sync")
		}
		git(a.dir, "pull", "--no-rebase", "--no-edit", b.dir, "main")
		git(b.dir, "pull", "--no-rebase", "--no-edit", a.dir, "main")
		a.sync()
		b.sync()
	}
	a.note("home", "Ana lives in Oslo.")
	a.note("secret", "Bo lives in Quito.")
	a.note("other secret", "Di lives in Rome.")
	b.note("work", "Cy lives in Lima.")
	if exchange(); !b.folderHolds("\r\n") || len(a.timeline()) != 4 || !slices.Equal(a.timeline(), b.timeline()) {
		t.Fatalf("%q and %q", a.timeline(), b.timeline())
	}
	a.purge("secret") // both replace the same file, each in its own way
	b.purge("other secret")
	exchange()
	exchange()
	for _, m := range []machine{a, b} {
		if len(m.timeline()) != 2 || m.folderHolds("Quito") || m.folderHolds("Rome") {
			t.Errorf("the store has %q, and its folder %v", m.timeline(), m.files())
		}
	}
}

func TestDreamSparesAPreferenceWhoseProjectsAreElsewhere(t *testing.T) {
	a, b := twoMachines(t)
	for _, scope := range []graph.Scope{"project:shop", "project:blog"} {
		a.ok(a.Remember(t.Context(), graph.Episode{ID: "taste", Scope: scope, Text: "I prefer Vitest."}, ops.WriteOptions{}))
	}
	dream := func(m machine, want int) {
		t.Helper()
		if report, err := m.Dream(t.Context(), local.DreamOptions{}); err != nil || len(report.Changes) != want {
			t.Fatalf("got %+v, %v, want %d changes", report.Changes, err, want)
		}
	}
	dream(a, 1)
	if a.sync(); b.sync().Received != 1 {
		t.Fatal("the preference did not travel")
	}
	dream(b, 0)
	a.ok(a.store.Graph.Retract(t.Context(), []graph.Scope{"project:blog"}, "taste"))
	dream(a, 1)
}
