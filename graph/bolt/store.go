package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"go.etcd.io/bbolt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/filelock"
)

// patience is how long a transaction waits for its turn. Nobody holds the store for long, unless they are stuck.
const patience = 2 * time.Minute

// A Store is a [graph.Store] in a file.
type Store struct {
	path    string
	scratch bool // nobody else knows of it, and a crash may lose it: it needs no lock and no sync
	parking parking
}

var _ graph.Store = (*Store)(nil)

// New returns the store at path. The first write creates the file.
func New(path string) *Store {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // so that all its names share one lock, and a replacement keeps the link
	}
	return &Store{path: path}
}

// Close may be left out: the file is open only during a transaction, and for a moment after a large one.
func (s *Store) Close() error {
	s.parking.clear()
	return nil
}

// View implements [graph.Store].
func (s *Store) View(ctx context.Context, read func(graph.Reader) error) error {
	if exists, err := s.exists(); err != nil {
		return err
	} else if !exists {
		return read(newTx(nil))
	}
	lock, err := s.lock(ctx, filelock.Shared)
	if err != nil && !isReadOnly(err) { // nobody can write in a read-only folder, and bbolt locks the file itself
		return err
	}
	defer lock.Release()
	return s.view(read)
}

func (s *Store) view(read func(graph.Reader) error) error {
	return s.open(true, func(db *bbolt.DB, file *os.File) error {
		return db.View(func(btx *bbolt.Tx) error {
			t := newTx(btx)
			t.image.copies = newCopies(file)
			defer t.image.copies.release()
			return read(t)
		})
	})
}

// Update implements [graph.Store].
func (s *Store) Update(ctx context.Context, write func(graph.Writer) error) error {
	lock, err := s.lockToWrite(ctx)
	if err != nil {
		return err
	}
	defer lock.Release()
	return s.update(func(t *tx) error { return write(t) })
}

func (s *Store) update(write func(*tx) error) error {
	return s.open(false, func(db *bbolt.DB, _ *os.File) error {
		btx, err := db.Begin(true)
		if err != nil {
			return s.cannotWrite(err)
		}
		defer func() { _ = btx.Rollback() }()
		t := newTx(btx)
		if err := write(t); err != nil {
			return err
		}
		if err := t.flush(); err != nil {
			return err
		}
		return s.cannotWrite(btx.Commit())
	})
}

// lockToWrite takes the exclusive lock, and creates the store if need be.
func (s *Store) lockToWrite(ctx context.Context) (*filelock.Lock, error) {
	if exists, err := s.exists(); err != nil {
		return nil, err
	} else if !exists {
		if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
			return nil, s.cannotWrite(err)
		}
	}
	lock, err := s.lock(ctx, filelock.Exclusive)
	if err != nil {
		return nil, err
	}
	exists, err := s.exists()
	if err == nil && !exists {
		err = s.cannotWrite(s.create())
	}
	if err != nil {
		lock.Release()
		return nil, err
	}
	return lock, nil
}

// lock takes the store's lock. All pass through a gate first, or a stream of readers would starve a writer.
func (s *Store) lock(ctx context.Context, mode filelock.Mode) (*filelock.Lock, error) {
	if err := ctx.Err(); err != nil || s.scratch {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	gate, err := filelock.Acquire(limited, s.path+".gate", filelock.Exclusive)
	var lock *filelock.Lock
	if err == nil {
		lock, err = filelock.Acquire(limited, s.path+".lock", mode)
		gate.Release()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: %w: another process holds it; try again (%w)", s.path, graph.ErrBusy, err)
	} else if err != nil && ctx.Err() == nil {
		return nil, s.cannotWrite(err)
	}
	return lock, err
}

func (s *Store) exists() (bool, error) {
	info, err := os.Stat(s.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("cannot open the store: %w", err)
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%s: %w: it is no plain file; name a file, such as %s",
			s.path, graph.ErrNotAStore, filepath.Join(s.path, "yore.db"))
	case info.Size() == 0: // a store comes into being whole, so an empty file has lost its content
		return false, fmt.Errorf("%s: %w: the file is empty; restore a backup, or delete it to start afresh",
			s.path, graph.ErrNotAStore)
	}
	return true, nil
}

func (s *Store) cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to the store %s, which is unchanged; check its folder's space and permissions: %w",
		s.path, err)
}

// SideFiles lists the locks and drafts that may lie beside the store at path.
func SideFiles(path string) []string {
	return []string{path + ".lock", path + ".gate", path + ".new", path + ".next", path + ".next.lock"}
}
