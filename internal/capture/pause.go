package capture

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/statedir"
)

const pausesName = "silences"

// A Pause is a time during which nothing is captured: anywhere, or in one folder and its project. Past ones are
// kept, since a transcript still holds what was said in them.
type Pause struct {
	From  time.Time   `json:"from"`
	Until time.Time   `json:"until,omitzero"` // zero while no end is set
	Dir   string      `json:"dir,omitempty"`  // empty if it holds everywhere
	Scope graph.Scope `json:"scope,omitempty"`

	Folder int64 `json:"folder_id,omitempty,string"` // by which Dir is known under another name
}

func (s Pause) isFor(dir string) bool {
	return s.Dir == dir || s.Folder != 0 && s.Folder == project.FolderID(dir)
}

// names reports whether s was made for p itself, or for another checkout of it under any of its names.
func (s Pause) names(p project.Project) bool {
	scopes := ops.ProjectScopes(append([]string{p.Name, p.Claim}, p.Former...))
	return s.isFor(p.Top) || s.Scope != "" && slices.Contains(scopes, s.Scope)
}

func (s Pause) covers(p project.Project) bool {
	for dir := p.Top; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if s.isFor(dir) {
			return true
		}
	}
	return s.Dir == "" || s.names(p) || project.IsWithin(p.Top, s.Dir)
}

func (s Pause) overlaps(from, until time.Time) bool {
	return !until.Before(s.From) && (s.Until.IsZero() || from.Before(s.Until))
}

type pauses []Pause

func (all pauses) overlap(from, until time.Time) bool {
	return slices.ContainsFunc(all, func(s Pause) bool { return s.overlaps(from, until) })
}

func (all pauses) at(t time.Time) bool { return all.overlap(t, t) }

// allPauses starts a server's with those of the default file, so that moving up sends nothing that was kept out.
func (r *Recorder) allPauses() (all pauses, err error) {
	err = r.state.Read(pausesName, &all)
	if err == nil && all == nil {
		err = r.Book.Earlier.Read(pausesName, &all)
	}
	if err != nil {
		return nil, err
	}
	return r.complete(all), nil
}

// completeWait is short, as a store that is busy has been looked at before.
const completeWait = 20 * time.Millisecond

// complete adds the pauses that a restored backup has brought and the ids that older ones lack, and keeps them.
func (r *Recorder) complete(all pauses) pauses {
	ctx, cancel := context.WithTimeout(context.Background(), completeWait)
	defer cancel()
	var enclosed pauses
	if r.Enclosed != nil {
		data, _ := r.Enclosed(ctx) // whatever uses the store reports its fault
		_ = json.Unmarshal(data, &enclosed)
	}
	whole := all.with(enclosed).identified()
	if !slices.Equal(whole, all) { // what fails is done the next time
		_ = statedir.Update(ctx, r.state, pausesName, func(kept *pauses) { *kept = kept.with(whole).identified() })
	}
	return whole
}

// identified gives each folder that is ignored its id, and returns all.
func (all pauses) identified() pauses {
	for i, s := range all {
		if s.Folder == 0 && s.Until.IsZero() {
			all[i].Folder = project.FolderID(s.Dir)
		}
	}
	return all
}

// with adds those of more that all lacks. One that it has may have been ended since.
func (all pauses) with(more pauses) pauses {
	return slices.Concat(all, slices.DeleteFunc(slices.Clone(more), func(s Pause) bool {
		return slices.ContainsFunc(all, func(known Pause) bool { return known.Dir == s.Dir && known.From.Equal(s.From) })
	}))
}

// EncodePauses returns all pauses as [Recorder.Enclosed] gives them, or nil if there are none.
func (r *Recorder) EncodePauses() ([]byte, error) {
	all, err := r.allPauses()
	if len(all) == 0 {
		return nil, err
	}
	return json.Marshal(all)
}

