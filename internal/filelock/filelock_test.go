package filelock

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"testing"
)

func acquire(t *testing.T, path string, mode Mode) *Lock {
	t.Helper()
	held, err := Acquire(t.Context(), path, mode)
	if err != nil {
		t.Fatal(err)
	}
	return held
}

func TestOnlySharedLocksCoexist(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	for _, first := range []Mode{Shared, Exclusive} {
		for _, second := range []Mode{Shared, Exclusive} {
			held := acquire(t, path, first)
			also, err := Try(path, second)
			if want := first == Shared && second == Shared; err != nil || (also != nil) != want {
				t.Errorf("exclusive %v, then %v: got %v, %v", first, second, also, err)
			}
			also.Release()
			held.Release()
		}
	}
}

func TestAbandonedWaitHandsTheLockBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	held := acquire(t, path, Exclusive)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Acquire(ctx, path, Exclusive); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	go held.Release()
	acquire(t, path, Exclusive).Release()
}

func TestMissingFolder(t *testing.T) {
	if _, err := Try(filepath.Join(t.TempDir(), "absent", "lock"), Shared); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want %v", err, fs.ErrNotExist)
	}
}
