package watch

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/atomicfile"
)

const ledgerMark = ".watch-"

// A ledger is the file beside the store that lists each watched note's episodes, so that the next run knows what was
// deleted. It is empty for a memory that keeps no state.
type ledger string

func (m Memory) ledger(scope graph.Scope, folder string) ledger {
	if m.StatePath == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(string(scope) + "\n" + folder))
	return ledger(fmt.Sprintf("%s%s%x", m.StatePath, ledgerMark, sum[:8]))
}

func (l ledger) read() (files map[string]followed, _ error) {
	data, err := os.ReadFile(string(l))
	if errors.Is(err, fs.ErrNotExist) || l == "" {
		return map[string]followed{}, nil
	}
	if err != nil || json.Unmarshal(data, &files) != nil || files == nil {
		return nil, fmt.Errorf("cannot read the list of watched notes: delete %s, and it is made again", l)
	}
	return files, nil
}

// write leaves out the files that have no episodes.
func (l ledger) write(files map[string]followed) error {
	if l == "" {
		return nil
	}
	if maps.DeleteFunc(files, func(_ string, f followed) bool { return len(f.Episodes) == 0 }); len(files) == 0 {
		if err := os.Remove(string(l)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(files)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(string(l)), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(string(l), atomicfile.Bytes(data))
}

func keepHeld(files map[string]followed, held map[string]bool) {
	for path, f := range files {
		f.Episodes = slices.DeleteFunc(slices.Clone(f.Episodes), func(id string) bool { return !held[id] })
		files[path] = f
	}
}

// PruneLedgers takes the notes that the store no longer has out of every ledger.
func (m Memory) PruneLedgers(ctx context.Context) error {
	if m.StatePath == "" {
		return nil
	}
	dir := filepath.Dir(m.StatePath)
	if err := atomicfile.RemoveDrafts(dir); err != nil { // a killed watch leaves the names in one
		return err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) { // nothing was kept here about a database
		return nil
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), filepath.Base(m.StatePath)+ledgerMark)
	})
	if err != nil || len(entries) == 0 {
		return err
	}
	held, err := m.Graph.EpisodeIDs(ctx)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		list := ledger(filepath.Join(dir, entry.Name()))
		files, _ := list.read() // a damaged one may hold names too, and is removed
		keepHeld(files, held)
		err = errors.Join(err, list.write(files))
	}
	return err
}
