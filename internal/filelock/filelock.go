// Package filelock locks files between processes. The system releases a lock when its holder dies.
package filelock

import (
	"context"
	"os"
)

// A Mode says whether others may hold the lock too.
type Mode bool

// The modes.
const (
	Shared    Mode = false
	Exclusive Mode = true
)

// A Lock is a held lock.
type Lock struct{ file *os.File }

// Try takes the lock at path if it is free, and returns nil if not. It creates the file, private to its owner.
func Try(path string, mode Mode) (*Lock, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	if held, err := lock(file, mode, false); !held {
		_ = file.Close()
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
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	done := make(chan error)
	go func() {
		_, err := lock(file, mode, true)
		select {
		case done <- err:
		case <-ctx.Done(): // the wait cannot be interrupted, so a lock that comes too late is handed back
			(&Lock{file}).Release()
		}
	}()
	select {
	case err := <-done:
		if err != nil {
			_ = file.Close()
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
		unlock(l.file)
		_ = l.file.Close()
	}
}

func open(path string) (*os.File, error) { return os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600) }
