package graph

import (
	"errors"
	"fmt"
)

// The kinds of failure, for use with [errors.Is].
var (
	ErrInvalid    = errors.New("invalid input")
	ErrNotFound   = errors.New("not found")
	ErrCorrupt    = errors.New("the store is damaged")
	ErrNotAStore  = errors.New("not a yore store")
	ErrNewerStore = errors.New("the store was written by a newer yore")
	ErrBusy       = errors.New("the store is busy")

	ErrUnreachable  = errors.New("the store cannot be reached")
	ErrUnauthorized = errors.New("the token is unknown or revoked")
	ErrForbidden    = errors.New("not allowed")
)

// A kindError is of a kind without naming it, since its own words say more.
type kindError struct {
	kind    error
	message string
}

func (e kindError) Error() string { return e.message }
func (e kindError) Unwrap() error { return e.kind }

func invalidf(format string, args ...any) error {
	return kindError{ErrInvalid, fmt.Sprintf(format, args...)}
}

func notFoundf(format string, args ...any) error {
	return kindError{ErrNotFound, fmt.Sprintf(format, args...)}
}
