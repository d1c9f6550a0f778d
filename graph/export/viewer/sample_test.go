package viewer_test

import (
	"bytes"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/server"
	"github.com/yore/yore/temporal"
)

const (
	scope  = graph.Scope("project:example.com/made-up/atlas")
	markup = `</script><!--<script><img src=x onerror="document.title=1">{{data}}`
)

// journal is a made-up project's log.
const journal = "# Log\n\n" +
	"## 2025-01-10 First deploy\n\nAtlas runs on Python 3.9. Noor owns Atlas. We wired `worker.py` to `queue.yaml`.\n\n" +
	"## 2025-02-03 Tracker\n\nThe tracker polls GitHub every minute.\n\n" +
	"### Limits\n\n| plan | calls |\n|-|-|\n| free | 60 |\n\n- **Throttling** began at noon, says `worker.py`.\n- See `queue.yaml`.\n\n" +
	"### Cache\n\nWe put Memcached in front.\n\n### Lunch\n\nLate.\n\n### Tea\n\nCold.\n\n### Supper\n\nNone at all.\n\n" +
	"## 2025-04-20 Webhooks\n\nWe kept running out of calls, and the tracker now waits for webhooks.\n\n" +
	"## 2025-06-02 Upgrade\n\nWe upgraded Atlas to Python 3.12. Got rid of the Memcached box.\n"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func memoryOf(t testing.TB, lines ...string) *memory.Memory {
	t.Helper()
	m := memory.Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.Rules, Embedder: ops.NoModel, Scope: scope})
	if len(lines) > 0 {
		_, err := m.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromReader(strings.NewReader(strings.Join(lines, "\n")), "sample"))
		check(t, err)
	}
	return m
}

// sampleMemory holds the journal. Its last three entries are as a model would read them.
func sampleMemory(t testing.TB) *memory.Memory {
	t.Helper()
	m, path := memoryOf(t), filepath.Join(t.TempDir(), "DEVLOG.md")
	check(t, os.WriteFile(path, []byte(journal), 0o600))
	_, err := m.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromPath(path))
	check(t, err)
	polling := graph.Claim{
		Subject: "tracker", Predicate: "relies_on", Object: "polling", Kind: graph.Decision,
		Statement: "The tracker polls GitHub.", Quote: "The tracker polls GitHub every minute",
	}
	webhooks := graph.Claim{
		Subject: "tracker", Predicate: "receives", Object: "webhooks", Kind: graph.Decision,
		Statement: "The tracker waits for webhooks, since polling used up its calls.", Quote: "the tracker now waits for webhooks",
	}
	cache := graph.Claim{Subject: "tracker", Predicate: "uses", Object: "Memcached", Quote: "We put Memcached in front"}
	earlier := readAs(t, m, "Tracker", graph.Reading{Claims: []graph.Claim{polling, cache}, Summary: graph.Summary{Done: "Built the tracker."}})
	later := readAs(t, m, "Webhooks", graph.Reading{Claims: []graph.Claim{webhooks}})
	readAs(t, m, "Upgrade", graph.Reading{
		Claims:  []graph.Claim{{Subject: "Atlas", Predicate: "runs_on", Object: "Python 3.12", Quote: "We upgraded Atlas to Python 3.12"}},
		Doubts:  []graph.Doubt{{Name: "Memcached", Quote: "Got rid of the Memcached box"}},
		Summary: graph.Summary{Done: "Upgraded Python.", Open: "Two tests are flaky.", Next: "Drop the poller."},
	})
	earlier.Triple, later.Triple = polling.Triple(), webhooks.Triple()
	_, err = graphOf(t, m).Settle(t.Context(), scope, nil, []graph.Verdict{
		{Finding: graph.Replaces, Later: later, Earlier: earlier, Quote: "now waits for webhooks", By: "a model"},
	}, true)
	check(t, err)
	return m
}

func graphOf(t testing.TB, m *memory.Memory) *write.Graph {
	store, err := m.Store("a test")
	check(t, err)
	return store.Graph
}

// readAs records a model's reading of the entry whose title has a word.
func readAs(t testing.TB, m *memory.Memory, word string, reading graph.Reading) (party graph.Party) {
	t.Helper()
	g := graphOf(t, m)
	for note, err := range g.Notes(t.Context(), m.Resolve(ops.View{})) {
		if check(t, err); strings.Contains(note.Title, word) {
			party = graph.Party{Episode: note.ID, Said: temporal.At(note.At)}
		}
	}
	check(t, g.Read(t.Context(), m.Resolve(ops.View{}), func(s *read.Snapshot) error {
		r, err := s.Revision(derive.EpisodeName{Scope: scope, ID: party.Episode})
		if err == nil {
			reading.Episode, reading.Revision, reading.Extractor, reading.Model = party.Episode, r.Revision(), "a model", true
		}
		return err
	}))
	_, err := g.AddReadings(t.Context(), []write.ScopedReading{{Scope: scope, Reading: reading}})
	check(t, err)
	return party
}

func exportedAs(t testing.TB, m *memory.Memory, in ops.ExportIn) string {
	t.Helper()
	var page bytes.Buffer
	in.Format = "html"
	check(t, ops.Export.Copy(t.Context(), m, ops.View{}, in, &page))
	path := filepath.Join(t.TempDir(), "yore.html")
	check(t, os.WriteFile(path, page.Bytes(), 0o600))
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

func exported(t testing.TB, m *memory.Memory) string {
	return exportedAs(t, m, ops.ExportIn{Passages: true})
}

func served(t testing.TB, m *memory.Memory) string { return servedWithToken(t, m, "") }

func servedWithToken(t testing.TB, m *memory.Memory, token string) string {
	t.Helper()
	listener, err := server.Listen(t.Context(), "127.0.0.1:0", false)
	check(t, err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx, listener, m, server.Options{Token: token}) }()
	t.Cleanup(func() {
		stop()
		check(t, <-done)
	})
	return "http://" + listener.Addr().String() + "/"
}

// inBoth runs a test on the served page and on the exported one.
func inBoth(t *testing.T, m *memory.Memory, test func(browser)) {
	t.Run("served", func(t *testing.T) { test(openBrowser(t, served(t, m))) })
	t.Run("exported", func(t *testing.T) { test(openBrowser(t, exported(t, m))) })
}
