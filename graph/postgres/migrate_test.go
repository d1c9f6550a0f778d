package postgres

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/testenv"
)

func TestReadingAnEmptyDatabaseCreatesNothing(t *testing.T) {
	url := testenv.Postgres(t)
	s := storeAt(t, url)
	wantNotes(t, s, graph.Org)
	g := write.New(s)
	succeed(t, errorOf(g.Check(t.Context())), g.Rebuild(t.Context()), errorOf(s.Tokens(t.Context())))
	if ask[bool](t, url, "select to_regnamespace('yore') is not null") {
		t.Error("the schema was made")
	}
}

func TestServersMigrateAtOnce(t *testing.T) {
	url, words := testenv.Postgres(t), []string{"alder", "birch", "cedar", "elm", "fir", "hazel"}
	errs := make([]error, len(words))
	var starting sync.WaitGroup
	for i, word := range words {
		s := storeAt(t, url)
		starting.Go(func() {
			errs[i] = errors.Join(errorOf(s.Guarded(t.Context())), addNote(t.Context(), s, graph.Org, word))
		})
	}
	starting.Wait()
	succeed(t, errs...)
	wantNotes(t, storeAt(t, url), graph.Org, words...)
}

func TestALaterMigration(t *testing.T) {
	url, released := testenv.Postgres(t), migrations
	s := storeAt(t, url)
	succeed(t, addNote(t.Context(), s, graph.Org, "alder"))
	t.Cleanup(func() { migrations = released })
	add := func(script string) {
		migrations = func() []string { return append(slices.Clone(released()), script) }
	}
	format := func() int { return ask[int](t, url, "select format from yore.head") }

	add("alter table facts add note text; select 1 / 0")
	if err := addNote(t.Context(), s, graph.Org, "birch"); err == nil || format() != len(released()) {
		t.Fatalf("a migration that fails gives %v and format %d", err, format())
	}
	add("alter table facts add note text")
	if wantNotes(t, s, graph.Org, "alder"); format() != len(released())+1 {
		t.Errorf("the format is %d", format())
	}

	migrations = released
	for _, err := range []error{
		errorOf(write.New(s).Scopes(t.Context())), addNote(t.Context(), s, graph.Org, "birch"),
	} {
		if !errors.Is(err, graph.ErrNewerStore) {
			t.Errorf("a newer format gives %v", err)
		}
	}
}

// A table that a purge does not know would keep what it should erase.
func TestEveryTableWithAScopeIsReplaced(t *testing.T) {
	url := testenv.Postgres(t)
	succeed(t, addNote(t.Context(), storeAt(t, url), graph.Org, "alder"))
	tables := ask[[]string](t, url, `select array_agg(table_name::text) from information_schema.columns
		where table_schema = 'yore' and column_name = 'scope'`)
	for _, table := range tables {
		if !slices.Contains(scopedTables, table) && table != "points" { // see installPoints
			t.Errorf("%s is not in scopedTables", table)
		}
	}
}

func TestOtherProgramsFindPgvector(t *testing.T) {
	url := testenv.Postgres(t)
	const where = "select extnamespace::regnamespace::text from pg_extension where extname = 'vector'"
	succeed(t, addNote(t.Context(), storeAt(t, url), graph.Org, "alder"))
	if schema := ask[string](t, url, where); schema != "public" {
		t.Errorf("a new database has it in %s", schema)
	}
	testenv.SQL(t, url, "alter extension vector set schema yore; drop table yore.uses; update yore.head set format = 3")
	wantNotes(t, storeAt(t, url), graph.Org, "alder")
	if schema := ask[string](t, url, where); schema != "public" {
		t.Errorf("a database of format 3 keeps it in %s", schema)
	}
}
