package postgres

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
	url = releasedDatabase(t, 3)
	wantNotes(t, storeAt(t, url), graph.Org, "alder")
	if schema := ask[string](t, url, where); schema != "public" {
		t.Errorf("a database of format 3 keeps it in %s", schema)
	}
}

// lateKnown is far ahead of any clock, so that only the head can tell a later write where to go on.
const lateKnown = 4_000_000_000_000_000

// releasedDatabase returns a database of an earlier format, with a log that older rules read and a purge left a gap in.
func releasedDatabase(t *testing.T, format int) string {
	url := testenv.Postgres(t)
	testenv.SQL(t, url, "create schema yore; set search_path = yore;"+strings.Join(migrations()[:format], ";")+
		fmt.Sprintf(`; update head set (format, store, rules, seq, gaps, clock, known, written)
			= (%d, 'old', 1, 3, 1, %d, %[2]d, true);
		insert into scopes (name, detail) values ('org', ''), ('project:shop', '');
		insert into log select seq, scope, 1, 'episode', %[2]d - 3 + seq, %[2]d - 3 + seq, 'old', '', format(
			'{"id":"%%s","at":"2025-01-01T00:00:00Z","facts":[{"subject":"billing","predicate":"calls","object":"%%1$s"}]}', word
		)::bytea from (values (1, 1, 'alder'), (3, 2, 'birch')) given (seq, scope, word)`, format, lateKnown))
	return url
}

func TestEveryEarlierFormatOpens(t *testing.T) {
	for format := 1; format < len(migrations()); format++ {
		s, ctx := storeAt(t, releasedDatabase(t, format)), t.Context()
		succeed(t, addNote(ctx, s, shop, "cedar"), errorOf(write.New(s).Check(ctx)))
		wantNotes(t, s, graph.Org, "alder")
		wantNotes(t, s, shop, "birch", "cedar")
		if end, err := write.New(s).End(ctx); err != nil || end.Store != "old" || end.Seq != 4 || end.Known != lateKnown+1 {
			t.Errorf("from format %d, the log ends at %+v: %v", format, end, err)
		}
	}
}

func TestWhoeverLosesTheRaceToUpgradeGoesOn(t *testing.T) {
	url := releasedDatabase(t, 3)
	rival := sync.OnceFunc(func() { wantNotes(t, storeAt(t, url), graph.Org, "alder") })
	ctx := graph.WithProgress(t.Context(), func(graph.Step) { rival() })
	s := storeAt(t, url)
	succeed(t, addNote(ctx, s, shop, "cedar"))
	wantNotes(t, s, shop, "birch", "cedar")
}
