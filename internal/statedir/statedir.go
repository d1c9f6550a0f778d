// Package statedir keeps the small local state of a store, such as cursors and the inbox, in a private folder beside it.
package statedir

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/yore/yore/internal/atomicfile"
	"github.com/yore/yore/internal/filelock"
)

const extension = ".json"

// A Folder holds JSON values by name. A name may have slashes; make any part that comes from outside with [Key].
type Folder string

// Nowhere holds nothing: what is written to it is dropped, and its locks are always free.
const Nowhere Folder = ""

// Dir returns the folder of the store at path, or Nowhere for no path. The first write creates it.
func Dir(store string) Folder {
	if store == "" {
		return Nowhere
	}
	return Folder(store + ".d")
}

// Key turns any strings into one part of a name.
func Key(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// Path returns the path of a file in f. In Nowhere that is empty, and so never exists.
func (f Folder) Path(file string) string {
	if f == Nowhere {
		return ""
	}
	return filepath.Join(string(f), filepath.FromSlash(file))
}

// Read decodes the named value into v. If there is none, it leaves v as it is.
func (f Folder) Read(name string, v any) error {
	data, err := os.ReadFile(f.Path(name + extension))
	if err != nil || len(data) == 0 { // a power cut can empty what was not synced
		return atomicfile.UnlessMissing(err)
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s is damaged; delete it: %w", f.Path(name+extension), err)
	}
	return nil
}

// Write replaces the named value in one step, and durably.
func (f Folder) Write(name string, v any) error { return f.write(name, v, atomicfile.Write) }

// WriteUnsynced is Write for a value that a power cut may take. It does not wait for the disk.
func (f Folder) WriteUnsynced(name string, v any) error {
	return f.write(name, v, atomicfile.WriteUnsynced)
}

func (f Folder) write(name string, v any, replace func(string, func(*os.File) error) error) error {
	data, err := json.Marshal(v)
	if err != nil || f == Nowhere {
		return err
	}
	path, err := f.prepare(name + extension)
	if err != nil {
		return err
	}
	return replace(path, atomicfile.Bytes(data))
}

// Update reads the named value, lets change alter it, and writes it back, while no other Update of it runs.
func Update[T any](ctx context.Context, f Folder, name string, change func(*T)) error {
	lock, err := f.Lock(ctx, name)
	if err != nil {
		return err
	}
	defer lock.Release()
	var value T
	if err := f.Read(name, &value); err != nil {
		return err
	}
	change(&value)
	return f.Write(name, value)
}

// Remove deletes the named value, if there is one.
func (f Folder) Remove(name string) error {
	return atomicfile.UnlessMissing(os.Remove(f.Path(name + extension)))
}

// List returns the names that begin with group and a slash, in order.
func (f Folder) List(group string) ([]string, error) {
	entries, err := os.ReadDir(f.Path(group))
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok {
			names = append(names, group+"/"+name)
		}
	}
	return names, atomicfile.UnlessMissing(err)
}

// Lock waits for the named lock until ctx ends.
func (f Folder) Lock(ctx context.Context, name string) (*filelock.Lock, error) {
	if f == Nowhere {
		return nil, nil
	}
	path, err := f.prepare(name + ".lock")
	if err != nil {
		return nil, err
	}
	return filelock.Acquire(ctx, path, filelock.Exclusive)
}

// Locked reports whether the named lock is held. Two that ask at once do not see each other.
func (f Folder) Locked(name string) bool {
	lock, err := filelock.Try(f.Path(name+".lock"), filelock.Shared)
	lock.Release()
	return lock == nil && err == nil
}

// RemoveDrafts deletes the unfinished writes in a group. One that is still under way fails.
func (f Folder) RemoveDrafts(group string) error { return atomicfile.RemoveDrafts(f.Path(group)) }

func (f Folder) prepare(file string) (path string, err error) {
	path = f.Path(file)
	return path, os.MkdirAll(filepath.Dir(path), 0o700)
}
