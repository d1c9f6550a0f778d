package local

import (
	"context"
	"fmt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
)

// File returns the path of the store, or "" if that is no file.
func (s *Store) File() string {
	if _, ok := s.backEnd.(*bolt.Store); ok {
		return s.name
	}
	return ""
}

// inFile returns the store for an action that only a file needs.
func (s *Store) inFile(action string) (*bolt.Store, error) {
	if file, ok := s.backEnd.(*bolt.Store); ok {
		return file, nil
	}
	return nil, fmt.Errorf("%w: %s is for a store in a file: for %s use the database's own tools, or yore export --format log",
		graph.ErrInvalid, action, s.name)
}

// Backup writes a consistent copy of the store to a new file, which can be opened as it is.
func (s *Store) Backup(ctx context.Context, path string, enclosure []byte) error {
	file, err := s.inFile("backup")
	if err != nil {
		return err
	}
	return file.Backup(ctx, path, enclosure)
}

// Enclosure is [bolt.Store.Enclosure], and nil for a database.
func (s *Store) Enclosure(ctx context.Context) ([]byte, error) {
	if file, ok := s.backEnd.(*bolt.Store); ok {
		return file.Enclosure(ctx)
	}
	return nil, nil
}

// Salvage recovers every intact record of a damaged store into a new file at path, with the times at which they were
// known, and derives the rest from them. It changes neither the damaged file nor one that is already at path.
//
// Vectors are no part of the log: Extract makes them again.
func (s *Store) Salvage(ctx context.Context, path string) (bolt.Salvage, error) {
	file, err := s.inFile("salvage")
	if err != nil {
		return bolt.Salvage{}, err
	}
	return file.Salvage(ctx, path, write.Salvaged)
}

// Location returns the path or the URL of the store, without any password.
func (s *Store) Location() string { return s.name }
