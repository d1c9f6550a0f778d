package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/yore/yore/internal/atomicfile"
)

const (
	maxFileBytes = 64 << 20
	maxLinks     = 40
)

func readFile(path string) (text string, exists bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", false, nil
	case err != nil:
		return "", false, err
	case !info.Mode().IsRegular():
		return "", true, errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		return "", true, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	content, err := os.ReadFile(path)
	return string(content), true, err
}

// checkWritable refuses a file that its owner has protected, which a rename would replace all the same.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// resolve follows links, even to a file that does not exist yet.
func resolve(path string) string {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}

// writeFile replaces a file in one step, and keeps its mode and any link to it. A new file is private.
func writeFile(path, text string) error {
	path = resolve(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, func(file *os.File) error {
		_, err := file.WriteString(text)
		if info, statErr := os.Stat(path); err == nil && statErr == nil {
			err = file.Chmod(info.Mode().Perm())
		}
		return err
	})
}

// missingFolders lists the folders that writing path would make.
func missingFolders(path string) (folders []string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir) && !exists(dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
