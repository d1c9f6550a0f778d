package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/testenv"
	"github.com/yore/yore/temporal"
)

const (
	shop    = graph.Scope("project:shop")
	kitchen = graph.Scope("project:kitchen")
)

// An interruptedStore lets something happen after a draft is filled, and before it takes over.
type interruptedStore struct {
	*Store
	meanwhile func() error
}

func (s interruptedStore) after(fill func(graph.Store) error) func(graph.Store) error {
	return func(fresh graph.Store) error { return errors.Join(fill(fresh), s.meanwhile()) }
}

func (s interruptedStore) Replace(
	ctx context.Context, fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error,
) error {
	return s.Store.Replace(ctx, s.after(fill), finish)
}

func (s interruptedStore) ReplaceScopes(
	ctx context.Context, scopes []graph.Scope, fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error,
) error {
	return s.Store.ReplaceScopes(ctx, scopes, s.after(fill), finish)
}

func purgeNote(ctx context.Context, s graph.Store, scope graph.Scope, word string) error {
	return errorOf(write.New(s).Purge(ctx, write.Selection{
		Scopes: []graph.Scope{scope}, Episodes: []string{word},
	}, false))
}

func wantErased(t *testing.T, url, word string) {
	t.Helper()
	for _, table := range append([]string{"scopes"}, scopedTables...) {
		if ask[bool](t, url, "select exists (select from yore."+table+" r where strpos(r::text, encode($1, 'hex')) > 0)",
			[]byte(word)) {
			t.Errorf("%s still has %q", table, word)
		}
	}
}

func TestPurgeAndMoveRewriteOnlyTheirScopes(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), t.Context()
	s, other := storeAt(t, url), storeAt(t, url)
	succeed(t, addNote(ctx, s, shop, "alder"), addNote(ctx, s, graph.Org, "birch"), addNote(ctx, s, shop, "secret"))
	const versionOfBirch = "select xmin::text from yore.log where seq = 2"
	before := ask[string](t, url, versionOfBirch)
	writing := func(word string) interruptedStore {
		return interruptedStore{s, func() error {
			return errors.Join(addNote(ctx, other, shop, word), addNote(ctx, other, graph.Org, word))
		}}
	}
	intact := func() {
		t.Helper()
		wantNotes(t, other, shop)
		wantNotes(t, other, kitchen, "alder", "cedar", "elm")
		wantNotes(t, other, graph.Org, "birch", "cedar", "elm", "fir")
		wantErased(t, url, "secret")
		succeed(t, errorOf(write.New(other).Check(ctx)))
	}

	succeed(t, purgeNote(ctx, writing("cedar"), shop, "secret"))
	succeed(t, errorOf(write.New(writing("elm")).Move(ctx, shop, kitchen, false)))
	succeed(t, addNote(ctx, other, graph.Org, "fir"))
	if ask[string](t, url, versionOfBirch) != before {
		t.Error("another scope was rewritten")
	}
	intact()
	succeed(t, write.New(s).Rebuild(ctx))
	intact()
}

func TestNoWriteIsLostToPurges(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), t.Context()
	s, other := storeAt(t, url), storeAt(t, url)
	done := make(chan error)
	go func() {
		var err error
		for _, word := range []string{"secret1", "secret2", "secret3"} {
			err = errors.Join(err, addNote(ctx, s, shop, word), purgeNote(ctx, s, shop, word))
		}
		done <- err
	}()
	var written []string
	for word := "a"; ; word += "a" {
		succeed(t, addNote(ctx, other, shop, word), addNote(ctx, other, graph.Org, word))
		written = append(written, word)
		select {
		case err := <-done:
			succeed(t, err, errorOf(write.New(s).Check(ctx)))
			slices.Sort(written)
			wantNotes(t, s, shop, written...)
			wantNotes(t, s, graph.Org, written...)
			return
		default:
		}
	}
}

func TestARebuildDoesNotUndoAPurge(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), t.Context()
	s := storeAt(t, url)
	succeed(t, addNote(ctx, s, shop, "alder"), addNote(ctx, s, shop, "secret"))
	purging := interruptedStore{s, func() error { return purgeNote(ctx, storeAt(t, url), shop, "secret") }}
	if err := write.New(purging).Rebuild(ctx); !errors.Is(err, graph.ErrBusy) {
		t.Errorf("the rebuild gives %v", err)
	}
	wantNotes(t, s, shop, "alder")
	wantErased(t, url, "secret")
}

