package atomicfile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Create makes a private file at path, where there must be none. fill is given the path of an empty draft.
//
// Where the system can, the draft has no name in any folder, so a killed process leaves nothing. Elsewhere it is
// beside path, and the next Create in that folder under that name takes it away.
func Create(path string, fill func(draft string) error) error {
	if err := vacant(path); err != nil {
		return err
	}
	if err := createUnnamed(path, fill); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return createNamed(path, fill)
}

func createNamed(path string, fill func(draft string) error) error {
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".part")
	if err := UnlessMissing(os.Remove(name)); err != nil {
		return err
	}
	draft, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	if err := cmp.Or(draft.Close(), fill(name), vacant(path)); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return Install(name, path)
}

func vacant(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	return nil
}
