package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/yore/yore/graph"
)

// The database's codes of failure, or their classes.
const (
	connectionFailure = "08"
	shuttingDown      = "57P0"
	tooManyClients    = "53300"
	noSuchDatabase    = "3D000"
	undefinedTable    = "42P01"
	undefinedColumn   = "42703"
	notPermitted      = "42501"
)

var errDisconnected = fmt.Errorf("%w: the connection to PostgreSQL was lost", graph.ErrUnreachable)

func hasCode(err error, codes ...string) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.ContainsFunc(codes, func(code string) bool { return strings.HasPrefix(refusal.Code, code) })
}

// A failure is an error of the driver, with its way out.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// explain says what to do about an error of the driver, and leaves any other as it is.
func explain(err error) error {
	_, explained := errors.AsType[failure](err)
	if err == nil || explained || errors.Is(err, context.Canceled) {
		return err
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	_, network := errors.AsType[*net.OpError](err)
	transient := hasCode(err, connectionFailure, shuttingDown, tooManyClients)
	switch {
	case connecting && hasCode(err, noSuchDatabase):
		err = fmt.Errorf("%w: %w: create it with createdb, or correct the URL", graph.ErrUnreachable, refusal)
	case connecting && refused && !transient:
		err = fmt.Errorf("%w: PostgreSQL refused the connection: %w: check the URL's user, password and database",
			graph.ErrUnreachable, refusal)
	case connecting:
		err = fmt.Errorf("%w: %s: check that PostgreSQL is running there", graph.ErrUnreachable, lastAttempt(err))
	case errors.Is(err, context.DeadlineExceeded):
		return err
	case transient || network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed):
		err = fmt.Errorf("%w (%w): try again", errDisconnected, err)
	case hasCode(err, notPermitted):
		err = fmt.Errorf("PostgreSQL: %w: give its user the rights CREATE and TEMPORARY on the database", err)
	case refused:
		err = fmt.Errorf("PostgreSQL: %w", err)
	default:
		return err
	}
	return failure{err}
}

// lastAttempt leaves out the driver's earlier attempts, which may only have found that the server has no TLS.
func lastAttempt(err error) string {
	lines := strings.Split(err.Error(), "\n\t")
	return strings.Join(slices.Delete(lines, 1, max(1, len(lines)-1)), " ")
}
