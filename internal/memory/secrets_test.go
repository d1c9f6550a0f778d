package memory

import (
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
)

// unredacted returns a store as an older version may have left it: a made-up password is in an episode, bare in a
// claim read from it, and in the retraction of that claim.
func unredacted(t *testing.T) trial {
	m, ctx := newTrial(t), t.Context()
	episode := graph.Episode{ID: "old", Scope: graph.User, Text: "Ada owns billing. Log in as ada / hunter2 there."}
	outcome, err := m.store.Graph.Add(ctx, []graph.Episode{episode})
	m.ok(err)
	m.ok(m.store.Graph.AddReadings(ctx, []write.ScopedReading{{Scope: graph.User, Reading: graph.Reading{
		Episode: "old", Revision: outcome.Unread[0].Revision, Extractor: "rules", Claims: []graph.Claim{
			{Subject: "Ada", Predicate: "owns", Object: "billing", Quote: "Ada owns billing."},
			{Subject: "Ada", Predicate: "types", Object: "hunter2", Quote: "hunter2 there."},
		},
	}}}))
	facts, err := ops.Facts.Call(ctx, m, ops.View{}, graph.Filter{Entity: "hunter2"})
	m.ok(err)
	m.ok(ops.Retract.Call(ctx, m, ops.View{}, ops.ID{ID: facts[0].ID}))
	return m
}

func (m trial) wantScrubbed() {
	m.t.Helper()
	m.ok(m.store.Graph.Check(m.t.Context()))
	if got := m.counts(); m.onDisk("hunter2") || got.Facts != 1 || got.Pending != 0 {
		m.t.Errorf("%+v in\n%s", got, m.exported(ops.View{}, "log"))
	}
}

func TestAnImportedLogIsRedacted(t *testing.T) {
	m, log := newTrial(t), unredacted(t).exported(ops.View{}, "log")
	for _, want := range []int{3, 0} {
		got, err := m.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromReader(strings.NewReader(log), "log"))
		if err != nil || got.Records != want || got.Redacted == 0 {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	m.wantScrubbed()
}

func TestStoredSecretsAreFoundAndErased(t *testing.T) {
	m, ctx := unredacted(t), t.Context()
	if found, err := m.store.FindSecrets(ctx); err != nil || found.Count != 1 || found.Episodes[0].ID != "old" {
		t.Fatalf("found %+v, %v", found, err)
	}
	m.ok(m.store.EraseSecrets(ctx))
	m.wantScrubbed()
	if found, err := m.store.FindSecrets(ctx); err != nil || found.Count != 0 {
		t.Errorf("still found %+v, %v", found, err)
	}
}
