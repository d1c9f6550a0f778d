package postgres

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/storetest"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/testenv"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	storetest.Run(t, func(t *testing.T) graph.Store { return New(testenv.Postgres(t)) })
}

func TestProperties(t *testing.T) {
	t.Parallel()
	storetest.Properties(t, func(t *testing.T) func() graph.Store {
		url := testenv.Postgres(t)
		return func() graph.Store { return New(url) }
	})
}

func TestConcurrentWriters(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	storetest.Crowd(t, func() graph.Store { return New(url) })
}

func succeed(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func storeAt(t testing.TB, url string) *Store {
	s := New(url)
	t.Cleanup(func() { succeed(t, s.Close()) })
	return s
}

// ask returns the one value that a statement yields.
func ask[T any](t *testing.T, url, sql string, args ...any) (value T) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	succeed(t, err)
	succeed(t, conn.QueryRow(t.Context(), sql, args...).Scan(&value), conn.Close(t.Context()))
	return value
}

// addNote stores an episode whose id, text and one fact all have a word.
func addNote(ctx context.Context, s graph.Store, scope graph.Scope, word string) error {
	return errorOf(write.New(s).Add(ctx, []graph.Episode{{
		ID: word, Scope: scope, Text: "We spoke of " + word + ".",
		Facts: []graph.Claim{{Subject: "billing", Predicate: "calls", Object: word}},
	}}))
}

// notesIn returns the words of a scope's facts, in order.
func notesIn(t *testing.T, s graph.Store, scope graph.Scope) (words []string) {
	t.Helper()
	view := graph.Latest
	view.Scopes = []graph.Scope{scope}
	for fact, err := range write.New(s).Facts(t.Context(), view, graph.Filter{}) {
		succeed(t, err)
		words = append(words, fact.Object)
	}
	slices.Sort(words)
	return words
}

func wantNotes(t *testing.T, s graph.Store, scope graph.Scope, want ...string) {
	t.Helper()
	if got := notesIn(t, s, scope); !slices.Equal(got, want) {
		t.Errorf("%s has %q, want %q", scope, got, want)
	}
}

const terminateOthers = `select count(pg_terminate_backend(pid, 5000)) from pg_stat_activity
	where datname = current_database() and application_name = 'yore'`

func TestGoesOnAfterItsConnectionsAreEnded(t *testing.T) {
	t.Parallel()
	url, ctx := testenv.Postgres(t), t.Context()
	s := storeAt(t, url)
	succeed(t, addNote(ctx, s, graph.Org, "alder"))
	ask[int](t, url, terminateOthers)
	succeed(t, addNote(ctx, s, graph.Org, "birch"))
	ask[int](t, url, terminateOthers)
	wantNotes(t, s, graph.Org, "alder", "birch")

	calls := 0
	err := s.Update(ctx, func(w graph.Writer) error {
		calls++
		ask[int](t, url, terminateOthers)
		return w.PutHead(graph.Head{})
	})
	if !errors.Is(err, graph.ErrUnreachable) || calls != 1 {
		t.Errorf("a write that was cut off ran %d times and gave %v", calls, err)
	}
	succeed(t, addNote(ctx, s, graph.Org, "cedar"), errorOf(write.New(s).Check(ctx)))
}

func TestAWriteThatIgnoresAFailureDoesNotCommit(t *testing.T) {
	t.Parallel()
	s := storeAt(t, testenv.Postgres(t))
	err := s.Update(t.Context(), func(w graph.Writer) error {
		record := graph.Record{Seq: 1, Scope: graph.Org, Body: []byte("{}")}
		_ = w.Append([]graph.Record{record, record})
		_, _ = w.Log(0, 1)
		return nil
	})
	if err == nil {
		t.Error("it was acknowledged")
	}
}

func TestAMalformedRowIsCorruptionThatARebuildMends(t *testing.T) {
	t.Parallel()
	for _, table := range []string{"scopes", "episodes", "passages", "facts"} {
		url := testenv.Postgres(t)
		s := storeAt(t, url)
		succeed(t, addNote(t.Context(), s, graph.Org, "alder"))
		testenv.SQL(t, url, "update yore."+table+" set detail = substr(detail, 1, 2)")
		if _, err := write.New(s).Check(t.Context()); !errors.Is(err, graph.ErrCorrupt) {
			t.Errorf("with %s cut short, the check gives %v", table, err)
		}
		succeed(t, write.New(s).Rebuild(t.Context()), errorOf(write.New(s).Check(t.Context())))
	}
}

