package postgres

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/testenv"
	"github.com/yore/yore/temporal"
)

// patient ends a test in which something waits for what cannot happen.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// duringAWrite calls meanwhile while a write to a scope has its number, and is not yet committed.
func duringAWrite(ctx context.Context, s graph.Store, scope graph.Scope, meanwhile func() error) error {
	return errorOf(write.New(s).Commit(ctx, []graph.Scope{scope}, func(c *write.Commit) error {
		return errors.Join(c.WriteBody(graph.TypeDismiss, scope, derive.Dismissal{Item: "late"}), meanwhile())
	}))
}

func logOf(ctx context.Context, s graph.Store, after read.Mark, scopes ...graph.Scope) (seqs []uint64, _ error) {
	for record, err := range write.New(s).LogAfter(ctx, scopes, after) {
		if err != nil {
			return nil, err
		}
		seqs = append(seqs, record.Seq)
	}
	return seqs, nil
}

// until returns once a statement yields true.
func until(ctx context.Context, t *testing.T, url, sql string) error {
	for ctx.Err() == nil && !ask[bool](t, url, sql) {
		time.Sleep(time.Millisecond)
	}
	return ctx.Err()
}

const someoneWaits = "select exists (select from pg_stat_activity where datname = current_database() and wait_event = 'advisory')"

func TestOtherScopesDoNotWaitForAWrite(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), patient(t)
	s := storeAt(t, url)
	succeed(t, addNote(ctx, s, shop, "alder"))
	for name, other := range map[string]*Store{"here": s, "elsewhere": storeAt(t, url)} {
		g, from, to := write.New(other), graph.Scope("project:"+name), graph.Scope("agent:"+name)
		succeed(t, duringAWrite(ctx, s, shop, func() error {
			wantNotes(t, other, shop, "alder")
			return errors.Join(
				addNote(ctx, other, from, "birch"), addNote(ctx, other, from, "cedar"), addNote(ctx, other, from, "secret"),
				errorOf(g.Retract(ctx, []graph.Scope{shop, from}, "cedar")),
				g.Embed(ctx, "model", []graph.Scope{from}, func(_ context.Context, texts []string) ([][]float32, error) {
					return slices.Repeat([][]float32{{1, 0}}, len(texts)), nil
				}, func(int) {}),
				purgeNote(ctx, other, from, "secret"), errorOf(g.Move(ctx, from, to, false)),
				errorOf(logOf(ctx, other, read.Mark{}, shop)), errorOf(logOf(ctx, other, read.Mark{}, to)),
			)
		}))
		wantNotes(t, s, to, "birch")
	}
	wantErased(t, url, "secret")
	succeed(t, errorOf(write.New(s).Check(ctx)), write.New(s).Rebuild(ctx))
}

func TestWritesToOneScopeTakeTurns(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), patient(t)
	s, other, done := storeAt(t, url), storeAt(t, url), make(chan error)
	succeed(t, addNote(ctx, s, shop, "alder"))
	succeed(t, duringAWrite(ctx, s, shop, func() error {
		go func() { done <- addNote(ctx, other, shop, "birch") }()
		return until(ctx, t, url, someoneWaits)
	}), <-done)
	wantNotes(t, s, shop, "alder", "birch")
}

func TestAWriteKeepsToItsScopes(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), patient(t)
	succeed(t, addNote(ctx, s, shop, "alder"))
	err := s.UpdateScopes(ctx, []graph.Scope{shop}, func(w graph.Writer) error { return w.PutScope(kitchen, graph.ScopeRow{}) })
	if !errors.Is(err, graph.ErrBusy) {
		t.Errorf("a write to a scope that was not locked gives %v", err)
	}
}

