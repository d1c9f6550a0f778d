package yore

import (
	"maps"
	"strings"
	"testing"
)

func TestMoveKeepsHistoryAndCorrections(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	old, fresh := WriteOptions{Scope: "project:old"}, WriteOptions{Scope: "project:new"}
	for _, episode := range []Episode{residence("a", 2020, "Graz"), residence("b", 2021, "Turku")} {
		m.ok(m.Remember(ctx, episode, old))
	}
	m.ok(m.Retract(ctx, []Scope{old.Scope}, "b"))
	m.ok(m.Remember(ctx, Episode{ID: "c", Text: "Zanzibar."}, old))
	m.ok(m.Purge(ctx, Selection{Scopes: []Scope{old.Scope}, Episodes: []string{"c"}}))

	before := m.exported(View{}, "log")
	m.ok(m.MoveScope(ctx, old.Scope, fresh.Scope, MoveOptions{}))
	got := m.exported(View{}, "log")
	added, kept := strings.CutPrefix(got, strings.ReplaceAll(before, "project:old", "project:new"))
	if !kept || strings.Count(added, "\n") != 1 || !strings.Contains(added, `"type":"move"`) {
		t.Errorf("the log was\n%s\nand is\n%s", before, got)
	}
	if got, err := m.Remember(ctx, Episode{Text: "Zanzibar."}, fresh); got.Blocked != 1 {
		t.Errorf("purged text came back: %+v, %v", got, err)
	}
	m.ok(m.Check(ctx))
}

func TestMoveSettlesIDsThatCollide(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	for scope, episodes := range map[Scope][]Episode{
		Org: {
			residence("same", 2020, "Graz"), {ID: "read", Text: "The kiosk uses Redis."},
			{ID: "wrong", Text: "The till uses Kafka."}, {ID: "purged", Text: "Kept."},
		},
		User: {
			residence("same", 2020, "Graz"), {ID: "read", Text: "One."}, {ID: "read~2", Text: "Two."},
			{ID: "wrong", Text: "Three."}, {ID: "purged", Text: "Gone."},
		},
	} {
		for _, episode := range episodes {
			m.ok(m.Remember(ctx, episode, WriteOptions{Scope: scope}))
		}
	}
	m.ok(m.Retract(ctx, []Scope{Org}, "wrong"))
	m.ok(m.Purge(ctx, Selection{Scopes: []Scope{User}, Episodes: []string{"purged"}}))
	move, err := m.MoveScope(ctx, Org, User, MoveOptions{})
	want := map[string]string{"read": "read~3", "wrong": "wrong~2"}
	if err != nil || move.Episodes != 4 || move.Joined != 1 || !maps.Equal(move.Renamed, want) {
		t.Fatalf("got %+v, %v", move, err)
	}
	m.ok(m.Check(ctx))
	other, log := newTrial(t), strings.NewReader(m.exported(View{}, "log"))
	other.ok(other.Ingest(ctx, WriteOptions{ApplyPurges: true}, FromReader(log, "log")))
	for _, got := range []Stats{m.counts(), other.counts()} {
		if got.Episodes != 6 || got.Facts != 2 || got.Pending != 0 {
			t.Errorf("got %+v", got)
		}
	}
}
