// Package project names the project that a folder belongs to, so that clones, worktrees and subfolders of one
// repository share a memory, and two repositories with one folder name do not.
//
// A name is the first there is of: the one in .yore.toml, the normalised remote, the root commit, and the folder. So it
// changes as a project grows up, and a [Book] knows what it was before. Where git's own files tell, git is not started.
package project

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// idLength is how many hexadecimal digits of a hash go into a name.
const idLength = 12

// What the names begin with that only stand in for a remote.
const (
	folderPrefix = "folder-"
	commitPrefix = "commit-"
)

// A Project is what a folder belongs to.
type Project struct {
	Name string
	Top  string // of the working tree, or else the folder itself: absolute, and without links
	Gone bool   // the folder is not on this machine

	Former []string // its earlier names, under which it still has memory
	Around []string // outside git, the projects among its folder and those above it
	Claim  string   // a name that its .yore.toml asks for, and that the user has yet to allow

	repo    *repository
	own     string // its name but for an override
	checked bool   // Former is complete
}

// InGit reports whether p is a repository.
func (p Project) InGit() bool { return p.repo != nil }

// IsOverridden reports whether p has its name from a .yore.toml.
func (p Project) IsOverridden() bool { return p.Name != p.own }

// CheckedOut returns the branch of dir's working tree, or "".
func CheckedOut(dir string) string {
	p, _ := locate(dir)
	if !p.InGit() {
		return ""
	}
	head, _ := os.ReadFile(filepath.Join(p.repo.own, "HEAD"))
	_, branch, _ := strings.Cut(string(head), "ref: refs/heads/")
	return strings.TrimSpace(branch)
}

// locate finds the folder and the repository of dir's project.
func locate(dir string) (Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Project{}, fmt.Errorf("find the project: %w", err)
	}
	target, missing := filepath.EvalSymlinks(dir)
	p := Project{Top: cmp.Or(target, dir), Gone: missing != nil}
	// A repository of dotfiles is around every folder that is gone.
	if repo := findRepository(p.Top); repo != nil && (!p.Gone || !IsCommon(repo.top)) {
		return Project{Top: repo.top, repo: repo}, nil
	}
	return p, nil
}

// unlessStray returns p, or else dir by itself if p is the home folder and tracks nothing on the way to dir. A repository
// of dotfiles is around all of its owner's work, and none of that belongs to it.
func (p Project) unlessStray(ctx context.Context, dir string) Project {
	home, _ := os.UserHomeDir()
	if home, _ = filepath.EvalSymlinks(home); !p.InGit() || p.Top != home {
		return p
	}
	dir, _ = filepath.Abs(dir) // locate has found it
	dir, _ = filepath.EvalSymlinks(dir)
	below, _ := filepath.Rel(home, dir)
	first, _, _ := strings.Cut(below, string(filepath.Separator))
	if tracked, ok := p.repo.git(ctx, "ls-files", "--", ":(literal)"+first); dir == home || tracked != "" || !ok {
		return p
	}
	return Project{Top: dir}
}

// Workplace returns the folder that decides the project of what is said in dir, in a session that began in start. An
// agent's shell wanders, so dir counts only if it is in another repository altogether.
func Workplace(start, dir string) string {
	if start == "" || dir == start || dir != "" && !isLocal(start) {
		return cmp.Or(start, dir)
	}
	if !isLocal(dir) {
		return start
	}
	from, _ := locate(start) // only a relative path can fail
	to, _ := locate(dir)
	if !to.InGit() || IsCommon(to.Top) || from.InGit() && !IsCommon(from.Top) && IsWithin(to.Top, from.Top) &&
		to.repo.common != from.repo.common {
		return start
	}
	return dir
}

// IsWithin reports whether dir is top or lies below it.
func IsWithin(dir, top string) bool {
	below, err := filepath.Rel(top, dir)
	return err == nil && filepath.IsLocal(below)
}

// isLocal reports whether dir is a path that can be looked up here without asking another machine.
func isLocal(dir string) bool {
	return filepath.IsAbs(dir) && !strings.HasPrefix(filepath.FromSlash(dir), `\\`)
}

// IsCommon reports whether all kinds of work lie below dir, as they do below the home folder.
func IsCommon(dir string) bool {
	home, _ := os.UserHomeDir()
	for _, common := range []string{home, os.TempDir()} {
		if target, _ := filepath.EvalSymlinks(common); IsWithin(cmp.Or(target, common), dir) {
			return true
		}
	}
	return filepath.Dir(dir) == dir
}

// folderName names a folder of any machine, as in folder-0a1b2c3d4e5f/shop.
func folderName(dir string) string {
	const maxBase = 64
	base := path.Base(strings.ReplaceAll(dir, `\`, "/"))
	base = strings.Join(strings.FieldsFunc(base, func(r rune) bool { return r <= ' ' || r >= 0x7f && r <= 0xa0 }), "-")
	return path.Join(hashedName(dir), fmt.Sprintf("%.*s", maxBase, strings.Trim(strings.ToValidUTF8(base, ""), ".")))
}

func hashedName(dir string) string {
	return fmt.Sprintf("%s%.*x", folderPrefix, idLength/2, sha256.Sum256([]byte(dir)))
}

// IsMachineBound reports whether a name means nothing on another machine.
func IsMachineBound(name string) bool { return strings.HasPrefix(name, folderPrefix) }
