package memory

import (
	"maps"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
)

func TestMoveKeepsHistoryAndCorrections(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	old, fresh := ops.WriteOptions{Scope: "project:old"}, ops.WriteOptions{Scope: "project:new"}
	for _, episode := range []graph.Episode{residence("a", 2020, "Graz"), residence("b", 2021, "Turku")} {
		m.ok(m.Remember(ctx, episode, old))
	}
	m.ok(ops.Retract.Call(ctx, m, ops.View{Scopes: []graph.Scope{old.Scope}}, ops.ID{ID: "b"}))
	m.ok(m.Remember(ctx, graph.Episode{ID: "c", Text: "Zanzibar."}, old))
	m.ok(purge(ctx, m, write.Selection{Scopes: []graph.Scope{old.Scope}, Episodes: []string{"c"}}))

	before := m.exported(ops.View{}, "log")
	m.ok(ops.MoveScope.Call(ctx, m, ops.View{}, ops.MoveIn{From: old.Scope, To: fresh.Scope}))
	got := m.exported(ops.View{}, "log")
	added, kept := strings.CutPrefix(got, strings.ReplaceAll(before, "project:old", "project:new"))
	if !kept || strings.Count(added, "\n") != 1 || !strings.Contains(added, `"type":"move"`) {
		t.Errorf("the log was\n%s\nand is\n%s", before, got)
	}
	if got, err := m.Remember(ctx, graph.Episode{Text: "Zanzibar."}, fresh); got.Blocked != 1 {
		t.Errorf("purged text came back: %+v, %v", got, err)
	}
	m.ok(m.store.Graph.Check(ctx))
}

func TestMoveSettlesIDsThatCollide(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	for scope, episodes := range map[graph.Scope][]graph.Episode{
		graph.Org: {
			residence("same", 2020, "Graz"), {ID: "read", Text: "The kiosk uses Redis."},
			{ID: "wrong", Text: "The till uses Kafka."}, {ID: "purged", Text: "Kept."},
		},
		graph.User: {
			residence("same", 2020, "Graz"), {ID: "read", Text: "One."}, {ID: "read~2", Text: "Two."},
			{ID: "wrong", Text: "Three."}, {ID: "purged", Text: "Gone."},
		},
	} {
		for _, episode := range episodes {
			m.ok(m.Remember(ctx, episode, ops.WriteOptions{Scope: scope}))
		}
	}
	m.ok(ops.Retract.Call(ctx, m, ops.View{Scopes: []graph.Scope{graph.Org}}, ops.ID{ID: "wrong"}))
	m.ok(purge(ctx, m, write.Selection{Scopes: []graph.Scope{graph.User}, Episodes: []string{"purged"}}))
	move, err := ops.MoveScope.Call(ctx, m, ops.View{}, ops.MoveIn{From: graph.Org, To: graph.User})
	want := map[string]string{"read": "read~3", "wrong": "wrong~2"}
	if err != nil || move.Episodes != 4 || move.Joined != 1 || !maps.Equal(move.Renamed, want) {
		t.Fatalf("got %+v, %v", move, err)
	}
	m.ok(m.store.Graph.Check(ctx))
	other, log := newTrial(t), strings.NewReader(m.exported(ops.View{}, "log"))
	other.ok(other.Ingest(ctx, ops.WriteOptions{ApplyPurges: true}, ingest.FromReader(log, "log")))
	for _, got := range []read.Stats{m.counts(), other.counts()} {
		if got.Episodes != 6 || got.Facts != 2 || got.Pending != 0 {
			t.Errorf("got %+v", got)
		}
	}
}
