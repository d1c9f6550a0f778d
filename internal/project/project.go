// Package project names the project that a folder belongs to, so that clones, worktrees and subfolders of one
// repository share a memory, and two repositories with one folder name do not.
//
// It reads git's files itself, and starts git only for a repository that has neither an override nor a remote.
package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
)

// overrideFile, at the top of a repository, names its project: project = "shop".
const overrideFile = ".yore.toml"

// idLength is how many hexadecimal digits of a hash go into a name.
const idLength = 12

// Name returns the name of the project that dir is in, or "" outside a git repository. It is the first there is of:
// the name in .yore.toml, the normalised remote, the root commit, and a hash of the repository's path.
func Name(dir string) (string, error) {
	names, err := firstNames(dir, 1)
	if len(names) == 0 {
		return "", err
	}
	return names[0], nil
}

// FormerNames returns the names that the project of dir had, or would have had, before it gained its present one.
func FormerNames(dir string) ([]string, error) {
	names, err := firstNames(dir, math.MaxInt)
	if len(names) == 0 {
		return nil, err
	}
	return names[1:], nil
}

// firstNames returns the names of dir's project by precedence, and looks no further once it has most.
func firstNames(dir string, most int) (names []string, err error) {
	repo, err := findRepository(dir)
	if repo == nil {
		return nil, err
	}
	override, err := repo.override()
	if err != nil {
		return nil, err
	}
	for _, find := range []func() string{func() string { return override }, repo.remote, repo.rootCommit, repo.folder} {
		if name := find(); name != "" {
			if names = append(names, name); len(names) == most {
				break
			}
		}
	}
	return names, nil
}

// Top returns the top of the working tree that dir is in, or else dir itself: absolute, and without links.
func Top(dir string) (string, error) {
	if repo, _ := findRepository(dir); repo != nil {
		return repo.top, nil
	}
	return resolve(dir)
}

func resolve(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("find the project: %w", err)
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target, nil
	}
	return dir, nil
}

type repository struct {
	top    string // of the working tree
	common string // the git folder that all worktrees share
}

// findRepository returns the nearest repository at or above dir, or nil.
func findRepository(dir string) (*repository, error) {
	dir, err := resolve(dir)
	if err != nil {
		return nil, err
	}
	for {
		// In a worktree or a submodule, .git is a file that points at the git folder.
		git := follow(filepath.Join(dir, ".git"), "gitdir:", filepath.Join(dir, ".git"))
		if _, err := os.Stat(filepath.Join(git, "HEAD")); err == nil {
			return &repository{top: dir, common: follow(filepath.Join(git, "commondir"), "", git)}, nil
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil, nil
		}
		dir = parent
	}
}

// follow returns the path that file holds after prefix, or fallback if it cannot be read.
func follow(file, prefix, fallback string) string {
	content, err := os.ReadFile(file)
	if err != nil {
		return fallback
	}
	path := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}

func (r *repository) override() (string, error) {
	var settings struct{ Project string }
	file := filepath.Join(r.top, overrideFile)
	if _, err := toml.DecodeFile(file, &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf(`%s: %w (it should hold a line such as project = "shop")`, file, err)
	}
	return strings.TrimPrefix(strings.TrimSpace(settings.Project), "project:"), nil
}

// rootCommit names the project by its first commit's hash. It returns "" if there is no commit or no git.
func (r *repository) rootCommit() string {
	out, err := exec.Command("git", "-C", r.top, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--").Output()
	if err != nil || len(out) < idLength {
		return ""
	}
	return "commit-" + string(out[:idLength])
}

func (r *repository) folder() string {
	return fmt.Sprintf("folder-%.*x", idLength/2, sha256.Sum256([]byte(r.common)))
}
