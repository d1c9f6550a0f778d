// Package filelock locks files between processes. The system releases a lock when its holder dies.
package filelock

import (
	"context"

	"github.com/gofrs/flock"
)

// A Mode says whether others may hold the lock too.
type Mode bool

// The modes.
const (
	Shared    Mode = false
	Exclusive Mode = true
)

// A Lock is a held lock.
type Lock struct{ file *flock.Flock }

// Try takes the lock at path if it is free, and returns nil if not. It creates the file, private to its owner.
func Try(path string, mode Mode) (*Lock, error) {
	file := flock.New(path)
	try := file.TryRLock
	if mode == Exclusive {
		try = file.TryLock
	}
	if held, err := try(); !held {
		return nil, err
	}
	return &Lock{file}, nil
}

// Acquire waits for the lock at path until ctx ends. It waits in the system's queue, which is fair where polling
// is not.
func Acquire(ctx context.Context, path string, mode Mode) (*Lock, error) {
	if held, err := Try(path, mode); held != nil || err != nil {
		return held, err
	}
	file := flock.New(path)
	wait := file.RLock
	if mode == Exclusive {
		wait = file.Lock
	}
	done := make(chan error)
	go func() {
		select {
		case done <- wait():
		case <-ctx.Done(): // the wait cannot be interrupted, so a lock that comes too late is handed back
			(&Lock{file}).Release()
		}
	}()
	select {
	case err := <-done:
		if err != nil {
			return nil, err
		}
		return &Lock{file}, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Release gives the lock up. It does nothing on nil.
func (l *Lock) Release() {
	if l != nil {
		_ = l.file.Unlock()
	}
}
