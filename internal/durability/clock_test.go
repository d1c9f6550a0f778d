//go:build unix

package durability

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// rememberAt writes as if the clock said now. To every later command, the clock has jumped.
func (h home) rememberAt(now time.Time, text string) {
	h.t.Helper()
	g := write.New(bolt.New(h.store()))
	g.Clock = func() time.Time { return now }
	_, err := g.Add(h.t.Context(), []graph.Episode{{Scope: "user", Text: text}})
	must(h.t, err)
}

// log returns the exported log, and its records.
func (h home) log() (text string, records []graph.Record) {
	h.t.Helper()
	text = h.run("export", "--format", "log")
	for line := range strings.Lines(text) {
		record, err := derive.ParseRecord([]byte(line))
		must(h.t, err)
		records = append(records, record)
	}
	return text, records
}

func TestClockJumpsBack(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.rememberAt(time.Now().AddDate(0, 1, 0), "Said before the jump.")
	h.ends(h.witness("first"), 0, "clock is behind")
	h.finish(h.witness("second"))
	h.holds("first", "second")
	h.run("rebuild")
	h.run("check")
	_, records := h.log()
	for i, r := range records[1:] {
		if before := records[i]; r.Known <= before.Known || r.Stamp.Compare(before.Stamp) <= 0 {
			t.Errorf("time ran backwards, from %+v to %+v", before, r)
		}
	}
}

func TestRecordsFromTheFarFutureAreRefused(t *testing.T) {
	t.Parallel()
	h, other := newHome(t), newHome(t)
	h.finish(h.witness("first"))
	other.rememberAt(time.Now().AddDate(500, 0, 0), "Said under a wrong clock.")
	text, _ := other.log()
	h.write("log.jsonl", text)
	sync := []string{"sync", h.path("folder"), "--scope", "user", "--scope", witnesses}
	other.run(sync[:4]...) // it has no witnesses
	h.refuses([]string{"ingest", "log.jsonl"}, "ahead of this machine's clock")
	h.ends(h.start(nil, sync...), 1, "Skipped", "ahead of this machine's clock")
	third := newHome(t)
	third.ends(third.start(nil, sync...), 1, "Skipped")
	third.holds("first")             // which the wrong clock did not keep from being sent
	other.run("salvage", "saved.db") // its own records are never lost to a store
	if saved := other.run("export", "--format", "log", "--db", "saved.db"); saved != text {
		t.Errorf("salvaged %s, want %s", saved, text)
	}
}

func TestKnowledgeTimeIsNotImportedFromTheFuture(t *testing.T) {
	t.Parallel()
	h, other := newHome(t), newHome(t)
	other.finish(other.witness("first"))
	text, _ := other.log()
	h.write("log.jsonl", regexp.MustCompile(`"known_at":"\d+`).ReplaceAllString(text, `"known_at":"2999`))
	h.run("ingest", "log.jsonl")
	h.finish(h.witness("second"))
	h.holds("first", "second")
	_, records := h.log()
	for _, r := range records {
		if r.Known > temporal.At(time.Now()) {
			t.Errorf("record known at %s", r.Known.Time())
		}
	}
}
