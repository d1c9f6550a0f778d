package dream

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// A search that meets one of the first two limits proves nothing absent.
const (
	maxSearchedEntries = 100_000
	maxSearchedBytes   = 128 << 20
	maxSourceBytes     = 2 << 20 // a larger file is taken for data
)

var errTooManyEntries = errors.New("the repository is too large to search")

// A repositorySearch strikes names off as it finds them.
type repositorySearch struct {
	tree           fs.FS
	files, symbols map[string]codeName
	entries, bytes int64
}

// absentFrom returns those of the names that are surely not under dir. It follows no link out of dir.
func absentFrom(dir string, names []codeName) []codeName {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = root.Close() }()
	s := repositorySearch{tree: root.FS(), files: map[string]codeName{}, symbols: map[string]codeName{}}
	for _, name := range names {
		if name.symbol {
			s.symbols[name.text] = name
		} else if _, err := root.Lstat(name.text); errors.Is(err, fs.ErrNotExist) {
			s.files[name.text] = name
		}
	}
	if fs.WalkDir(s.tree, ".", s.visit) != nil {
		return nil
	}
	return slices.AppendSeq(slices.Collect(maps.Values(s.files)), maps.Values(s.symbols))
}

func (s *repositorySearch) visit(name string, entry fs.DirEntry, err error) error {
	switch s.entries++; {
	case err != nil:
		return err
	case s.entries > maxSearchedEntries:
		return errTooManyEntries
	case len(s.files)+len(s.symbols) == 0:
		return fs.SkipAll
	case entry.IsDir() && slices.Contains([]string{".git", ".hg", ".venv", "node_modules"}, entry.Name()):
		return fs.SkipDir
	}
	// People name a file by the end of its path.
	for tail, more := name, true; more; _, tail, more = strings.Cut(tail, "/") {
		delete(s.files, tail)
	}
	if len(s.symbols) > 0 && entry.Type().IsRegular() && !s.read(name, entry) {
		clear(s.symbols)
	}
	return nil
}

// read strikes off the symbols in a file, and reports whether it could.
func (s *repositorySearch) read(name string, entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil || info.Size() > maxSourceBytes {
		return err == nil
	}
	if s.bytes += info.Size(); s.bytes > maxSearchedBytes {
		return false
	}
	content, err := fs.ReadFile(s.tree, name)
	for word := range bytes.FieldsFuncSeq(content, partsIdentifiers) {
		delete(s.symbols, string(word))
	}
	return err == nil
}

func partsIdentifiers(r rune) bool {
	return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}
