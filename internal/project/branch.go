package project

import (
	"context"
	"slices"
	"strings"

	"github.com/yore/yore/internal/statedir"
)

// BranchesName is what a book keeps its branches under.
const BranchesName = "branches"

// trunks are the usual names of the branches that others are merged into.
var trunks = []string{"main", "master", "trunk", "develop"}

// A Branch is one on which things were said that do not hold elsewhere until it is merged.
type Branch struct {
	Top      string   `json:"top"` // of a working tree that outlasts it
	Name     string   `json:"name"`
	First    string   `json:"first"` // its tip when it was first seen
	Tip      string   `json:"tip"`   // when it was last seen
	Pushed   bool     `json:"pushed,omitempty"`
	Episodes []string `json:"episodes"`
}

func (br Branch) is(other Branch) bool { return br.Top == other.Top && br.Name == other.Name }

// Unmerged returns the branch of p that has that name, or nil if its work is on the trunk. One that is gone and was
// never seen is taken to have been merged, as most are.
func (b Book) Unmerged(ctx context.Context, p Project, name string) (*Branch, error) {
	if !p.InGit() || name == "" || name == "HEAD" || slices.Contains(trunks, name) {
		return nil, nil
	}
	var all []Branch
	br, err := Branch{Top: p.repo.mainTop(), Name: name}, b.State.Read(BranchesName, &all)
	if i := slices.IndexFunc(all, br.is); i >= 0 {
		br, br.Episodes = all[i], nil
	}
	if br.isMerged(ctx, p.repo) {
		return nil, err
	}
	return &br, err
}

// NoteBranch records the state of a branch, and adds to its episodes.
func (b Book) NoteBranch(ctx context.Context, br Branch) error {
	return statedir.Update(ctx, b.State, BranchesName, func(all *[]Branch) {
		if i := slices.IndexFunc(*all, br.is); i >= 0 {
			br.Episodes = slices.Concat((*all)[i].Episodes, br.Episodes)
		}
		slices.Sort(br.Episodes)
		br.Episodes = slices.Compact(br.Episodes)
		*all = append(slices.DeleteFunc(*all, br.is), br)
	})
}

// BranchOfEpisodes returns the name of the branch that each episode is noted on.
func (b Book) BranchOfEpisodes() (map[string]string, error) {
	var all []Branch
	names, err := map[string]string{}, b.State.Read(BranchesName, &all)
	for _, br := range all {
		for _, id := range br.Episodes {
			names[id] = br.Name
		}
	}
	return names, err
}

// Merged returns the noted branches that have since been merged: all of them, or only p's if that is given.
func (b Book) Merged(ctx context.Context, only *Project) (merged []Branch, _ error) {
	var all []Branch
	err := b.State.Read(BranchesName, &all)
	for _, br := range all {
		if only != nil && (!only.InGit() || only.repo.mainTop() != br.Top) {
			continue
		}
		if repo := findRepository(br.Top); repo != nil && repo.top == br.Top && br.isMerged(ctx, repo) {
			merged = append(merged, br)
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return merged, err
}

// ForgetBranch drops what is noted of a branch.
func (b Book) ForgetBranch(ctx context.Context, br Branch) error {
	return statedir.Update(ctx, b.State, BranchesName, func(all *[]Branch) { *all = slices.DeleteFunc(*all, br.is) })
}

// isMerged brings br up to date, and reports whether its work is on the trunk. With no trunk, it is the trunk.
func (br *Branch) isMerged(ctx context.Context, r *repository) bool {
	const local, remote = "refs/heads/", "refs/remotes/origin/"
	refs := []string{local + br.Name, remote + br.Name, remote + "HEAD"}
	for _, trunk := range trunks {
		refs = append(refs, local+trunk, remote+trunk)
	}
	const format = "--format=%(refname) %(objectname) >%(symref) %(if)%(worktreepath)%(then)+%(else)-%(end)"
	out, _ := r.git(ctx, append([]string{"for-each-ref", format}, refs...)...)
	var inUse, onRemote bool
	var targets []string
	for line := range strings.Lines(out) {
		switch ref := strings.Fields(line); {
		case len(ref) != 4 || !slices.Contains(refs, ref[0]):
		case ref[2] == ">"+remote+br.Name:
			return true
		case ref[0] == local+br.Name:
			inUse, br.Tip = ref[3] == "+", ref[1]
		case ref[0] == remote+br.Name:
			onRemote, br.Pushed = true, true
		default:
			targets = append(targets, ref[1])
		}
	}
	if br.First == "" {
		br.First = br.Tip
	}
	if len(targets) == 0 || br.Tip == "" || br.Pushed && !onRemote {
		return true
	}
	ahead, _ := r.git(ctx, append([]string{"rev-list", "--no-commit-header", "--format=%s", br.Tip, "--not"}, targets...)...)
	if ahead == "" {
		return !inUse || br.Tip != br.First // or else its work is yet to be committed
	}
	// A squash or a rebase makes new commits, but keeps their words.
	subject, _, _ := strings.Cut(ahead, "\n")
	same, _ := r.git(ctx, slices.Concat([]string{"rev-list", "-1", "-F", "--grep=" + subject}, targets, []string{"^" + br.Tip})...)
	return same != "" && !inUse
}
