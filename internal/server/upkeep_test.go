package server

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/testenv"
)

func TestOneOfTheServersDreams(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), testenv.Postgres(t)
	chosen := ops.Options{Extractor: ops.None, Embedder: ops.NoModel, Stateless: true}
	worker := func() *local.Store { // as a server that has just started
		m := memory.Open(database, chosen)
		t.Cleanup(func() { _ = m.Close() })
		return storeOf(m)
	}
	idle := chosen
	idle.NoDream = true
	m := join(t, database, idle, Options{Token: operatorToken})
	ana, ben := m.person("ana"), m.person("ben")
	shared, err := storeOf(m.memory).Database()
	m.must(err)
	state := shared.State(ctx)
	lastDream := func() (last time.Time) {
		m.must(state.Read("dream", &last))
		return last
	}
	wantBatches := func(when string, want int) {
		t.Helper()
		if batches, err := worker().Dreams(ctx); err != nil || len(batches) != want {
			t.Fatalf("%s there are the batches %v, want %d: %v", when, batches, want, err)
		}
	}
	for i := range 5 {
		ana.call(200, "/v1/episodes", encode(object{"id": fmt.Sprint(i), "scope": "user", "turns": []object{
			{"speaker": graph.SpeakerAssistant, "text": "Pushed."}, {"speaker": graph.SpeakerUser, "text": "Never push to main."},
		}}))
	}

	m.must(worker().DoTasks(ctx, ops.Observer{}))
	if wantBatches("at first", 0); lastDream().IsZero() {
		t.Fatal("the clock was not started")
	}

	yesterday := time.Now().Add(-25 * time.Hour)
	m.must(state.Write("dream", yesterday))
	_, release, err := worker().Graph.ReserveTask(ctx, "dream")
	m.must(err)
	m.must(worker().DoTasks(ctx, ops.Observer{}))
	if _, err := worker().Dream(ctx, local.DreamOptions{}); !errors.Is(err, graph.ErrBusy) {
		t.Errorf("a dream beside another gives %v", err)
	}
	wantBatches("while another server dreams", 0)
	release()

	join(t, database, chosen, Options{})
	join(t, database, chosen, Options{})
	m.await("a dream", func() bool { return lastDream().After(yesterday) })
	wantBatches("after two servers have started", 1)
	dreamt := lastDream()
	if m.must(worker().DoTasks(ctx, ops.Observer{})); !lastDream().Equal(dreamt) {
		t.Error("a third server dreamt again")
	}
	for who, want := range map[*client]bool{ana: true, ben: false} {
		if _, got := who.send("/v1/recall", `{"query": "push to main", "scopes": ["user"]}`); strings.Contains(got, "dream-") != want {
			t.Errorf("whether the lesson is found should be %v: %s", want, got)
		}
	}
}

func TestWhatIsOpenedAtOneServerCountsAtAnother(t *testing.T) {
	t.Parallel()
	first := startTeam(t)
	second := join(t, first.database, ops.Options{Extractor: ops.None}, Options{})
	ana, ben := first.person("ana", "org"), first.person("ben", "org")
	for _, id := range []string{"alder", "birch"} {
		ana.call(200, "/v1/episodes", encode(object{"id": id, "scope": "org", "at": "2025-01-01T00:00:00Z", "text": "Deploy notes: " + id}))
	}
	wantFirst := func(who *client, episode string) {
		t.Helper()
		second.with(who.token).expect(episode, "/v1/recall", `{"query": "deploy notes", "scopes": ["org"]}`,
			"results", 0, "sources", 0, "episode")
	}
	wantFirst(ana, "birch")
	ana.call(200, "/v1/show?id=alder&scope=org", "")
	wantFirst(ana, "alder")
	wantFirst(ben, "birch")
}