func TestErrorsNeverShowThePassword(t *testing.T) {
	t.Parallel()
	const password = "hunter2hunter2"
	server := strings.Replace(testenv.Postgres(t), "@", ":"+password+"@", 1)
	rude, err := net.Listen("tcp", "127.0.0.1:0")
	succeed(t, err)
	defer func() { _ = rude.Close() }()
	go func() {
		for conn, err := rude.Accept(); err == nil; conn, err = rude.Accept() {
			_ = conn.Close()
		}
	}()
	for _, url := range []string{
		server + "_missing",
		strings.Replace(server, "://", "://nobody_", 1),
		server + "?sslmode=perhaps",
		server + "?connect_timeout=soon&password=" + password,
		strings.Replace(server, password, password+"%zz", 1),
		fmt.Sprintf("postgres://yore:%s@%s/yore", password, rude.Addr()),
	} {
		err := addNote(t.Context(), storeAt(t, url), graph.Org, "alder")
		if err == nil || strings.Contains(fmt.Sprintf("%v %+[1]v", err), password) {
			t.Errorf("%s gives %v", url, err)
		}
	}
}

func TestReserve(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	a, b := New(url), storeAt(t, url)
	reserve := func(s *Store, keys []graph.Key, want ...graph.Key) func() {
		t.Helper()
		taken, release, err := s.Reserve(t.Context(), keys)
		if err != nil || !slices.Equal(taken, want) {
			t.Fatalf("of %v it took %v, want %v: %v", keys, taken, want, err)
		}
		return release
	}
	const high = 1<<63 + 5
	release := reserve(a, []graph.Key{1, high}, 1, high)
	reserve(a, []graph.Key{1, 2}, 2)
	reserve(b, []graph.Key{high, 2, 3}, 3)
	release()
	reserve(b, []graph.Key{1, 2, high}, 1, high)

	ask[int](t, url, terminateOthers) // as if both had died
	reserve(a, []graph.Key{1, 3}, 1, 3)
	succeed(t, a.Close())
}

func TestADatabaseThatWasSetUpForAnotherProgram(t *testing.T) {
	t.Parallel()
	for _, encoding := range []string{"SQL_ASCII", "LATIN1"} {
		url := testenv.Postgres(t)
		server, name := path.Split(url)
		testenv.SQL(t, server+"postgres", "drop database "+name)
		testenv.SQL(t, server+"postgres", "create database "+name+" template template0 locale 'C' encoding "+encoding)
		testenv.SQL(t, url, "create table head (hat text); create table log (line text)")
		s := storeAt(t, url+"?search_path=public").As(graph.Grant{Holder: "zoë", Write: []string{"project:*"}})
		succeed(t, addNote(t.Context(), s, "project:日本", "alder"), addNote(t.Context(), s, graph.User, "birch"))
		if scopes, err := write.New(s).Scopes(t.Context()); len(scopes) != 2 || scopes[0] != "project:日本" {
			t.Errorf("in %s the scopes are %q: %v", encoding, scopes, err)
		}
	}
}

func TestAMissingDatabaseIsUnreachable(t *testing.T) {
	err := addNote(t.Context(), storeAt(t, testenv.Postgres(t)+"_missing"), graph.Org, "alder")
	if !errors.Is(err, graph.ErrUnreachable) || !strings.Contains(err.Error(), "createdb") {
		t.Error(err)
	}
}

// PgBouncer refuses a connection with any start-up parameter that it does not track.
func TestSettingsAreNoStartUpParameters(t *testing.T) {
	pool, err := storeAt(t, testenv.Postgres(t)+"?jit=on&search_path=public").pool()
	succeed(t, err)
	var settings string
	succeed(t, pool.QueryRow(t.Context(), `select string_agg(concat_ws(' ', name, setting, source), ', ' order by name)
		from pg_settings where source = 'client' or name in ('enable_seqscan', 'jit', 'search_path')`).Scan(&settings))
	if settings != "enable_seqscan off session, jit on session, search_path yore session" {
		t.Error(settings)
	}
}