func TestAReaderOfTheLogSkipsNoRecordThatCommitsLate(t *testing.T) {
	t.Parallel()
	for name, scopes := range map[string][]graph.Scope{"all": nil, "both": {shop, kitchen}} {
		url, ctx := testenv.Postgres(t), patient(t)
		s, waiting := storeAt(t, url), make(chan struct{})
		goOn := sync.OnceFunc(func() { close(waiting) })
		reader := storeAt(t, url)
		reader.pause = goOn
		succeed(t, addNote(ctx, s, kitchen, "alder"))
		var seqs []uint64
		done := make(chan error)
		succeed(t, duringAWrite(ctx, s, shop, func() error {
			succeed(t, addNote(ctx, s, kitchen, "birch"))
			go func() {
				var err error
				seqs, err = logOf(ctx, reader, read.Mark{}, scopes...)
				goOn()
				done <- err
			}()
			<-waiting
			return nil
		}), <-done)
		if !slices.Equal(seqs, []uint64{1, 2, 3}) {
			t.Errorf("the log of %s has %v", name, seqs)
		}
	}
}

func TestACursorSeesEveryRecordOnceInACrowd(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), patient(t)
	s := storeAt(t, url)
	const writers, each = 4, 15
	var crowd sync.WaitGroup
	for w := range writers {
		own, scope := storeAt(t, url), graph.Scope(fmt.Sprint("project:", w))
		crowd.Go(func() {
			for i := range each {
				_ = duringAWrite(ctx, own, scope, func() error { return errors.ErrUnsupported }) // leaves a gap
				if err := addNote(ctx, own, scope, fmt.Sprint("note", i)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	var (
		last read.Mark
		seen []uint64
	)
	for len(seen) < writers*each && !t.Failed() {
		for record, err := range write.New(s).LogAfter(ctx, nil, last) {
			if succeed(t, err); record.Known <= last.Known {
				t.Errorf("record %d is known before record %d", record.Seq, last.Seq)
			}
			last.Seq, last.Known, seen = record.Seq, record.Known, append(seen, record.Seq)
		}
		if all, err := logOf(ctx, s, read.Mark{}); err != nil || !slices.Equal(seen, all[:len(seen)]) {
			t.Errorf("the cursor saw %v of %v: %v", seen, all, err)
		}
	}
	crowd.Wait()
	succeed(t, errorOf(write.New(s).Check(ctx)))
}

func TestWritesToManyScopesDoNotDeadlock(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), patient(t)
	servers, scopes := []*Store{storeAt(t, url), storeAt(t, url)}, []graph.Scope{shop, kitchen, graph.Org}
	succeed(t, addNote(ctx, servers[0], shop, "alder"))
	var crowd sync.WaitGroup
	for w := range 6 {
		g, first, second := write.New(servers[w%2]), scopes[w%3], scopes[(w+1+w/3)%3]
		crowd.Go(func() {
			for i := range 5 {
				id := fmt.Sprint("note", w, i)
				_, err := g.Add(ctx, []graph.Episode{{ID: id, Scope: first, Text: id}, {ID: id, Scope: second, Text: id}})
				if err == nil && i == 2 {
					_, err = g.Purge(ctx, write.Selection{Scopes: []graph.Scope{second, first}, Entity: id}, false)
				}
				if err != nil && !errors.Is(err, read.ErrReplaced) {
					t.Error(err)
				}
			}
		})
	}
	crowd.Wait()
	if census, err := write.New(servers[0]).Check(ctx); err != nil || census.Episodes < 1+6*4*2 {
		t.Errorf("the store has %+v: %v", census, err)
	}
}

func TestKnowledgeTimeOutlastsASlowClock(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), patient(t)
	var last graph.Record
	for i, scope := range []graph.Scope{shop, shop, kitchen, shop} {
		g := write.New(storeAt(t, url))
		g.Clock = func() time.Time { return time.Now().AddDate(0, 0, -i) }
		succeed(t, errorOf(g.Add(ctx, []graph.Episode{{Scope: scope, Text: fmt.Sprint("note", i)}})))
	}
	for record, err := range write.New(storeAt(t, url)).Log(ctx, nil, temporal.Forever) {
		if succeed(t, err); record.Known <= last.Known || record.Stamp.Clock <= last.Stamp.Clock {
			t.Errorf("%+v follows %+v", record, last)
		}
		last = record
	}
}

func TestALostRecordIsNoticed(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), patient(t)
	s := storeAt(t, url)
	succeed(t, addNote(ctx, s, shop, "alder"), addNote(ctx, s, shop, "birch"), addNote(ctx, s, shop, "cedar"))
	testenv.SQL(t, url, "delete from yore.log where seq = 2")
	for _, err := range []error{s.Verify(ctx), write.New(s).Rebuild(ctx), purgeNote(ctx, s, shop, "alder")} {
		if !errors.Is(err, graph.ErrCorrupt) {
			t.Errorf("it gives %v", err)
		}
	}
}

func TestNoWriteWaitsForAnIndex(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), patient(t)
	s, rows := storeAt(t, url), vectorRows(exactVectors+2, 16)
	succeed(t, addNote(ctx, s, shop, "alder"), addNote(ctx, s, shop, "secret"))
	// A build cannot end while a reader has an older snapshot.
	succeed(t, s.View(ctx, func(graph.Reader) error {
		appendVectors(t, s, graph.Org, rows[:exactVectors+1])
		succeed(t, until(ctx, t, url, `select exists (select from pg_stat_progress_create_index
			where datname = current_database() and phase = 'waiting for old snapshots')`))
		appendVectors(t, s, graph.Org, rows[exactVectors+1:])
		appendVectors(t, s, kitchen, rows[:1])
		wantNumbers(t, "meanwhile", nearest(t, s, graph.Org, graph.Latest, rows[9].Vector, 1), []uint32{10})
		return errors.Join(addNote(ctx, s, shop, "birch"), purgeNote(ctx, s, shop, "secret"))
	}), s.indexer.wait())
	wantNumbers(t, "indexes", selectNumbers(t, s, countIndexes), []uint32{1})
}

