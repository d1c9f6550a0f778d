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

// Errorf returns an error of a kind that its text does not name.
func Errorf(kind error, format string, args ...any) error {
	return kindError{kind, fmt.Sprintf(format, args...)}
}

// Invalidf returns an [ErrInvalid].
func Invalidf(format string, args ...any) error { return Errorf(ErrInvalid, format, args...) }

// NotFoundf returns an [ErrNotFound].
func NotFoundf(format string, args ...any) error { return Errorf(ErrNotFound, format, args...) }
