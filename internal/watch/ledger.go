package watch

import (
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

// A ledger is the file in which the first release listed the notes of a watched folder. It is read once, for those
// that have been deleted since.
type ledger string

func (m Memory) ledger(scope graph.Scope, folder string) ledger {
	if m.StatePath == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(string(scope) + "\n" + folder))
	return ledger(fmt.Sprintf("%s%s%x", m.StatePath, ledgerMark, sum[:8]))
}

func (l ledger) paths() []string {
	var files map[string]any
	if data, err := os.ReadFile(string(l)); err != nil || json.Unmarshal(data, &files) != nil {
		return nil
	}
	return slices.Collect(maps.Keys(files))
}

func (l ledger) remove() error {
	if err := os.Remove(string(l)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// DropLedgers removes every ledger and its drafts, since they name notes that may have been purged.
func (m Memory) DropLedgers() error {
	if m.StatePath == "" {
		return nil
	}
	dir, store := filepath.Split(m.StatePath)
	err := atomicfile.RemoveDrafts(filepath.Clean(dir))
	entries, _ := os.ReadDir(filepath.Clean(dir)) // none, if nothing is kept here
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), store+ledgerMark) {
			err = errors.Join(err, ledger(dir+entry.Name()).remove())
		}
	}
	return err
}
