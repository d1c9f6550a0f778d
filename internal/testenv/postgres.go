package testenv

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres returns the URL of an empty database, which lasts as long as the test.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv("YORE_TEST_POSTGRES")
	if server == "" {
		Missing(t, "PostgreSQL", `run eval "$(scripts/postgres.sh)"`)
	}
	name := "test_" + strings.ToLower(rand.Text())
	SQL(t, server+"/postgres", "create database "+name)
	t.Cleanup(func() { SQL(t, server+"/postgres", "drop database "+name+" with (force)") })
	return server + "/" + name
}

// SQL runs statements on the database at url.
func SQL(t testing.TB, url, statements string) {
	t.Helper()
	ctx := context.Background() // the test's has ended before its clean-up
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, statements); err != nil {
		t.Fatal(err)
	}
}
