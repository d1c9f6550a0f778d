package postgres

import (
	"context"
	"embed"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations returns the scripts in order. A released one never changes: a new format is a new file.
var migrations = sync.OnceValue(func() (scripts []string) {
	files, _ := migrationFiles.ReadDir("migrations") // what is embedded can be read
	for _, file := range files {
		script, _ := migrationFiles.ReadFile("migrations/" + file.Name())
		scripts = append(scripts, string(script))
	}
	return scripts
})

// createVector puts pgvector where every program looks for it. Only a superuser could move it there later.
const createVector = `do $$ begin
	create extension if not exists vector schema public;
exception when insufficient_privilege or feature_not_supported or undefined_file or invalid_schema_name then
	null;
end $$`

// migrate runs the scripts that the database lacks, all or none. Of servers that start together, one does it.
func migrate(ctx context.Context, conn *pgx.Conn) error {
	// The lock comes before the transaction, which would not notice tables that were made while it waited.
	if _, err := conn.Exec(ctx, "select pg_advisory_lock("+storeLock+")"); err != nil {
		return explain(err)
	}
	defer func() { _, _ = conn.Exec(context.WithoutCancel(ctx), "select pg_advisory_unlock("+storeLock+")") }()
	return explain(pgx.BeginFunc(ctx, conn, func(t pgx.Tx) error {
		format, err := prepareSchema(ctx, t)
		if err == nil && format == 0 {
			_, err = t.Exec(ctx, createVector)
		}
		for ; err == nil && format < len(migrations()); format++ {
			_, err = t.Exec(ctx, fmt.Sprintf("%s;\nupdate head set format = %d", migrations()[format], format+1))
		}
		return err
	}))
}

// prepareSchema makes the schema, unless an administrator has, and returns the format of its tables.
func prepareSchema(ctx context.Context, t pgx.Tx) (format int, err error) {
	var hasSchema, hasTables bool
	err = t.QueryRow(ctx, "select to_regnamespace('yore') is not null, to_regclass('yore.head') is not null").
		Scan(&hasSchema, &hasTables)
	if err == nil && !hasSchema {
		_, err = t.Exec(ctx, "create schema yore")
	} else if hasTables {
		err = t.QueryRow(ctx, "select format from head").Scan(&format)
	}
	return format, err
}
