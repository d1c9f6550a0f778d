package bolt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/atomicfile"
)

// verifyBatchBytes is how much Verify reads each time that it holds the store.
const verifyBatchBytes = 32 << 20

// Verify implements [graph.Store]. Reading every row also takes each table's tree through all of its pages.
func (s *Store) Verify(ctx context.Context) error {
	for id := range tableCount {
		for next := []byte{}; next != nil; {
			if err := s.View(ctx, func(r graph.Reader) error {
				next = r.(*tx).verify(id, next)
				return nil
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// verify checks a batch of a table's rows, and returns the key to go on from, or nil.
func (t *tx) verify(id int, start []byte) (next []byte) {
	if t.btx == nil {
		return nil
	}
	t.image.thorough = true
	t.image.verifyFreelist()
	var prefix, previous []byte
	if id == metaTable {
		prefix, start = headKey, headKey // the format's version has no checksum, so that any version can read it
	}
	size := 0
	for k, value := range t.table(id).from(prefix, start) {
		if previous != nil && bytes.Compare(previous, k) >= 0 {
			damaged("the keys of the table %q are out of order", tableNames[id])
		}
		if size > verifyBatchBytes {
			return bytes.Clone(k)
		}
		previous, size = k, size+len(k)+len(value)
	}
	return nil
}

// Backup writes a consistent copy of the store to a new file, while others go on reading it. It refuses a damaged
// store, whose copy would pass for a backup until it was needed. An enclosure is what else the copy needs to stand in
// for the store.
func (s *Store) Backup(ctx context.Context, path string, enclosure []byte) error {
	return writeNew(path, "backup", func(draft string) error {
		if err := s.Verify(ctx); err != nil {
			return err
		}
		err := s.View(ctx, func(r graph.Reader) error {
			t := r.(*tx)
			if t.btx == nil {
				return fmt.Errorf("there is no store at %s to back up: %w", s.path, graph.ErrNotFound)
			}
			if err := os.WriteFile(draft, t.image.data, 0o600); err != nil { // bbolt's own copy would drop the seal
				return fmt.Errorf("cannot write the backup: %w", err)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return New(draft).enclose(enclosure)
	})
}

var enclosureKey = []byte("enclosure")

func (s *Store) enclose(enclosure []byte) error {
	if len(enclosure) == 0 {
		return nil
	}
	return s.update(func(t *tx) error { return t.table(metaTable).put(row{enclosureKey, enclosure}) })
}

func enclosureOf(r graph.Reader) []byte {
	return bytes.Clone(r.(*tx).table(metaTable).get(enclosureKey))
}

// Enclosure returns what was enclosed when the store was made as a backup, or nil.
func (s *Store) Enclosure(ctx context.Context) (enclosure []byte, err error) {
	err = s.View(ctx, func(r graph.Reader) error {
		enclosure = enclosureOf(r)
		return nil
	})
	return enclosure, err
}

// writeNew has write fill an empty file, which then becomes path.
func writeNew(path, purpose string, write func(draft string) error) error {
	err := atomicfile.Create(path, write)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a %s never overwrites: choose another name", path, purpose)
	}
	return err
}