func TestAnIndexThatWasCutOffIsBuiltAgain(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), patient(t)
	s, rows := storeAt(t, url), vectorRows(exactVectors+2, 16)
	appendVectors(t, s, graph.Org, rows[:1])
	succeed(t, s.View(ctx, func(graph.Reader) error {
		appendVectors(t, s, graph.Org, rows[1:exactVectors+1])
		succeed(t, until(ctx, t, url, `select count(pg_cancel_backend(pid)) > 0 from pg_stat_progress_create_index
			where datname = current_database() and phase = 'waiting for old snapshots'`))
		if s.indexer.wait() == nil {
			t.Error("nobody hears of the failure")
		}
		return nil
	}))
	appendVectors(t, s, graph.Org, rows[exactVectors+1:])
	succeed(t, s.indexer.wait())
	wantNumbers(t, "indexes", selectNumbers(t, s, countIndexes), []uint32{1})
}

func TestAPurgeFromAnotherStoreTakesItsOwnNumber(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), patient(t)
	laptop := bolt.New(filepath.Join(t.TempDir(), "yore.db"))
	send := func() error {
		var records []graph.Record
		for record, err := range write.New(laptop).Log(ctx, nil, temporal.Forever) {
			succeed(t, err)
			records = append(records, record)
		}
		return errorOf(write.New(s).Import(ctx, records, true))
	}
	succeed(t, addNote(ctx, laptop, shop, "secret"), addNote(ctx, laptop, shop, "private"), send())
	succeed(t, purgeNote(ctx, laptop, shop, "secret"), send(), addNote(ctx, s, kitchen, "alder"))
	succeed(t, purgeNote(ctx, laptop, shop, "private"), addNote(ctx, laptop, shop, "birch"), send())
	wantNotes(t, s, shop, "birch")
	wantNotes(t, s, kitchen, "alder")
	succeed(t, errorOf(write.New(s).Check(ctx)))
}

func TestACheckTakesNoPurgeForDamage(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), patient(t)
	succeed(t, addNote(ctx, s, shop, "alder"), addNote(ctx, s, shop, "secret"))
	purge := sync.OnceFunc(func() { succeed(t, purgeNote(ctx, s, shop, "secret")) })
	_, err := write.New(s).Check(graph.WithProgress(ctx, func(step graph.Step) {
		if step.Task == graph.Comparing {
			purge()
		}
	}))
	if !errors.Is(err, read.ErrReplaced) {
		t.Errorf("it gives %v", err)
	}
}
