package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func createUnnamed(path string, fill func(draft string) error) error {
	file, err := os.OpenFile(filepath.Dir(path), unix.O_TMPFILE|os.O_RDWR, 0o600)
	if err != nil {
		return errors.ErrUnsupported
	}
	defer func() { _ = file.Close() }()
	draft := fmt.Sprint("/proc/self/fd/", file.Fd())
	if _, err := os.Stat(draft); err != nil {
		return errors.ErrUnsupported
	}
	if err := cmp.Or(fill(draft), file.Sync()); err != nil {
		return err
	}
	if err := unix.Linkat(unix.AT_FDCWD, draft, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW); err != nil {
		return &fs.PathError{Op: "create", Path: path, Err: err}
	}
	_ = sync(filepath.Dir(path), os.O_RDONLY) // not every file system can sync a folder
	return nil
}
