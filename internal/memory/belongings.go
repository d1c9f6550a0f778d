package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/embed"
	"github.com/yore/yore/internal/statedir"
)

// A Belonging is something that yore keeps on this machine.
type Belonging struct {
	What string `json:"what"`
	Path string `json:"path"`

	beside []string // that go with it
}

// Belongings lists what there is of m and of its models on this machine. It names only what yore made, never a folder
// that the user chose, which may hold other things.
func (m *Memory) Belongings(ctx context.Context) []Belonging {
	var all []Belonging
	state := Belonging{What: "its inbox and bookmarks", Path: string(statedir.Dir(m.statePath))}
	key := Belonging{What: "the key that its synced folder needs", Path: m.Vault().KeyFile()}
	usual, _ := config.DefaultStore()
	switch file := m.File(); {
	case file != "" && m.isStore(ctx):
		target, _ := filepath.EvalSymlinks(file) // it has just been read
		all = append(all, Belonging{"the store", file, append(bolt.SideFiles(file), target)}, state, key)
	case file == "" || file == usual:
		all = append(all, state, key)
	}
	for _, model := range embed.Models {
		if m.ModelDir != "" {
			all = append(all, Belonging{What: "a downloaded model", Path: model.Folder(m.ModelDir)})
		}
	}
	calls, _ := config.CallsDir() // with no data folder there is none
	all = append(all, Belonging{What: "the count and the route of calls to models", Path: calls})
	token, _ := config.OwnTokenFile()
	all = append(all, Belonging{"the token of yore serve", token, []string{token + ".html"}})
	return slices.DeleteFunc(all, func(b Belonging) bool {
		_, err := os.Lstat(b.Path)
		return err != nil
	})
}

// isStore reports whether m's file is a store, sound or not, so that a mistaken path deletes nothing.
func (m *Memory) isStore(ctx context.Context) bool {
	info, err := os.Stat(m.File())
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	_, err = m.store.Graph.Glance().Scopes(ctx)
	return err == nil || errors.Is(err, graph.ErrCorrupt) || errors.Is(err, graph.ErrNewerStore) ||
		errors.Is(err, graph.ErrBusy)
}

// Delete removes belongings for good.
func (m *Memory) Delete(belongings []Belonging) (err error) {
	if m.Working() {
		return fmt.Errorf("%w: the background worker would write it again; run this once yore status shows that it is done",
			graph.ErrBusy)
	}
	for _, b := range belongings {
		for _, path := range append(b.beside, b.Path) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	for _, name := range []string{"models", "remote", ""} {
		if folder, noFolder := config.DataPath(name); noFolder == nil && isFolder(folder) {
			_ = os.Remove(folder) // it stays if anything is left in it
		}
	}
	return err
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
