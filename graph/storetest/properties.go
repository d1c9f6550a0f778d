package storetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

const (
	historiesPerStore = 500
	replayEvery       = 20 * historiesPerStore // replays cost several times as much as all the rest
)

// Properties writes random histories through a [write.Graph], and compares their facts with a naive oracle's. Each
// call of newStore makes an empty store, and returns a function that opens it, at first and after each Close.
//
// YORE_HISTORIES sets the number of histories, and YORE_SEED the seed of the first.
func Properties(t *testing.T, newStore func(*testing.T) (open func() graph.Store)) {
	first, count := setting(t, "YORE_SEED", 1), setting(t, "YORE_HISTORIES", 300)
	for from := first; from < first+count; from += historiesPerStore {
		t.Run(fmt.Sprint("Seed", from), func(t *testing.T) {
			t.Parallel()
			var histories []history
			for seed := from; seed < min(from+historiesPerStore, first+count); seed++ {
				histories = append(histories, newHistory(seed))
			}
			try := func(histories ...history) error {
				r := trial{ctx: t.Context(), histories: histories, replay: (from-first)%replayEvery == 0}
				return r.run(newStore(t), newStore(t))
			}
			if err := try(histories...); err != nil {
				t.Fatal(shrunk(err, try))
			}
		})
	}
}

func setting(t *testing.T, name string, otherwise uint64) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(name), fmt.Sprint(otherwise)), 10, 64)
	if err != nil {
		t.Fatalf("%s must be a whole number: %v", name, err)
	}
	return n
}

// A mismatch is a history whose facts are not as they should be.
type mismatch struct {
	history   history
	when      string
	got, want []string
}

func (m *mismatch) Error() string {
	return fmt.Sprintf("YORE_SEED=%d YORE_HISTORIES=1 fails %s:\n%v\ngot:\n%s\nwant:\n%s",
		m.history.seed, m.when, m.history, strings.Join(m.got, "\n"), strings.Join(m.want, "\n"))
}

// shrunk drops from a mismatch each claim without which it is still one.
func shrunk(err error, try func(...history) error) error {
	var m *mismatch
	if !errors.As(err, &m) {
		return err
	}
	for i := len(m.history.claims) - 1; i >= 0; i-- {
		if smaller, ok := errors.AsType[*mismatch](try(m.history.without(i))); ok {
			m = smaller
		}
	}
	return m
}

// A trial is many histories in one store, each in a scope of its own.
type trial struct {
	ctx       context.Context
	histories []history
	graph     *write.Graph
	step      int
	replay    bool // check, rebuild, export and import too
}

// asOf lies among the dates of the histories.
var asOf = temporal.At(time.Date(2020, time.January, 5, 0, 0, 0, 0, time.UTC))

// clock returns the time at which a step begins.
func clock(step int) time.Time { return time.Date(2021, time.January, 1, step, 0, 0, 0, time.UTC) }

func (r *trial) use(store graph.Store) {
	r.graph = write.New(store)
	r.graph.Clock = func() time.Time { return clock(r.step) }
}

func (r *trial) run(open, openCopy func() graph.Store) (err error) {
	r.use(open())
	defer func() { err = errors.Join(err, r.graph.Close()) }()
	for ; r.step < steps; r.step++ {
		if err := r.write(); err != nil {
			return err
		}
		if r.step%5 == 0 {
			if err := r.graph.Close(); err != nil {
				return err
			}
			r.use(open())
		}
	}
	if err := r.verify("as written"); err != nil {
		return err
	}
	if !r.replay {
		return nil
	}
	if _, err := r.graph.Check(r.ctx); err != nil {
		return err
	}
	if err := cmp.Or(r.graph.Rebuild(r.ctx), r.verify("after a rebuild")); err != nil {
		return err
	}
	return cmp.Or(r.moveTo(openCopy()), r.verify("after export and import"))
}

// write adds the episodes of a step in one batch, then makes its corrections.
func (r *trial) write() error {
	var episodes []graph.Episode
	for _, h := range r.histories {
		episodes = append(episodes, h.episodes(h.scope(), func(step int) bool { return step == r.step })...)
		if h.beyond && r.step == 0 {
			episodes = append(episodes, h.episodes(h.twin(), func(int) bool { return true })...)
		}
	}
	if err := r.add(episodes); err != nil {
		return err
	}
	for _, h := range r.histories {
		for _, c := range h.corrections {
			if c.step != r.step {
				continue
			}
			if err := r.correct(h.scope(), c); err != nil {
				return fmt.Errorf("seed %d, %+v: %w", h.seed, c, err)
			}
		}
	}
	return nil
}

