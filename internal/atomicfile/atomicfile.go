// Package atomicfile replaces a file in one step, so that neither a reader nor a crash ever finds half of it.
package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const draftPrefix = ".draft-"

// IsDraft reports whether a file's name is that of an unfinished write, which a killed process leaves behind.
func IsDraft(name string) bool {
	number, ok := strings.CutPrefix(name, draftPrefix)
	return ok && number != "" && strings.Trim(number, "0123456789") == "" // the user may have a .draft-letter.md
}

// RemoveDrafts removes the drafts in dir, if it exists. A write that is still filling one of them fails.
func RemoveDrafts(dir string) error {
	entries, err := os.ReadDir(dir)
	err = UnlessMissing(err)
	for _, entry := range entries {
		if entry.Type().IsRegular() && IsDraft(entry.Name()) {
			err = errors.Join(err, UnlessMissing(os.Remove(filepath.Join(dir, entry.Name()))))
		}
	}
	return err
}

// UnlessMissing returns err, unless it only says that a file is not there.
func UnlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Write puts at path what fill writes, and waits for the disk. The file is private unless fill changes its mode. On
// an error, path is as it was.
func Write(path string, fill func(*os.File) error) error { return write(path, fill, Install) }

// WriteUnsynced is [Write] for a file that a power cut may empty. It does not wait for the disk.
func WriteUnsynced(path string, fill func(*os.File) error) error { return write(path, fill, os.Rename) }

// Bytes returns a fill that writes data.
func Bytes(data []byte) func(*os.File) error {
	return func(file *os.File) error {
		_, err := file.Write(data)
		return err
	}
}

func write(path string, fill func(*os.File) error, rename func(from, to string) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), draftPrefix)
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	if err = cmp.Or(fill(draft), draft.Close()); err == nil {
		err = rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// Install durably renames a finished file.
func Install(from, to string) error {
	access := os.O_RDONLY
	if runtime.GOOS == "windows" {
		access = os.O_RDWR // it syncs only what is open for writing
	}
	if err := sync(from, access); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	_ = sync(filepath.Dir(to), os.O_RDONLY) // not every system can sync a folder
	return nil
}

func sync(path string, access int) error {
	file, err := os.OpenFile(path, access, 0)
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
}
