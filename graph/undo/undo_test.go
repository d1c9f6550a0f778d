package undo_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/undo"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

var scopes = []graph.Scope{graph.User}

// A mender changes a made-up memory, which has something for every kind of change.
type mender struct {
	*testing.T
	*write.Graph
}

func claim(subject, predicate, object string) graph.Claim {
	return graph.Claim{Subject: subject, Predicate: predicate, Object: object}
}

func newMender(t *testing.T) mender {
	m := mender{t, write.New(bolt.New(filepath.Join(t.TempDir(), "yore.db")))}
	m.Author = "ana"
	doubtful, polling := claim("atlas", "uses", "Chef"), claim("tracker", "relies_on", "polling")
	doubtful.Doubtful, polling.Statement = true, "The tracker polls."
	episodes := []graph.Episode{
		{ID: "a", Facts: []graph.Claim{claim("api", "listens_on", "80"), claim("Noor", "owns", "api"), polling, doubtful}},
		{ID: "b", Facts: []graph.Claim{claim("edge", "listens_on", "81"), claim("Noor Haddad", "owns", "edge")}},
		{ID: "c", Facts: []graph.Claim{claim("Ines", "lives_in", "Graz")}},
		{ID: "d", Facts: []graph.Claim{claim("tracker", "receives", "webhooks"), claim("edge", "runs_in", "k8s")}},
		{ID: "e", Facts: []graph.Claim{claim("edge", "runs_in", "Kubernetes"), claim("edge", "runs_in", "Nomad")}},
	}
	for i := range episodes {
		episodes[i].Scope, episodes[i].At = graph.User, time.Date(2020+i, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	rival := graph.Episode{ID: "f", Scope: graph.User, At: episodes[2].At, Facts: []graph.Claim{claim("Ines", "lives_in", "Turku")}}
	m.must(m.Add(t.Context(), append(episodes, rival)))
	m.must(m.Settle(t.Context(), graph.User, nil, []graph.Verdict{{
		Finding: graph.Replaces, By: "a model", Quote: "webhooks now",
		Later:   graph.Party{Episode: "d", Triple: episodes[3].Facts[0].Triple(), Said: temporal.At(episodes[3].At)},
		Earlier: graph.Party{Episode: "a", Triple: polling.Triple(), Said: temporal.At(episodes[0].At)},
	}}, true))
	return m
}

func (m mender) must(_ any, err error) {
	if m.Helper(); err != nil {
		m.Fatal(err)
	}
}

func (m mender) view() graph.View { return read.Everything(scopes, temporal.At(time.Now())) }

func (m mender) fact(text string) string {
	for f, err := range m.Facts(m.Context(), m.view(), graph.Filter{}) {
		if m.must(f, err); f.Text() == text {
			return f.ID
		}
	}
	m.Fatalf("no fact says %q", text)
	return ""
}

func (m mender) queue() []review.Item {
	queue, err := review.List(m.Context(), m.Graph.Graph, m.view(), 0)
	m.must(queue, err)
	return queue.Items
}

func (m mender) item(proposal string) string {
	items := m.queue()
	at := slices.IndexFunc(items, func(item review.Item) bool { return item.Proposal == proposal })
	if at < 0 {
		m.Fatalf("no item proposes %q in %+v", proposal, items)
	}
	return items[at].ID
}

func (m mender) unchecked() []read.Verdict {
	list, err := review.Verdicts(m.Context(), m.Graph.Graph, m.view(), 0)
	m.must(list, err)
	return list.Verdicts
}

func (m mender) accept(proposal string) {
	_, _, err := review.Accept(m.Context(), m.Graph, scopes, m.item(proposal))
	m.must(nil, err)
}

// state lists all that a user can see. Predicates that they have parted are not proposed again, so those items are left out.
func (m mender) state() (lines []string) {
	for f, err := range m.Facts(m.Context(), m.view(), graph.Filter{}) {
		m.must(f, err)
		lines = append(lines, fmt.Sprint(f.Text(), " ", f.Status, " ", f.Period()))
	}
	for _, item := range m.queue() {
		if item.Kind != review.Predicate {
			lines = append(lines, item.Proposal)
		}
	}
	for _, v := range m.unchecked() {
		lines = append(lines, v.ID)
	}
	return slices.Sorted(slices.Values(lines))
}

func (m mender) changes(about string) []undo.Change {
	changes, err := undo.List(m.Context(), m.Graph, scopes, undo.Request{About: about})
	m.must(changes, err)
	return changes
}

func TestEveryChangeIsUndoneAndRedone(t *testing.T) {
	for text, change := range map[string]func(m mender){
		"Retracted “Noor owns api”":             func(m mender) { m.must(m.Retract(m.Context(), scopes, m.fact("Noor owns api"))) },
		"Retracted all of “edge listens on 81”": func(m mender) { m.must(m.Retract(m.Context(), scopes, "b")) },
		"Corrected “api listens on 80” to “api listens on 8080”": func(m mender) {
			m.must(m.Correct(m.Context(), scopes, m.fact("api listens on 80"), "8080"))
		},
		"Merged “api” into “edge”":           func(m mender) { m.must(m.Merge(m.Context(), graph.User, "api", "edge", false)) },
		"Merged “k8s” into “Nomad”":          func(m mender) { m.must(m.Merge(m.Context(), graph.User, "k8s", "Nomad", false)) },
		"Made “k8s” a name of its own again": func(m mender) { m.must(m.Split(m.Context(), graph.User, "k8s", false)) },
		"Declared that “lives_in” has many values": func(m mender) {
			m.must(m.Declare(m.Context(), graph.User, "lives_in", false, false))
		},
		"Folded “receives” into “uses”":    func(m mender) { m.must(m.Fold(m.Context(), graph.User, "receives", "uses", false)) },
		"Kept “Ines lives in Graz”":        func(m mender) { m.accept("keep: Ines lives in Graz") },
		"Confirmed “atlas uses Chef”":      func(m mender) { m.accept("confirm: atlas uses Chef") },
		"Merged “Noor” into “Noor Haddad”": func(m mender) { m.accept(`merge: "Noor" into "Noor Haddad"`) },
		"Dismissed the proposal to confirm: atlas uses Chef": func(m mender) {
			m.must(review.Dismiss(m.Context(), m.Graph, scopes, m.item("confirm: atlas uses Chef")))
		},
		"Overturned the verdict that “tracker receives webhooks” replaces “The tracker polls.”": func(m mender) {
			m.must(m.Retract(m.Context(), scopes, m.unchecked()[0].ID))
		},
		"Confirmed the verdict that “tracker receives webhooks” replaces “The tracker polls.”": func(m mender) {
			m.must(review.Confirm(m.Context(), m.Graph, scopes, m.unchecked()[0].ID))
		},
	} {
		t.Run(text, func(t *testing.T) {
			t.Parallel()
			m := newMender(t)
			before := m.state()
			change(m)
			after, made := m.state(), m.changes("")
			if len(made) != 1 || made[0].Text != text || !made[0].Stands || slices.Equal(before, after) {
				t.Fatalf("it left the changes %+v, and the state %q", made, after)
			}
			for i, want := range [][]string{before, after} {
				m.must(undo.Undo(t.Context(), m.Graph, scopes, m.changes("")[0].ID))
				if diff := cmp.Diff(want, m.state()); diff != "" {
					t.Fatalf("after undo %d (-want +got):\n%s", i+1, diff)
				}
				if changes := m.changes(""); len(changes) != i+2 || changes[1].Stands || changes[0].Text == "" {
					t.Fatalf("after undo %d, the changes are %+v", i+1, changes)
				}
			}
			m.must(m.Check(t.Context()))
		})
	}
}

func TestChangesAreUndoneInAnyOrderButNotUnderAnother(t *testing.T) {
	m := newMender(t)
	before := m.state()
	m.must(m.Retract(t.Context(), scopes, m.fact("Noor owns api")))
	m.must(m.Correct(t.Context(), scopes, m.fact("api listens on 80"), "8080"))
	m.must(m.Correct(t.Context(), scopes, m.fact("api listens on 8080"), "8443"))
	made := m.changes("")
	if _, err := undo.Undo(t.Context(), m.Graph, scopes, made[1].ID); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("to undo a correction that was itself corrected gave %v", err)
	}
	for _, i := range []int{2, 0, 1} {
		m.must(undo.Undo(t.Context(), m.Graph, scopes, made[i].ID))
	}
	if diff := cmp.Diff(before, m.state()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestChangesAreFoundFromWhatTheyChanged(t *testing.T) {
	m := newMender(t)
	owns := m.fact("Noor owns api")
	m.must(m.Retract(t.Context(), scopes, owns))
	m.must(m.Correct(t.Context(), scopes, m.fact("api listens on 80"), "8080"))
	m.must(m.Retract(t.Context(), scopes, m.unchecked()[0].ID))
	m.must(m.Merge(t.Context(), graph.User, "Nomad", "Kubernetes", false))
	m.must(m.Retract(t.Context(), scopes, "c"))
	m.Author = "bo"
	for about, want := range map[string]string{
		owns: "Retracted “Noor", m.fact("api listens on 8080"): "Corrected", m.fact("The tracker polls."): "Overturned",
		"nomad": "Merged", "k8s": "Merged", "c": "Retracted all",
	} {
		if got := m.changes(about); len(got) != 1 || !strings.HasPrefix(got[0].Text, want) || got[0].Mine {
			t.Errorf("about %s: got %+v, want %q", about, got, want)
		}
	}
	if got := m.changes(owns); got[0].Fact != owns {
		t.Errorf("the retraction leads to %q, not to its fact", got[0].Fact)
	}
	if got := m.changes(""); len(got) != 0 {
		t.Errorf("another person's changes are listed as one's own: %+v", got)
	}
}

func TestConsolidationIsNobodysChange(t *testing.T) {
	m := newMender(t)
	episodes := []graph.Episode{{ID: "b", Scope: graph.User}}
	m.must(nil, m.Withdraw(t.Context(), episodes, graph.Unfounded))
	m.must(nil, m.Reinstate(t.Context(), episodes))
	if got := m.changes(""); len(got) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnknownChangeCreatesNoStore(t *testing.T) {
	path := filepath.Join(t.TempDir(), "yore.db")
	if _, err := undo.Undo(t.Context(), write.New(bolt.New(path)), scopes, "0123"); !errors.Is(err, graph.ErrNotFound) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("it made a store")
	}
}
