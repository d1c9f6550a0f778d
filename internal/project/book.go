package project

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/internal/statedir"
)

// BookName is what a book is kept under, beside its store.
const BookName = "projects"

// A Book lists the folders of this machine from which one memory was written. The zero value is empty, and stays so.
type Book struct {
	State statedir.Folder
	// Earlier has the state of the file that the user moved up from. What was allowed there stays so.
	Earlier statedir.Folder
	// InUse returns the names of the memory's projects. It is nil where that is not quick to learn.
	InUse func(context.Context) ([]string, error)
	// Begun returns when the memory of a project that is in use was first written. It is set along with InUse.
	Begun func(ctx context.Context, name string) (time.Time, error)
}

// An entry is one repository with its worktrees, or one folder outside git.
type entry struct {
	Dir     string   `json:"dir"` // the git folder, if there is one
	Born    int64    `json:"born,omitempty"`
	Name    string   `json:"name"`
	Own     string   `json:"own"`
	Former  []string `json:"former,omitempty"`
	Allowed []string `json:"allowed,omitempty"` // overrides
	Checked bool     `json:"checked,omitempty"` // the memory was searched for the names that it must have had
}

type entries []entry

func (p Project) key() entry {
	if p.repo == nil {
		return entry{Dir: p.Top, Born: FolderID(p.Top)}
	}
	return entry{Dir: p.repo.common, Born: p.repo.born()}
}

// index returns the place of p's entry, or -1. It may have moved since.
func (all entries) index(p Project) int {
	key := p.key()
	if i := slices.IndexFunc(all, func(e entry) bool { return e.Dir == key.Dir && e.Born == key.Born }); i >= 0 {
		return i
	}
	return slices.IndexFunc(all, func(e entry) bool { return e.Born != 0 && e.Born == key.Born && !exists(e.Dir) })
}

func (all entries) of(p Project) entry {
	if i := all.index(p); i >= 0 {
		return all[i]
	}
	return entry{}
}

// names returns those that e has memory under.
func (e entry) names() []string {
	if e.Name == "" {
		return nil
	}
	return append([]string{e.Name}, e.Former...)
}

func (all entries) has(name string) bool {
	return slices.ContainsFunc(all, func(e entry) bool { return e.Name == name })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Find returns the project that dir is in. It changes nothing.
func (b Book) Find(ctx context.Context, dir string) (Project, error) {
	p, err := locate(dir)
	if err != nil {
		return p, err
	}
	var all entries
	if err := b.State.Read(BookName, &all); err != nil {
		return p, err
	}
	if p = p.unlessStray(ctx, dir); !p.InGit() {
		return all.folder(p), nil
	}
	if p.own, err = p.repo.ownName(ctx); err != nil {
		return p, err
	}
	override, err := p.repo.override()
	if p.Name = cmp.Or(override, p.own); p.IsOverridden() && !b.allows(ctx, all, p) {
		p.Name, p.Claim = p.own, override
	}
	p.Former, p.checked = b.former(ctx, all, p)
	return p, err
}

// folder completes a project outside git.
func (all entries) folder(p Project) Project {
	p.Name = folderName(p.Top)
	for _, e := range all {
		if p.Gone && e.Dir == filepath.Join(p.Top, ".git") {
			p.Name = e.Name // a repository that was deleted or moved
		}
	}
	p.own, p.checked = p.Name, true
	p.Former = slices.DeleteFunc(all.of(p).names(), func(name string) bool { return name == p.Name })
	for dir := p.Top; dir == p.Top || !IsCommon(dir); dir = filepath.Dir(dir) {
		if all.has(folderName(dir)) {
			p.Around = append(p.Around, folderName(dir))
		}
		if above := all.of(Project{Top: dir}); dir != p.Top && above.Dir != dir {
			p.Around = append(p.Around, above.names()...) // it was renamed
		}
		if IsCommon(dir) {
			break
		}
	}
	return p
}

// allows reports whether p may have the name that its override asks for. Nothing tells a file that the user wrote from
// one that came with a clone or an archive. So none may name a project that is another's, or that another could come
// to have by itself.
func (b Book) allows(ctx context.Context, all entries, p Project) bool {
	var earlier entries
	if all.allow(p) || b.Earlier.Read(BookName, &earlier) == nil && earlier.allow(p) {
		return true
	}
	if b.InUse == nil || all.has(p.Name) || strings.Contains(p.Name, "/") ||
		strings.HasPrefix(p.Name, commitPrefix) || IsMachineBound(p.Name) {
		return false
	}
	if inUse, err := b.InUse(ctx); err != nil || !slices.Contains(inUse, p.Name) {
		return err == nil
	}
	// The name was free when the file came, so the memory is p's own, from before there was a book.
	const tick = 10 * time.Millisecond // by which the times of files lag
	came := inodeOf(filepath.Join(p.Top, overrideFile)).changed
	begun, err := b.Begun(ctx, p.Name)
	return err == nil && !came.IsZero() && came.Add(tick).Before(begun)
}

// allow reports whether p, or a clone of it, was given its name before.
func (all entries) allow(p Project) bool {
	return slices.Contains(all.of(p).Allowed, p.Name) || slices.ContainsFunc(all, func(e entry) bool {
		return e.Own == p.own && !strings.HasPrefix(p.own, commitPrefix) && slices.Contains(e.Allowed, p.Name)
	})
}

// former returns the earlier names of a repository, and whether those are all.
func (b Book) former(ctx context.Context, all entries, p Project) (names []string, complete bool) {
	e := all.of(p)
	names = slices.Clone(e.Former)
	if e.Name != "" && e.Name == e.Own { // an override that is dropped was dropped on purpose
		names = append(names, e.Name)
	}
	if complete = e.Checked && e.Name == p.Name; !complete {
		var inUse []string
		var err error
		if b.InUse != nil {
			inUse, err = b.InUse(ctx)
		}
		stages := []string{folderName(p.repo.mainTop()), hashedName(p.repo.common)}
		if slices.ContainsFunc(inUse, func(name string) bool { return strings.HasPrefix(name, commitPrefix) }) {
			stages = append(stages, p.repo.rootCommit(ctx))
		}
		for _, name := range stages {
			if slices.Contains(inUse, name) || all.has(name) {
				names = append(names, name)
			}
		}
		plain := all.index(Project{Top: p.Top})
		for i, other := range all { // folders that were worked in before git init
			if other.Name == folderName(other.Dir) && (i == plain || IsWithin(other.Dir, p.Top)) && !IsCommon(p.Top) {
				names = append(names, other.names()...)
			}
		}
		complete = err == nil && ctx.Err() == nil
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == p.Name }), complete
}

