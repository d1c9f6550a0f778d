package source

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"time"
)

// A Folder is read one file at a time, as its files change. Their episodes are those that [ReadPath] gives.
type Folder struct {
	Path string // the same however the folder was named
	tree tree
}

// A Stamp changes when a file does.
type Stamp struct {
	Size     int64
	Modified time.Time
}

// OpenFolder returns the folder at dir.
func OpenFolder(dir string) (Folder, error) {
	t, _ := locate(dir)
	_, err := fs.ReadDir(os.DirFS(dir), ".")
	return Folder{canonicalPath(dir), t}, err
}

// Survey stamps the files that may be read, by their paths within the folder. Of the paths in unreadable, and of
// what is below them, nothing is known.
func (f Folder) Survey() (stamps map[string]Stamp, unreadable []string) {
	stamps = map[string]Stamp{}
	for e := range entries(f.tree.fsys, ".") {
		if e.err != nil {
			unreadable = append(unreadable, e.path)
		} else {
			stamps[e.path] = Stamp{e.info.Size(), e.info.ModTime().UTC()}
		}
	}
	return stamps, unreadable
}

// Read reads one file of a survey.
func (f Folder) Read(ctx context.Context, path string) iter.Seq[Item] {
	return run(ctx, func(s *scan) {
		found := f.tree.describe(path)
		found.found = true
		if info, err := fs.Stat(f.tree.fsys, path); err != nil {
			s.fail(found, err)
		} else {
			s.open(f.tree.fsys, entry{path: path, info: info}, found)
		}
	})
}

// IsNote reports whether a file's name is that of Markdown or plain text.
func IsNote(name string) bool { return kindOf(name) == noteFile }