// pausesAt returns the pauses that bear on a session's folder, which is empty if it has none.
func (r *Recorder) pausesAt(ctx context.Context, dir string) (pauses, error) {
	all, err := r.allPauses()
	var p project.Project
	if dir != "" && slices.ContainsFunc(all, func(s Pause) bool { return s.Dir != "" }) {
		p, err = r.Book.FindPast(ctx, dir, "")
	}
	return slices.DeleteFunc(all, func(s Pause) bool { return !s.covers(p) }), err
}

// Pauses returns those in force: one that holds everywhere, and one for each ignored folder.
func (r *Recorder) Pauses() ([]Pause, error) {
	all, err := r.allPauses()
	now := time.Now()
	return slices.DeleteFunc(all, func(s Pause) bool { return !s.overlaps(now, now) }), err
}

// Listening reports whether a session in dir is captured: yore is not paused, and dir is not ignored.
func (r *Recorder) Listening(ctx context.Context, dir string) (bool, error) {
	dir, err := absolute(dir)
	if err != nil {
		return false, err
	}
	quiet, err := r.pausesAt(ctx, dir)
	return err == nil && !quiet.at(time.Now()), err
}

// Pause stops capture for some time, or with 0 until Resume. It takes the place of a pause in force.
func (r *Recorder) Pause(ctx context.Context, length time.Duration) error {
	if length < 0 {
		return fmt.Errorf("%w: a pause cannot last %s: give a length such as 30m", graph.ErrInvalid, length)
	}
	pause := Pause{From: time.Now()}
	if length > 0 {
		pause.Until = pause.From.Add(length)
	}
	return r.replacePause(ctx, holdsEverywhere, pause.From, pause)
}

// Resume ends a pause, if there is one.
func (r *Recorder) Resume(ctx context.Context) error {
	return r.replacePause(ctx, holdsEverywhere, time.Now())
}

// Ignore stops capture in the repository that dir is in, with its clones and worktrees, or else in dir and below.
func (r *Recorder) Ignore(ctx context.Context, dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%w: %q is not a folder: give the one to ignore", graph.ErrInvalid, dir)
	}
	p, err := r.Book.Find(ctx, dir)
	if err != nil {
		return err
	}
	ignored := Pause{From: time.Now(), Dir: p.Top, Folder: project.FolderID(p.Top)}
	if p.InGit() {
		if ignored.Scope, err = ops.ProjectScope(p.Name); err != nil {
			return err
		}
	}
	// The folder that had this path may live on under another name, and stays ignored.
	isSame := func(s Pause) bool { return s.names(p) && (s.Folder == 0 || s.Folder == ignored.Folder) }
	return r.replacePause(ctx, isSame, ignored.From, ignored)
}

// Unignore undoes Ignore.
func (r *Recorder) Unignore(ctx context.Context, dir string) error {
	p, err := r.Book.Find(ctx, dir)
	if err != nil {
		return err
	}
	if err := r.replacePause(ctx, func(s Pause) bool { return s.names(p) }, time.Now()); err != nil {
		return err
	}
	inForce, err := r.Pauses()
	if i := slices.IndexFunc(inForce, func(s Pause) bool { return s.Dir != "" && s.covers(p) }); i >= 0 {
		return fmt.Errorf("%w: %s lies in %s, which is ignored: undo that one", graph.ErrInvalid, p.Top, inForce[i].Dir)
	}
	return err
}

func holdsEverywhere(s Pause) bool { return s.Dir == "" }

// replacePause ends some pauses, and adds others.
func (r *Recorder) replacePause(ctx context.Context, ends func(Pause) bool, now time.Time, next ...Pause) error {
	inherited, err := r.allPauses()
	if err != nil {
		return err
	}
	return statedir.Update(ctx, r.state, pausesName, func(all *pauses) {
		*all = all.with(inherited)
		for i, s := range *all {
			if ends(s) && s.overlaps(now, now) {
				(*all)[i].Until = now
			}
		}
		*all = append(*all, next...)
	})
}
