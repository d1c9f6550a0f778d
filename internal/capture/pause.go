package capture

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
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
}

// A place is where a session runs. Its folder outlasts a change of scope, and its scope a change of folder.
type place struct {
	Dir   string // the top of the repository, if it is in one
	Scope graph.Scope
}

// placeOf gives the memory's own scope to a dir that is empty or not on this machine.
func (r *Recorder) placeOf(dir string) (place, error) {
	if dir == "" {
		return place{Scope: r.settings.Scope}, nil
	}
	top, err := project.Top(dir)
	if err != nil {
		return place{}, err
	}
	scope, err := ops.ScopeOfPast(top)
	return place{top, cmp.Or(scope, r.settings.Scope)}, err
}

// names reports whether s was made for p itself, or for another checkout of its project.
func (s Pause) names(p place) bool { return s.Dir == p.Dir || s.Scope != "" && s.Scope == p.Scope }

func (s Pause) covers(p place) bool {
	below, err := filepath.Rel(s.Dir, p.Dir)
	return s.Dir == "" || s.names(p) || err == nil && filepath.IsLocal(below)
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
	if err == nil && all == nil && r.settings.AtServer && r.state != statedir.Nowhere {
		file, _ := config.DefaultStore()
		err = statedir.Dir(file).Read(pausesName, &all)
	}
	return all, err
}

func (r *Recorder) pausesAt(p place) (pauses, error) {
	all, err := r.allPauses()
	return slices.DeleteFunc(all, func(s Pause) bool { return !s.covers(p) }), err
}

// Pauses returns those in force: one that holds everywhere, and one for each ignored folder.
func (r *Recorder) Pauses() ([]Pause, error) {
	all, err := r.allPauses()
	now := time.Now()
	return slices.DeleteFunc(all, func(s Pause) bool { return !s.overlaps(now, now) }), err
}

// Listening reports whether a session in dir is captured: yore is not paused, and dir is not ignored.
func (r *Recorder) Listening(dir string) (bool, error) {
	if inForce, err := r.Pauses(); len(inForce) == 0 || err != nil {
		return err == nil, err
	}
	p, err := r.placeOf(dir)
	if err != nil {
		return false, err
	}
	quiet, err := r.pausesAt(p)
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
	return r.replacePause(ctx, place{}, pause.From, pause)
}

// Resume ends a pause, if there is one.
func (r *Recorder) Resume(ctx context.Context) error { return r.replacePause(ctx, place{}, time.Now()) }

// Ignore stops capture in the repository that dir is in, with its clones and worktrees, or else in dir and below.
func (r *Recorder) Ignore(ctx context.Context, dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%w: %q is not a folder: give the one to ignore", graph.ErrInvalid, dir)
	}
	p, err := r.placeOf(dir)
	if err != nil {
		return err
	}
	ignored := Pause{From: time.Now(), Dir: p.Dir}
	if p.Scope != graph.User {
		ignored.Scope = p.Scope
	}
	return r.replacePause(ctx, p, ignored.From, ignored)
}

// Unignore undoes Ignore.
func (r *Recorder) Unignore(ctx context.Context, dir string) error {
	top, err := project.Top(dir)
	if err != nil {
		return err
	}
	p := place{Dir: top}
	if p.Scope, err = ops.ScopeOfPast(top); err != nil {
		return err
	}
	if err := r.replacePause(ctx, p, time.Now()); err != nil {
		return err
	}
	inForce, err := r.Pauses()
	if i := slices.IndexFunc(inForce, func(s Pause) bool { return s.Dir != "" && s.covers(p) }); i >= 0 {
		return fmt.Errorf("%w: %s lies in %s, which is ignored: undo that one", graph.ErrInvalid, top, inForce[i].Dir)
	}
	return err
}

// replacePause ends the pauses that name p, and adds others. The zero place stands for everywhere.
func (r *Recorder) replacePause(ctx context.Context, p place, now time.Time, next ...Pause) error {
	inherited, err := r.allPauses()
	if err != nil {
		return err
	}
	return statedir.Update(ctx, r.state, pausesName, func(all *pauses) {
		if *all == nil {
			*all = inherited
		}
		for i, s := range *all {
			if s.names(p) && s.overlaps(now, now) {
				(*all)[i].Until = now
			}
		}
		*all = append(*all, next...)
	})
}
