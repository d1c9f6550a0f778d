package yore

import "github.com/yore/yore/graph"

// Errors to test for with errors.Is.
var (
	ErrInvalid    = graph.ErrInvalid    // the input cannot be right, and changed nothing
	ErrNotFound   = graph.ErrNotFound   // nothing in view has that id
	ErrBusy       = graph.ErrBusy       // another process held the store for too long
	ErrCorrupt    = graph.ErrCorrupt    // the store is damaged
	ErrNotAStore  = graph.ErrNotAStore  // the file is something else, and was left alone
	ErrNewerStore = graph.ErrNewerStore // a later version of yore wrote the store

	ErrUnreachable  = graph.ErrUnreachable  // the database or the server does not answer; a write may or may not be in
	ErrUnauthorized = graph.ErrUnauthorized // the token is unknown or revoked
	ErrForbidden    = graph.ErrForbidden    // the token does not grant this write
)
