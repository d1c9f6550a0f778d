package source

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract/source/internal/gitignore"
)

// dependencyFolders hold other people's files, whose READMEs are not the user's notes.
var dependencyFolders = []string{"node_modules", "vendor", "venv", "site-packages", "__pycache__"}

// toolOutputFolder is where Claude Code keeps long tool output, as text files beside a transcript.
const toolOutputFolder = "tool-results"

// claudeFolder is the one hidden folder that a walk enters, and only for the instructions in it: the rest is settings,
// commands and, in a home folder, the transcripts of every project.
const claudeFolder = ".claude"

var claudeInstructions = []string{"CLAUDE.md", "rules"}

// An entry is a file to read, a link to a folder, something that git ignores, or something that cannot be read.
type entry struct {
	path    string
	info    fs.FileInfo
	ignored bool
	err     error
}

func (e entry) isFile() bool { return e.err == nil && !e.ignored && !e.info.IsDir() }

// entries lists root if it is a file, else what may be notes below it. It follows links to files only: one to a folder
// may lead anywhere, and may have come with a repository.
func (t tree) entries(root string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		if info, err := fs.Stat(t.fsys, root); err != nil || !info.IsDir() {
			yield(entry{path: root, info: info, err: err})
		} else {
			t.list(root, t.around, yield)
		}
	}
}

func (t tree) list(dir string, rules gitignore.Rules, yield func(entry) bool) (more bool) {
	found, err := fs.ReadDir(t.fsys, dir)
	more = err == nil || yield(entry{path: dir, err: err})
	rules = rules.Enter(t.fsys, dir)
	for i := 0; more && i < len(found); i++ {
		d := found[i]
		e := entry{path: path.Join(dir, d.Name())}
		isDir := d.IsDir()
		if d.Type() == fs.ModeSymlink {
			target, err := fs.Stat(t.fsys, e.path)
			isDir = err == nil && target.IsDir()
		}
		switch {
		case isNoise(e.path, isDir):
		case rules.Ignore(e.path, isDir):
			more = yield(entry{path: e.path, ignored: true})
		case d.IsDir():
			more = t.list(e.path, rules, yield)
		default:
			if e.info, e.err = fs.Stat(t.fsys, e.path); e.err != nil || isDir || e.info.Mode().IsRegular() {
				more = yield(e)
			}
		}
	}
	return more
}

// isNoise knows by its name what holds no notes.
func isNoise(p string, isDir bool) bool {
	switch name := path.Base(p); {
	case path.Base(path.Dir(p)) == claudeFolder:
		return !slices.Contains(claudeInstructions, name)
	case name == claudeFolder:
		return !isDir
	case strings.HasPrefix(name, "."):
		return true
	case isDir:
		return slices.Contains(dependencyFolders, name) || name == toolOutputFolder
	default:
		return kindOf(name) == otherFile && !isExportPart(name)
	}
}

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

// Survey stamps the files that may be read, by their paths within the folder.
func (f Folder) Survey() map[string]Stamp {
	stamps := map[string]Stamp{}
	for e := range f.tree.entries(".") {
		if e.isFile() {
			stamps[e.path] = Stamp{e.info.Size(), e.info.ModTime().UTC()}
		}
	}
	return stamps
}

// Lacks reports whether a file was deleted, rather than left out of a survey or gone with the whole folder.
func (f Folder) Lacks(path string) bool {
	_, ofFile := fs.Lstat(f.tree.fsys, path)
	_, ofFolder := fs.Stat(f.tree.fsys, ".")
	return errors.Is(ofFile, fs.ErrNotExist) && ofFolder == nil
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

// Note returns the note that is, or was, at a path of a survey.
func (f Folder) Note(path string) *Note {
	found := f.tree.describe(path)
	return &Note{ID: found.id, Path: found.path}
}
