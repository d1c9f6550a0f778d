package project

import (
	"context"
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

type repository struct {
	top    string // of the working tree
	own    string // its git folder
	common string // the git folder that all worktrees share
}

// findRepository returns the nearest repository at or above dir, which is absolute, or nil.
func findRepository(dir string) *repository {
	for {
		// In a worktree or a submodule, .git is a file that points at the git folder.
		git := follow(filepath.Join(dir, ".git"), "gitdir:", filepath.Join(dir, ".git"))
		if _, err := os.Stat(filepath.Join(git, "HEAD")); err == nil {
			return &repository{top: dir, own: git, common: follow(filepath.Join(git, "commondir"), "", git)}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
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

// git returns what a command prints, and whether it succeeded.
func (r *repository) git(ctx context.Context, args ...string) (string, bool) {
	// The monitor is a program that a repository's own settings may name.
	args = append([]string{"-C", r.top, "-c", "core.fsmonitor=false"}, args...)
	out, err := exec.CommandContext(ctx, "git", args...).Output()
	return strings.TrimSpace(string(out)), err == nil
}

// ownName returns the name that the repository has by itself: its remote, else its root commit, else its folder.
func (r *repository) ownName(ctx context.Context) (string, error) {
	name := r.remote()
	if name == "" {
		name = r.rootCommit(ctx)
	}
	if name == "" {
		return folderName(r.mainTop()), ctx.Err()
	}
	return name, nil
}

// rootCommit names the project by its first commit's hash. It returns "" if there is no commit or no git.
func (r *repository) rootCommit(ctx context.Context) string {
	out, _ := r.git(ctx, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
	if len(out) < idLength {
		return ""
	}
	return commitPrefix + out[:idLength]
}

// born tells a repository from one that was at its path before, and knows it again when it has moved. Git writes this
// file once.
func (r *repository) born() int64 {
	info, err := os.Stat(filepath.Join(r.common, "description"))
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// mainTop returns the top of the working tree that holds the git folder, or else r's own.
func (r *repository) mainTop() string {
	if filepath.Base(r.common) == ".git" {
		return filepath.Dir(r.common)
	}
	return r.top
}