// add stores episodes. Some get their claims afterwards from a reading, as those that lack a subject must.
func (r *trial) add(episodes []graph.Episode) error {
	read := map[string][]graph.Claim{}
	name := func(e *graph.Episode) string { return string(e.Scope) + " " + e.ID }
	unowned := func(c graph.Claim) bool { return c.Subject == "" }
	for i := range episodes {
		if e := &episodes[i]; e.ID == episodeID(3) || slices.ContainsFunc(e.Facts, unowned) {
			read[name(e)], e.Facts, e.Text = e.Facts, nil, "Notes."
		}
	}
	outcome, err := r.graph.Add(r.ctx, episodes)
	if err != nil {
		return err
	}
	var readings []write.ScopedReading
	for _, u := range outcome.Unread {
		reading := graph.Reading{Episode: u.Episode.ID, Revision: u.Revision, Extractor: "rules"}
		reading.Claims = read[name(&u.Episode)]
		readings = append(readings, write.ScopedReading{Scope: u.Episode.Scope, Reading: reading})
	}
	_, err = r.graph.AddReadings(r.ctx, readings)
	return err
}

func (r *trial) correct(scope graph.Scope, c correction) (err error) {
	switch c.kind {
	case "retract":
		_, err = r.graph.Retract(r.ctx, []graph.Scope{scope}, episodeID(c.episode))
	case "restore":
		_, err = r.graph.Restore(r.ctx, []graph.Scope{scope}, episodeID(c.episode))
	case "declare":
		_, err = r.graph.Declare(r.ctx, scope, "stocks", true, false)
	default:
		for alias, into := range merged {
			if c.kind == "merge" && err == nil {
				_, err = r.graph.Merge(r.ctx, scope, alias, into, false)
			} else if err == nil {
				_, err = r.graph.Split(r.ctx, scope, alias, false)
			}
		}
	}
	return err
}

// moveTo exports the log as lines, and goes on with an empty store that has imported them.
func (r *trial) moveTo(store graph.Store) error {
	var records []graph.Record
	for record, err := range r.graph.Log(r.ctx, nil, temporal.Forever) {
		line, lineErr := record.Line()
		parsed, parseErr := derive.ParseRecord(line)
		if err := cmp.Or(err, lineErr, parseErr); err != nil {
			return err
		}
		records = append(records, parsed)
	}
	closed := r.graph.Close()
	r.use(store)
	_, err := r.graph.Import(r.ctx, records, false)
	return cmp.Or(closed, err)
}

// verify compares the facts with the oracle's, as they are known at the end and as they were known halfway.
func (r *trial) verify(when string) error {
	for _, step := range []int{steps - 1, steps/2 - 1} {
		facts, err := r.facts(temporal.At(clock(step+1)) - 1)
		if err != nil {
			return err
		}
		for _, h := range r.histories {
			want := facts[h.twin()]
			if !h.beyond {
				want = h.want(step, asOf)
			} else if step < steps-1 {
				continue
			}
			if got := facts[h.scope()]; !slices.Equal(got, want) {
				return &mismatch{h, fmt.Sprintf("%s, as known at step %d", when, step), got, want}
			}
		}
	}
	return nil
}

// facts returns the facts of each scope that hold at some time, in the oracle's form.
func (r *trial) facts(knownAt temporal.Instant) (map[graph.Scope][]string, error) {
	scopes, err := r.graph.Scopes(r.ctx)
	if err != nil {
		return nil, err
	}
	lines := map[graph.Scope][]string{}
	for _, scope := range scopes {
		view := graph.View{Scopes: []graph.Scope{scope}, AsOf: asOf, KnownAt: knownAt, All: true}
		for f, err := range r.graph.Facts(r.ctx, view, graph.Filter{}) {
			if err != nil {
				return nil, err
			}
			if !f.Valid.Empty() {
				triple := strings.ToLower(f.Subject + " " + f.Predicate + " " + f.Object + " @" + f.Context)
				line := factLine(triple, int64(f.Valid.From), int64(f.Valid.Until), f.Status == graph.Disputed)
				lines[scope] = append(lines[scope], line)
			}
		}
		slices.Sort(lines[scope])
	}
	return lines, nil
}