// FindPast is [Book.Find] for the folder of a session, which may be gone or another machine's. Such a one is known by
// its remote, if that is given, and a bare name by the one project that ends in it.
func (b Book) FindPast(ctx context.Context, dir, remote string) (p Project, err error) {
	if isLocal(dir) {
		if p, err = b.Find(ctx, dir); err != nil || !p.Gone {
			return p, err
		}
	} else {
		p = Project{Name: folderName(dir), Top: dir, Gone: true}
	}
	if remote != "" && IsMachineBound(p.Name) {
		p.Name = remote
	} else if !strings.ContainsAny(dir, `/\`) {
		p.Name, err = b.endingIn(ctx, path.Base(p.Name))
	}
	return p, err
}

func (b Book) endingIn(ctx context.Context, base string) (string, error) {
	var all entries
	err := b.State.Read(BookName, &all)
	var names []string
	if b.InUse != nil && err == nil {
		names, err = b.InUse(ctx)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.EqualFold(path.Base(name), base) })
	for _, e := range all {
		if filepath.Base(strings.TrimSuffix(e.Dir, ".git")) == base {
			names = append(names, e.Name)
		}
	}
	if slices.Sort(names); len(slices.Compact(names)) == 1 {
		return names[0], err
	}
	return base, err
}

// Note records that memory is written under p's name.
func (b Book) Note(ctx context.Context, p Project) error {
	if p.Gone || p.Name == "" {
		return nil
	}
	return b.change(ctx, p, func(e *entry) {
		e.Name, e.Own, e.Former, e.Checked = p.Name, p.own, p.Former, p.checked
		if p.IsOverridden() && !slices.Contains(e.Allowed, p.Name) {
			e.Allowed = append(e.Allowed, p.Name)
		}
	})
}

// Allow lets p have the name that it claims.
func (b Book) Allow(ctx context.Context, p Project) error {
	return b.change(ctx, p, func(e *entry) { e.Own, e.Allowed = p.own, append(e.Allowed, p.Claim) })
}

// change alters p's entry, and writes the book only if that makes a difference.
func (b Book) change(ctx context.Context, p Project, alter func(*entry)) error {
	altered := func(all entries) entry {
		e, key := all.of(p), p.key()
		e.Dir, e.Born, e.Allowed = key.Dir, key.Born, slices.Clone(e.Allowed)
		if alter(&e); len(e.Former) == 0 {
			e.Former = nil
		}
		return e
	}
	var all entries
	if err := b.State.Read(BookName, &all); err != nil || reflect.DeepEqual(all.of(p), altered(all)) {
		return err
	}
	return statedir.Update(ctx, b.State, BookName, func(all *entries) {
		e := altered(*all)
		if i := all.index(p); i >= 0 {
			*all = slices.Delete(*all, i, i+1)
		}
		// Another repository was at this path, or the folder was none yet.
		*all = append(slices.DeleteFunc(*all, func(old entry) bool {
			return old.Dir == e.Dir || old.Name == folderName(old.Dir) && slices.Contains(e.Former, old.Name)
		}), e)
	})
}

// A Move is memory that has yet to follow its project to a new name.
type Move struct{ From, To string }

// Moves lists them, but for the names that another folder of this machine still goes by.
func (b Book) Moves() (moves []Move, _ error) {
	var all entries
	err := b.State.Read(BookName, &all)
	for _, e := range all {
		for _, name := range e.Former {
			if !slices.ContainsFunc(all, func(other entry) bool { return other.Name == name && exists(other.Dir) }) {
				moves = append(moves, Move{name, e.Name})
			}
		}
	}
	return moves, err
}

// Moved records that no memory is left under a name.
func (b Book) Moved(ctx context.Context, from string) error {
	var all entries
	isFormer := func(e entry) bool { return slices.Contains(e.Former, from) }
	if err := b.State.Read(BookName, &all); err != nil || !slices.ContainsFunc(all, isFormer) {
		return err
	}
	return statedir.Update(ctx, b.State, BookName, func(all *entries) {
		for i, e := range *all {
			(*all)[i].Former = slices.DeleteFunc(e.Former, func(name string) bool { return name == from })
		}
	})
}

// Forget drops the folders of the projects whose memory was erased.
func (b Book) Forget(ctx context.Context, erased func(name string) bool) error {
	var all entries
	isErased := func(e entry) bool { return erased(e.Name) && len(e.Former) == 0 }
	if err := b.State.Read(BookName, &all); err != nil || !slices.ContainsFunc(all, isErased) {
		return err
	}
	return statedir.Update(ctx, b.State, BookName, func(all *entries) { *all = slices.DeleteFunc(*all, isErased) })
}
