package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/statedir"
)

// namesWait is how long finding a project waits for a busy store. What it misses then, it finds the next time.
const namesWait = time.Second

// In returns m for work that is done in dir. Its scope is that of the repository, else User. It also reads what the
// project has under earlier names and, outside git, the sessions of dir and of the folders above it.
func (m *Memory) In(ctx context.Context, dir string) (*Memory, error) {
	return m.enter(ctx, dir, false)
}

// InSession is [Memory.In] for an agent's session, whose folder is a project even outside git.
func (m *Memory) InSession(ctx context.Context, dir string) (*Memory, error) {
	return m.enter(ctx, dir, true)
}

// InScope returns m as it is in a project that is named, and has no folder.
func (m *Memory) InScope(scope graph.Scope) *Memory {
	m = cmp.Or(m.outside, m)
	opts := m.Options
	opts.Scope = scope
	return m.with(opts)
}

// Again returns m for its folder as that is now. A process that runs for long calls it to follow a change of name.
func (m *Memory) Again(ctx context.Context) *Memory {
	if m.outside == nil {
		return m
	}
	again, err := m.enter(ctx, m.Here.Top, m.Scope != graph.User)
	if err != nil || slices.Equal(again.ScopesIn(ops.View{}), m.ScopesIn(ops.View{})) {
		return m
	}
	return again
}

func (m *Memory) enter(ctx context.Context, dir string, session bool) (*Memory, error) {
	if m.outside != nil {
		m = m.outside
	}
	here, err := m.Book.Find(ctx, dir)
	if err != nil {
		return nil, err
	}
	opts := m.Options
	if here.InGit() || session {
		if opts.Scope, err = ops.ProjectScope(here.Name); err != nil {
			return nil, err
		}
	}
	opts.AlsoRead = slices.Clone(opts.AlsoRead)
	for _, scope := range ops.ProjectScopes(slices.Concat(here.Former, here.Around)) {
		opts.AlsoRead = append(opts.AlsoRead, scope, m.CaptureScope(scope))
	}
	inside := m.with(opts)
	inside.Here, inside.outside = here, m
	return inside, nil
}

// ForAgent is [Memory.InSession] for tools that an agent has started in m's folder. One that was started in the home
// folder or above it, as desktop apps do, has no folder of its own.
func (m *Memory) ForAgent(ctx context.Context) (*Memory, error) {
	if m.outside == nil || m.Here.InGit() || project.IsCommon(m.Here.Top) {
		return m, nil
	}
	return m.InSession(ctx, m.Here.Top)
}

// newPlacer knows the moves by which the user has joined another machine's folders to projects here.
func (m *Memory) newPlacer(ctx context.Context) *capture.Placer {
	placer := m.NewPlacer()
	if m.store != nil {
		moves := sync.OnceValues(func() (write.Moves, error) { return m.store.Graph.Moves(ctx) })
		placer.NewName = func(scope graph.Scope) graph.Scope {
			all, _ := moves() // the write that follows meets the same fault
			return all.NewName(scope)
		}
	}
	return placer
}

// projectNames lists the projects of m's store.
func (m *Memory) projectNames(ctx context.Context) (names []string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, namesWait)
	defer cancel()
	scopes, err := m.store.Graph.Glance().Scopes(ctx)
	for _, scope := range scopes {
		if name, ok := strings.CutPrefix(string(scope), "project:"); ok {
			names = append(names, name)
		}
	}
	return names, err
}

func (m *Memory) projectBegun(ctx context.Context, name string) (time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, namesWait)
	defer cancel()
	begun, found, err := m.store.Graph.Glance().Begun(ctx, graph.Scope("project:"+name))
	if !found {
		return time.Time{}, err
	}
	return begun.Time(), nil
}

// Allow lets the .yore.toml of m's repository name the project that it asks for.
func (m *Memory) Allow(ctx context.Context) error {
	if m.Here.Claim == "" {
		return fmt.Errorf("%w: no .yore.toml here waits to be allowed: writes go to %s", graph.ErrInvalid, m.Scope)
	}
	return m.Book.Allow(ctx, m.Here)
}