func TestAPurgeInterruptsOnlyTheWorkOnItsScope(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), t.Context()
	s := storeAt(t, url)
	for _, word := range []string{"alder", "birch", "cedar", "maple"} {
		succeed(t, addNote(ctx, s, shop, word), addNote(ctx, s, kitchen, word))
	}
	purgeBeside := func(word string, scope graph.Scope, other string) error {
		return purgeNote(ctx, interruptedStore{s, func() error { return purgeNote(ctx, s, scope, other) }}, shop, word)
	}
	succeed(t, purgeBeside("alder", kitchen, "birch"))
	if err := purgeBeside("birch", shop, "cedar"); !errors.Is(err, graph.ErrBusy) {
		t.Errorf("the second purge of one scope gives %v", err)
	}
	wantNotes(t, s, shop, "birch", "maple")
	wantNotes(t, s, kitchen, "alder", "cedar", "maple")
	succeed(t, errorOf(write.New(s).Check(ctx)))

	// A listing reads one scope after another, so this one has yet to read the second when its first fact comes.
	list := func(scope graph.Scope, word string) (last error) {
		view := graph.Latest
		view.Scopes = []graph.Scope{kitchen, shop}
		purge := sync.OnceFunc(func() { succeed(t, purgeNote(ctx, s, scope, word)) })
		for _, last = range write.New(s).Facts(ctx, view, graph.Filter{}) {
			purge()
		}
		return last
	}
	succeed(t, addNote(ctx, s, graph.Org, "secret"), list(graph.Org, "secret"))
	if err := list(shop, "birch"); !errors.Is(err, graph.ErrBusy) {
		t.Errorf("a listing of a scope that is purged gives %v", err)
	}
}

func TestAWriterThatWaitsKeepsNoConnectionFromReaders(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), t.Context()
	s := storeAt(t, url+"?pool_max_conns=1")
	succeed(t, addNote(ctx, s, shop, "secret"))
	other, done := storeAt(t, url), make(chan error)
	// The writer waits for the draft's lock, which is held until the reader is done.
	succeed(t, other.ReplaceScopes(ctx, []graph.Scope{shop}, func(graph.Store) error { return nil },
		func(graph.Reader, graph.Store) error {
			go func() { done <- addNote(ctx, s, shop, "alder") }()
			defer wantNotes(t, s, shop, "secret")
			return until(ctx, t, url, someoneWaits)
		}), <-done)
	wantNotes(t, s, shop, "alder")
}

func TestACrowdOfPurgesOpensFewConnections(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), t.Context()
	s := storeAt(t, url+"?pool_max_conns=1")
	var (
		crowd sync.WaitGroup
		open  atomic.Int32
	)
	counting := interruptedStore{s, func() error {
		defer open.Add(-1)
		if n := open.Add(1); n > maxDrafts {
			return fmt.Errorf("%d drafts are open", n)
		}
		return addNote(ctx, s, graph.Org, "alder")
	}}
	for i := range 3 * maxDrafts {
		crowd.Go(func() {
			scope := graph.Scope(fmt.Sprint("project:", i))
			if err := errors.Join(addNote(ctx, s, scope, "secret"), purgeNote(ctx, counting, scope, "secret")); err != nil {
				t.Error(err)
			}
		})
	}
	crowd.Wait()
	wantErased(t, url, "secret")
}

func TestAnExportIsNotCutShortByAMove(t *testing.T) {
	t.Parallel()
	s, ctx := storeAt(t, testenv.Postgres(t)), t.Context()
	for i, c := range []struct {
		exported []graph.Scope
		moved    graph.Scope
		want     error
	}{{[]graph.Scope{shop}, kitchen, nil}, {[]graph.Scope{shop}, shop, graph.ErrBusy}, {nil, shop, graph.ErrBusy}} {
		succeed(t, addNote(ctx, s, shop, fmt.Sprint("alder", i)), addNote(ctx, s, kitchen, fmt.Sprint("birch", i)))
		move := sync.OnceFunc(func() { succeed(t, errorOf(write.New(s).Move(ctx, c.moved, graph.Org, false))) })
		var last error
		for _, last = range write.New(s).Log(ctx, c.exported, temporal.Forever) {
			move()
		}
		if !errors.Is(last, c.want) {
			t.Errorf("an export of %v during a move of %s gives %v", c.exported, c.moved, last)
		}
	}
}
