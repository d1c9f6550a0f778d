package source

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/yore/yore/extract/source/internal/gitignore"
	"github.com/yore/yore/extract/source/internal/sqlite"
)

// ReadPath reads a file, or the notes and episode files in and below a folder, in the order of their names.
func ReadPath(ctx context.Context, name string) iter.Seq[Item] {
	return run(ctx, func(s *scan) {
		t, root := locate(name)
		s.walk(t, root)
	})
}

// ReadFS is ReadPath within fsys. A note's id is its path there.
func ReadFS(ctx context.Context, fsys fs.FS, root string) iter.Seq[Item] {
	return run(ctx, func(s *scan) {
		s.walk(tree{fsys: fsys, describe: func(p string) file { return file{name: p, id: p} }}, root)
	})
}

// Size returns the number of bytes that ReadPath has to get through, or 0 if that cannot be known.
func Size(name string) int64 {
	t, root := locate(name)
	var size int64
	for e := range t.entries(root) {
		if e.isFile() && e.info.Mode().IsRegular() {
			size += e.info.Size()
		}
	}
	return size
}

// A tree is a file system, with the names by which the user knows its files.
type tree struct {
	fsys     fs.FS
	describe func(path string) file
	around   gitignore.Rules
}

// locate returns a tree that holds the named file or folder, and its path in that tree.
func locate(name string) (t tree, root string) {
	dir, root := name, "."
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		dir, root = filepath.Dir(name), filepath.Base(name)
	}
	if name == "" {
		root = "" // not the working directory, which is what Base makes of it
	}
	canonical := canonicalPath(dir)
	return tree{os.DirFS(dir), func(p string) file {
		abs := filepath.Join(canonical, p)
		return file{name: filepath.Join(dir, p), id: noteID(abs), path: abs}
	}, gitignore.Around(canonical)}, root
}

// canonicalPath spells a folder the same from every working directory and through every link, as far as it can.
func canonicalPath(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return dir
}

// noteID names the note at an absolute path, as in "memory/2025-04-29.md~5f1c09ab". The hash of its folder tells it
// from namesakes.
func noteID(abs string) string {
	dir, name := filepath.Split(abs)
	sum := sha256.Sum256([]byte(dir))
	short := path.Join(strings.Trim(filepath.Base(dir), `/\`), name)
	return fmt.Sprintf("%s~%x", strings.ToValidUTF8(short, "_"), sum[:4])
}

func (s *scan) walk(t tree, root string) {
	var ignored []string
	for e := range t.entries(root) {
		f := t.describe(e.path)
		f.found = e.path != root
		switch {
		case e.err != nil:
			s.fail(f, e.err)
		case e.ignored:
			ignored = append(ignored, e.path)
		case e.info.IsDir():
			s.emit(f, Item{Notice: "this link to a folder was not followed; name it to have it read"})
		default:
			s.open(t.fsys, e, f)
		}
		if !s.active() {
			return
		}
	}
	if n := len(ignored); n > 0 {
		const shown = 3
		if n > shown {
			ignored = append(ignored[:shown], fmt.Sprint("and ", n-shown, " more"))
		}
		s.emit(t.describe(root), Item{
			Notice: fmt.Sprintf("left out what git ignores (%s); name a path to have it read", strings.Join(ignored, ", ")),
		})
	}
}

func (s *scan) open(fsys fs.FS, e entry, f file) {
	if e.info.Mode().IsRegular() {
		f.size, f.modified = e.info.Size(), e.info.ModTime()
	} else {
		f.id = "" // a pipe carries something else each time
	}
	end := s.offset + e.info.Size()
	defer func() { s.offset = max(s.offset, end) }() // a file that was refused counts as read
	r, err := fsys.Open(e.path)
	if err != nil {
		s.fail(f, err)
		return
	}
	defer func() { _ = r.Close() }()
	magic := make([]byte, len(sqlite.Magic))
	at, seeks := r.(io.ReaderAt)
	if seeks {
		_, _ = at.ReadAt(magic, 0) // a pipe or a short file is neither
	}
	switch {
	case strings.HasPrefix(string(magic), zipMagic):
		err = s.readArchive(e, at, f)
	case string(magic) == sqlite.Magic:
		err = s.readDatabase(fsys, e, at, f)
	default:
		s.read(r, f)
	}
	if err != nil {
		s.fail(f, err)
	}
}
