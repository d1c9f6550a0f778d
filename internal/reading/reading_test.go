package reading

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

// parrot is a made-up model. It reads each turn as "subject verb object", and takes every later claim about a subject
// to replace the earlier ones.
type parrot struct {
	reads, comparisons     int
	readFault, settleFault error
}

func (*parrot) Name() string  { return "parrot" }
func (*parrot) IsModel() bool { return true }

func (p *parrot) Propose(_ context.Context, in extract.Input) (proposal extract.Proposal, _ error) {
	p.reads++
	for _, t := range extract.Sources(in.Episode) {
		w := strings.Fields(strings.TrimSuffix(t.Text, "."))
		if len(w) < 3 {
			return proposal, errors.New("no reply")
		}
		proposal.Claims = append(proposal.Claims, graph.Claim{Subject: w[0], Predicate: w[1], Object: w[2], Quote: t.Text})
	}
	return proposal, p.readFault
}

func (p *parrot) Compare(_ context.Context, cases []graph.Case) ([]extract.Opinion, error) {
	p.comparisons++
	opinions := []extract.Opinion{}
	for _, c := range cases {
		for _, other := range c.Near {
			later, earlier := &c.Exhibit, &other
			if later.Said < earlier.Said {
				later, earlier = earlier, later
			}
			if other.Subject == c.Subject {
				opinions = append(opinions, extract.Opinion{Finding: graph.Replaces, Later: later, Earlier: earlier, Quote: later.Quote})
			}
		}
	}
	return opinions, p.settleFault
}

type bench struct {
	*testing.T
	Run
	model *parrot
	retry bool
}

var scopes = []graph.Scope{graph.User}

func newBench(t *testing.T) bench {
	g := write.New(bolt.New(filepath.Join(t.TempDir(), "yore.db")))
	return bench{t, Run{Graph: g, Observer: ops.Observer{}.Complete(), Receipt: &ops.Receipt{}}, &parrot{}, false}
}

// converse saves a captured session with an exchange for each text.
func (b bench) converse(name string, at time.Time, texts ...string) {
	after := ""
	for i, text := range texts {
		e := graph.Episode{
			ID: fmt.Sprint(name, i), Scope: graph.User, At: at.Add(time.Duration(i) * time.Second), Origin: "host", After: after,
			Turns: []graph.Turn{{ID: "t", Speaker: graph.SpeakerUser, Text: text}},
		}
		if _, err := b.Graph.Add(b.Context(), []graph.Episode{e}); err != nil {
			b.Fatal(err)
		}
		after = e.ID
	}
}

// work runs the model over all that is pending, and compares what then holds and waits.
func (b bench) work(wantPending int, want ...string) {
	b.Helper()
	r := &reader{Run: b.Run, job: job{scopes: scopes, last: 1 << 62, retry: b.retry}}
	if err := (&modelReader{reader: r, model: b.model}).run(b.Context()); err != nil {
		b.Fatal(err)
	}
	var got []string
	view := graph.View{Scopes: scopes, AsOf: temporal.At(time.Now().Add(time.Hour)), KnownAt: temporal.Forever}
	for f, err := range b.Graph.Facts(b.Context(), view, graph.Filter{}) {
		if err != nil {
			b.Fatal(err)
		}
		got = append(got, f.Text())
	}
	slices.Sort(got)
	if backlog, err := b.Graph.Pending(b.Context(), scopes); err != nil || backlog.Pending != wantPending || !slices.Equal(got, want) {
		b.Errorf("%q hold and %d wait, %v; want %q and %d", got, backlog.Pending, err, want, wantPending)
	}
}

var march, june = time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC), time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)

func TestAChangeOfMindIsSettledInEitherOrderOfArrival(t *testing.T) {
	texts := map[time.Time]string{march: "Billing uses Redis.", june: "Billing uses Valkey."}
	for _, order := range [][]time.Time{{march, june}, {june, march}} {
		b := newBench(t)
		b.converse("a", order[0], texts[order[0]])
		b.work(0, strings.TrimSuffix(texts[order[0]], "."))
		b.converse("b", order[1], texts[order[1]])
		b.work(0, "Billing uses Valkey")
	}
}

func TestASessionCostsOneCallForEachStepOnceItIsQuiet(t *testing.T) {
	b := newBench(t)
	b.converse("a", time.Now(), "Billing uses Redis.", "Search uses Solr.", "Billing uses Valkey.")
	b.QuietSince = time.Now().Add(-QuietTime)
	if b.work(3, "Billing uses Redis", "Billing uses Valkey", "Search uses Solr"); b.model.reads > 0 {
		t.Error("the model read a session that goes on")
	}
	b.QuietSince = time.Now().Add(time.Minute)
	if b.work(0, "Billing uses Valkey", "Search uses Solr"); b.model.reads != 1 || b.model.comparisons != 1 {
		t.Errorf("the model was called so often: %+v", b.model)
	}
}

func TestAFailedStepStaysPendingAndIsNotPaidForTwice(t *testing.T) {
	b := newBench(t)
	b.converse("a", march, "Billing uses Redis.")
	b.converse("b", june, "Billing uses Valkey.")
	b.model.readFault = extract.ErrUnavailable
	b.work(2, "Billing uses Redis", "Billing uses Valkey") // by the rules
	b.model.readFault, b.model.settleFault = nil, extract.ErrUnavailable
	b.work(2, "Billing uses Redis", "Billing uses Valkey")
	b.model.settleFault = nil
	if b.work(0, "Billing uses Valkey"); b.model.reads != 3 || b.Receipt.Failed != 2 {
		t.Errorf("%d reads and %d failures, want 3 and 2", b.model.reads, b.Receipt.Failed)
	}
}

func TestTextsThatAlwaysFailHoldUpNoOthers(t *testing.T) {
	b := newBench(t)
	b.converse("a", march, "Billing uses Redis.")
	b.converse("b", june, "Billing uses Valkey.")
	for i := range maxFailures {
		b.converse(fmt.Sprint("bad", i), june.AddDate(0, 1, i), "Gibberish.")
	}
	b.work(2+maxFailures, "Billing uses Redis", "Billing uses Valkey")
	b.work(maxFailures, "Billing uses Valkey")
}

func TestATextThatAlwaysFailsIsGivenUpOn(t *testing.T) {
	b := newBench(t)
	b.converse("a", march, "Billing uses Redis.", "Gibberish.")
	for range graph.MaxTries + 2 {
		b.work(2, "Billing uses Redis") // by the rules
	}
	if backlog, err := b.Graph.Pending(t.Context(), scopes); err != nil || backlog.GivenUp != 2 || b.Receipt.Failed != graph.MaxTries {
		t.Errorf("after %d tries there is %+v, %v", b.Receipt.Failed, backlog, err)
	}
	b.retry = true
	if b.work(2, "Billing uses Redis"); b.Receipt.Failed != graph.MaxTries+1 {
		t.Error("it was not tried again when asked")
	}
}

func TestABrokenModelIsHeldAgainstNoText(t *testing.T) {
	for _, fault := range []error{extract.ErrUnavailable, errors.New("exit status 1")} {
		b := newBench(t)
		b.converse("a", march, "Search uses Solr.")
		b.model.readFault = fault
		for range graph.MaxTries + 2 {
			b.work(1, "Search uses Solr")
		}
		b.model.readFault = nil
		b.work(0, "Search uses Solr")
	}
}
