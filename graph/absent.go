package graph

import "context"

// Absent returns a store that fails every call with the given reason.
func Absent(reason error) Store { return absent{reason} }

type absent struct{ reason error }

func (a absent) View(context.Context, func(Reader) error) error { return a.reason }

func (a absent) Update(context.Context, func(Writer) error) error { return a.reason }

func (a absent) Scratch(context.Context, func(Store) error) error { return a.reason }

func (a absent) Verify(context.Context) error { return a.reason }

func (absent) Close() error { return nil }

func (a absent) Replace(context.Context, func(Store) error, func(Reader, Store) error) error {
	return a.reason
}
