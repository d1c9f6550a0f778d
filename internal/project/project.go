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
	repo, err := findRepository(dir)
	if repo == nil {
		return "", err
	}
	if name, err := repo.override(); name != "" || err != nil {
		return name, err
	}
	if name := repo.remote(); name != "" {
		return name, nil
	}
	if commit := repo.rootCommit(); commit != "" {
		return "commit-" + commit, nil
	}
	return fmt.Sprintf("folder-%.*x", idLength/2, sha256.Sum256([]byte(repo.common))), nil
}

type repository struct {
	top    string // of the working tree
	common string // the git folder that all worktrees share
}

// findRepository returns the nearest repository at or above dir, or nil.
func findRepository(dir string) (*repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("find the project: %w", err)
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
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

// rootCommit returns the start of the first commit's hash, or "" if there is no commit or no git.
func (r *repository) rootCommit() string {
	out, err := exec.Command("git", "-C", r.top, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--").Output()
	if err != nil || len(out) < idLength {
		return ""
	}
	return string(out[:idLength])
}
