// Package gitignore tells which files below a folder git would ignore.
package gitignore

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rules are the patterns that hold in one folder of a walk. The zero value has none.
type Rules struct {
	root  string // of the walk, within its repository
	rules []rule // the last that matches decides
}

type rule struct {
	dir, glob        string // dir is empty, or ends in a slash
	negated, folders bool
}

// Around returns the rules that a folder inherits from its repository. There are none if they ignore the folder or all
// that is in it, since whoever names such a folder means its files.
func Around(dir string) Rules {
	top, found := repository(dir)
	if !found {
		return Rules{}
	}
	home, _ := os.UserHomeDir() // without one, the file is not found
	personal := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	fsys := os.DirFS(top)
	r := Rules{}.with(os.DirFS(personal), "ignore", ".").with(fsys, ".git/info/exclude", ".")
	within := "."
	for name := range strings.SplitSeq(filepath.ToSlash(dir[len(top):]), "/") {
		if name == "" {
			continue
		}
		r = r.with(fsys, path.Join(within, ".gitignore"), within)
		if within = path.Join(within, name); r.Ignore(within, true) {
			return Rules{}
		}
	}
	if r.root = within; r.Ignore("any note.md", false) {
		return Rules{}
	}
	return r
}

// repository returns the top of the working tree that holds a clean, absolute path.
func repository(dir string) (top string, found bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			return dir, err == nil
		}
	}
}

// Enter returns the rules that hold in a folder of the walk, given those of its parent.
func (r Rules) Enter(fsys fs.FS, dir string) Rules {
	if _, err := fs.Stat(fsys, path.Join(dir, ".git")); err == nil && dir != "." {
		r = Rules{}.with(fsys, path.Join(dir, ".git/info/exclude"), dir)
	}
	return r.with(fsys, path.Join(dir, ".gitignore"), dir)
}

// with adds the patterns of a file, which are relative to dir.
func (r Rules) with(fsys fs.FS, file, dir string) Rules {
	if info, err := fs.Stat(fsys, file); err != nil || !info.Mode().IsRegular() {
		return r
	}
	data, _ := fs.ReadFile(fsys, file) // git too goes on without it
	r.rules = slices.Clip(r.rules)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		if next, ok := parse(line); ok {
			next.dir = strings.TrimPrefix(path.Join(r.root, dir)+"/", "./")
			r.rules = append(r.rules, next)
		}
	}
	return r
}

// braces are plain characters to git.
var braces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func parse(line string) (r rule, ok bool) {
	line = strings.TrimRight(line, "\r\n")
	glob := strings.TrimRight(line, " ")
	if strings.HasSuffix(glob, `\`) && glob != line {
		glob += " "
	}
	glob, r.negated = strings.CutPrefix(glob, "!")
	glob, r.folders = strings.CutSuffix(glob, "/")
	if glob == "" || line[0] == '#' {
		return r, false
	}
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	} else if strings.HasSuffix(glob, "/**") {
		glob += "/*" // what is in the folder, and not the folder
	}
	r.glob = braces.Replace(strings.TrimPrefix(glob, "/"))
	return r, doublestar.ValidatePattern(r.glob)
}

// Ignore reports whether git ignores a path of the walk whose folder it does not ignore.
func (r Rules) Ignore(name string, isDir bool) bool {
	name = path.Join(r.root, name)
	for _, rule := range slices.Backward(r.rules) {
		rest, below := strings.CutPrefix(name, rule.dir)
		if below && (isDir || !rule.folders) && doublestar.MatchUnvalidated(rule.glob, rest) {
			return !rule.negated
		}
	}
	return false
}
