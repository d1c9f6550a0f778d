package yore

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/sidecar"
)

const silencesName = "silences"

// A Silence is a time during which nothing is captured: anywhere, or in one folder and its project. Past ones are
// kept, since a transcript still holds what was said in them.
type Silence struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"` // zero while no end is set
	Dir   string    `json:"dir,omitempty"`  // empty for a pause
	Scope Scope     `json:"scope,omitempty"`
}

// A place is where a session runs. Its folder outlasts a change of scope, and its scope a change of folder.
type place struct {
	Dir   string // the top of the repository, if it is in one
	Scope Scope
}

// placeOf gives the memory's own scope to a dir that is empty or not on this machine.
func (m *Memory) placeOf(dir string) (place, error) {
	if dir == "" {
		return place{Scope: m.opts.Scope}, nil
	}
	top, err := project.Top(dir)
	if err != nil {
		return place{}, err
	}
	scope, err := scopeOfPast(top)
	return place{top, cmp.Or(scope, m.opts.Scope)}, err
}

// names reports whether s was made for p itself, or for another checkout of its project.
func (s Silence) names(p place) bool { return s.Dir == p.Dir || s.Scope != "" && s.Scope == p.Scope }

func (s Silence) covers(p place) bool {
	below, err := filepath.Rel(s.Dir, p.Dir)
	return s.Dir == "" || s.names(p) || err == nil && filepath.IsLocal(below)
}

func (s Silence) overlaps(from, until time.Time) bool {
	return !until.Before(s.From) && (s.Until.IsZero() || from.Before(s.Until))
}

type silences []Silence

func (all silences) overlap(from, until time.Time) bool {
	return slices.ContainsFunc(all, func(s Silence) bool { return s.overlaps(from, until) })
}

func (all silences) at(t time.Time) bool { return all.overlap(t, t) }

// allSilences starts a server's with those of the default file, so that moving up sends nothing that was kept out.
func (m *Memory) allSilences() (all silences, err error) {
	if err = m.sidecar().Read(silencesName, &all); err == nil && all == nil && m.server != nil && m.statePath != "" {
		file, _ := config.DefaultStore()
		err = sidecar.Dir(file).Read(silencesName, &all)
	}
	return all, err
}

func (m *Memory) silencesAt(p place) (silences, error) {
	all, err := m.allSilences()
	return slices.DeleteFunc(all, func(s Silence) bool { return !s.covers(p) }), err
}

// Silences returns the pause and the ignored folders that are in force.
func (m *Memory) Silences() ([]Silence, error) {
	all, err := m.allSilences()
	now := time.Now()
	return slices.DeleteFunc(all, func(s Silence) bool { return !s.overlaps(now, now) }), err
}

// Listening reports whether a session in dir is captured: yore is not paused, and dir is not ignored.
func (m *Memory) Listening(dir string) (bool, error) {
	if inForce, err := m.Silences(); len(inForce) == 0 || err != nil {
		return err == nil, err
	}
	p, err := m.placeOf(dir)
	if err != nil {
		return false, err
	}
	quiet, err := m.silencesAt(p)
	return err == nil && !quiet.at(time.Now()), err
}

// Pause stops capture for some time, or with 0 until [Memory.Resume]. It takes the place of a pause in force.
func (m *Memory) Pause(ctx context.Context, length time.Duration) error {
	if length < 0 {
		return fmt.Errorf("%w: a pause cannot last %s: give a length such as 30m", ErrInvalid, length)
	}
	pause := Silence{From: time.Now()}
	if length > 0 {
		pause.Until = pause.From.Add(length)
	}
	return m.replaceSilence(ctx, place{}, pause.From, pause)
}

// Resume ends a pause, if there is one.
func (m *Memory) Resume(ctx context.Context) error { return m.replaceSilence(ctx, place{}, time.Now()) }

// Ignore stops capture in the repository that dir is in, with its clones and worktrees, or else in dir and below.
func (m *Memory) Ignore(ctx context.Context, dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%w: %q is not a folder: give the one to ignore", ErrInvalid, dir)
	}
	p, err := m.placeOf(dir)
	if err != nil {
		return err
	}
	ignored := Silence{From: time.Now(), Dir: p.Dir}
	if p.Scope != User {
		ignored.Scope = p.Scope
	}
	return m.replaceSilence(ctx, p, ignored.From, ignored)
}

// Unignore undoes [Memory.Ignore].
func (m *Memory) Unignore(ctx context.Context, dir string) error {
	top, err := project.Top(dir)
	if err != nil {
		return err
	}
	p := place{Dir: top}
	if p.Scope, err = scopeOfPast(top); err != nil {
		return err
	}
	if err := m.replaceSilence(ctx, p, time.Now()); err != nil {
		return err
	}
	inForce, err := m.Silences()
	if i := slices.IndexFunc(inForce, func(s Silence) bool { return s.Dir != "" && s.covers(p) }); i >= 0 {
		return fmt.Errorf("%w: %s lies in %s, which is ignored: undo that one", ErrInvalid, top, inForce[i].Dir)
	}
	return err
}

// replaceSilence ends the silences that name p, and adds others. The zero place is that of a pause.
func (m *Memory) replaceSilence(ctx context.Context, p place, now time.Time, next ...Silence) error {
	inherited, err := m.allSilences()
	if err != nil {
		return err
	}
	return sidecar.Update(ctx, m.sidecar(), silencesName, func(all *silences) {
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
