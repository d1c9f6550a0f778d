package bolt

import (
	"cmp"
	"context"
	"errors"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/atomicfile"
	"github.com/yore/yore/internal/filelock"
)

// Replace implements [graph.Store]. It fills a new file and renames it over the old one, since bbolt leaves deleted
// bytes in its free pages.
func (s *Store) Replace(
	ctx context.Context, fill func(graph.Store) error, finish func(graph.Reader, graph.Store) error,
) error {
	return s.withScratch(ctx, func(fresh *Store) error {
		if err := fill(fresh); err != nil {
			return err
		}
		lock, err := s.lock(ctx, filelock.Exclusive)
		if err != nil {
			return err
		}
		defer lock.Release()
		if err := s.view(func(old graph.Reader) error {
			return cmp.Or(finish(old, fresh), fresh.enclose(enclosureOf(old)))
		}); err != nil {
			return err
		}
		return s.cannotWrite(atomicfile.Install(fresh.path, s.path))
	})
}

// Scratch implements [graph.Store].
func (s *Store) Scratch(ctx context.Context, use func(graph.Store) error) error {
	return s.withScratch(ctx, func(scratch *Store) error { return use(scratch) })
}

// withScratch lends use an empty store beside this one, to one process at a time. It does nothing if this one does
// not exist.
func (s *Store) withScratch(ctx context.Context, use func(*Store) error) (err error) {
	if exists, err := s.exists(); !exists {
		return err
	}
	scratch := &Store{path: s.path + ".next", scratch: true}
	lock, err := filelock.Acquire(ctx, scratch.path+".lock", filelock.Exclusive)
	if err != nil {
		return s.cannotWrite(err)
	}
	defer lock.Release()
	if err := removeIfPresent(scratch.path); err != nil { // left by a process that was killed
		return s.cannotWrite(err)
	}
	defer func() { err = errors.Join(err, removeIfPresent(scratch.path)) }()
	if err := scratch.create(); err != nil {
		return s.cannotWrite(err)
	}
	defer scratch.parking.clear()
	return use(scratch)
}