// noteProject is called before a write, so that its project is known again under any later name.
func (m *Memory) noteProject(ctx context.Context, opts ops.WriteOptions) error {
	if cmp.Or(opts.Scope, m.Scope) != m.Scope || m.outside == nil || m.Scope == graph.User {
		return nil
	}
	now, err := m.Book.Find(ctx, m.Here.Top)
	if err != nil {
		return err
	}
	if now.Name != m.Here.Name && m.Here.Claim == "" && !m.Here.IsOverridden() {
		now.Former = append(now.Former, m.Here.Name) // m was opened before the change
		slices.Sort(now.Former)
		now.Former = slices.Compact(now.Former)
	}
	return m.Book.Note(ctx, now)
}

// Behind reports whether the worker should bring m's project up to date: it has a new name, or a branch was merged.
func (m *Memory) Behind(ctx context.Context) bool {
	if m.store == nil {
		return false
	}
	if len(m.Here.Former) > 0 && m.Book.Note(ctx, m.Here) == nil && len(m.movesDue()) > 0 {
		return true
	}
	merged, _ := m.Book.Merged(ctx, &m.Here) // the next capture reports a fault
	return len(merged) > 0
}

// movesDue leaves memory under a name that other machines may still go by. It is read from there.
func (m *Memory) movesDue() []project.Move {
	moves, _ := m.Book.Moves() // finding a project reports a fault
	syncs, _ := statedir.Dir(m.statePath).List("sync")
	return slices.DeleteFunc(moves, func(move project.Move) bool {
		return m.store == nil || (m.IsDatabase() || len(syncs) > 0) && !project.IsMachineBound(move.From)
	})
}

// followProjects moves memory to its project's new name, where it is one timeline with what is said later. A failure
// is a warning, since the memory is read where it is.
func (m *Memory) followProjects(ctx context.Context, observer ops.Observer) {
	for _, move := range m.movesDue() {
		scopes := ops.ProjectScopes([]string{move.From, move.To})
		if scopes[0] == m.Scope {
			continue
		}
		m.TakeInbox(ctx, observer)
		moved, err := m.store.Graph.Move(ctx, scopes[0], scopes[1], false)
		if err == nil || errors.Is(err, graph.ErrNotFound) {
			err = m.Book.Moved(ctx, move.From)
		}
		if observer = observer.Complete(); err != nil {
			observer.Warn(fmt.Errorf("memory stays in %s for now: %w", scopes[0], err))
		} else if moved.Episodes > 0 {
			observer.Notice(fmt.Sprintf("This project has a new name. Its memory moved from %s to %s.", scopes[0], scopes[1]))
		}
	}
}

// followMerges saves again, as said on the trunk, the exchanges of each branch that has been merged.
func (m *Memory) followMerges(ctx context.Context) error {
	if m.store == nil {
		return nil
	}
	merged, err := m.Book.Merged(ctx, nil)
	if len(merged) == 0 {
		return err
	}
	scopes, err := m.store.Graph.Scopes(ctx)
	if err != nil {
		return err
	}
	for _, branch := range merged {
		var episodes []graph.Episode
		for _, id := range branch.Episodes {
			episode, err := m.store.Graph.Episode(ctx, m.Resolve(ops.View{Scopes: scopes}), id)
			if err != nil && !errors.Is(err, graph.ErrNotFound) {
				return err
			} else if episode.Branch != "" {
				episode.Branch = ""
				episodes = append(episodes, episode)
			}
		}
		w := m.newWrite(ops.Observer{})
		if _, err := w.Save(ctx, episodes); err != nil {
			return err
		}
		if err := errors.Join(m.Book.ForgetBranch(ctx, branch), w.Finish(ctx, ingest.NoWait)); err != nil {
			return err
		}
	}
	return nil
}

// upkeep is the worker's tasks.
type upkeep struct{ *Memory }

// DoTasks syncs first, since a model may take long, and again for what the tasks wrote.
func (u upkeep) DoTasks(ctx context.Context, observer ops.Observer) error {
	u.keepSynced(ctx, observer)
	defer u.keepSynced(ctx, observer)
	u.followProjects(ctx, observer)
	return errors.Join(u.followMerges(ctx), u.store.DoTasks(ctx, observer))
}
