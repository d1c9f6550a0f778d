package source

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// dependencyFolders hold other people's files, whose READMEs are not the user's notes.
var dependencyFolders = []string{"node_modules", "vendor", "venv", "site-packages", "__pycache__"}

// toolOutputFolder is where Claude Code keeps long tool output, as text files beside a transcript.
const toolOutputFolder = "tool-results"

// claudeFolder is the one hidden folder that a walk enters, and only for the instructions in it: the rest is settings,
// commands and, in a home folder, the transcripts of every project.
const claudeFolder = ".claude"

var claudeInstructions = []string{"CLAUDE.md", "rules"}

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
		s.walk(tree{fsys, func(p string) file { return file{name: p, id: p} }}, root)
	})
}

// Size returns the number of bytes that ReadPath has to get through, or 0 if that cannot be known.
func Size(name string) int64 {
	t, root := locate(name)
	var size int64
	for e := range entries(t.fsys, root) {
		if e.err == nil && e.info.Mode().IsRegular() {
			size += e.info.Size()
		}
	}
	return size
}

// A tree is a file system, with the names by which the user knows its files.
type tree struct {
	fsys     fs.FS
	describe func(path string) file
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
		return file{name: filepath.Join(dir, p), id: noteID(filepath.Join(canonical, p))}
	}}, root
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
	for e := range entries(t.fsys, root) {
		f := t.describe(e.path)
		f.found = e.path != root
		if e.err != nil {
			s.fail(f, e.err)
		} else {
			s.open(t.fsys, e, f)
		}
		if !s.active() {
			return
		}
	}
}

func (s *scan) open(fsys fs.FS, e entry, f file) {
	if e.info.Mode().IsRegular() {
		f.modified = e.info.ModTime()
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
	s.read(r, f)
}

// An entry is a file to read, or the reason that a file or folder cannot be read.
type entry struct {
	path string
	info fs.FileInfo
	err  error
}

// entries lists root if it is a file, else the files below it that may be notes. It follows links to files only.
func entries(fsys fs.FS, root string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		// Errors are yielded, so the walk itself returns none.
		_ = fs.WalkDir(fsys, root, func(p string, d fs.DirEntry, err error) error {
			e, found := entry{path: p, err: err}, p != root
			if err == nil {
				switch skip := found && ignored(p, d); {
				case skip && d.IsDir():
					return fs.SkipDir
				case skip || d.IsDir():
					return nil
				}
				e.info, e.err = fs.Stat(fsys, p)
				if found && e.err == nil && !e.info.Mode().IsRegular() {
					return nil
				}
			}
			if !yield(e) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

func ignored(p string, d fs.DirEntry) bool {
	switch name := d.Name(); {
	case path.Base(path.Dir(p)) == claudeFolder:
		return !slices.Contains(claudeInstructions, name)
	case name == claudeFolder:
		return !d.IsDir()
	case strings.HasPrefix(name, "."):
		return true
	case d.IsDir():
		return slices.Contains(dependencyFolders, name) || name == toolOutputFolder
	default:
		return kindOf(name) == otherFile
	}
}
