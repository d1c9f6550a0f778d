package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
)

// A Placer gives each exchange its one project and its branch, and knows which pauses bear on it. It serves one capture
// or one ingest, so that both come to the same result.
type Placer struct {
	*Recorder
	NewName func(graph.Scope) graph.Scope // if set, returns where a scope was moved, or ""

	projects map[[2]string]project.Project // by the session's folder and the exchange's
	pauses   map[string]pauses             // by folder
	branches map[[2]string]*project.Branch // by project and name; nil for one that is merged

	branchOf map[string]string // of each episode that is noted on one; nil until needed
	withheld map[string]bool   // likewise
	foreign  map[string]bool   // the projects made for folders that are not on this machine
	leftOut  int
}

// NewPlacer begins a capture or an ingest.
func (r *Recorder) NewPlacer() *Placer {
	return &Placer{
		Recorder: r, projects: map[[2]string]project.Project{}, pauses: map[string]pauses{},
		branches: map[[2]string]*project.Branch{}, foreign: map[string]bool{},
	}
}

// FromHost is [ingest.FromPath] for the transcripts and notes that a coding agent has kept. Those that name no working
// directory are placed by dir.
func FromHost(path, dir string) ingest.Input {
	return ingest.Captured(ingest.Filter(ingest.FromPath(path), func(_ context.Context, item *source.Item) bool {
		item.Dir, item.ByAgent = cmp.Or(item.Dir, dir), true
		return true
	}))
}

// Sift returns input without what agents kept of ignored folders and paused times, and with the rest of that placed,
// though not in another scope if one was chosen.
func (p *Placer) Sift(input ingest.Input, scopeChosen bool) ingest.Input {
	return ingest.Filter(input, func(ctx context.Context, item *source.Item) bool {
		if item.Err != nil || item.Dir == "" && !item.ByAgent {
			return true
		}
		stated := item.Episode.Scope
		heard, err := p.wasHeard(ctx, item)
		if heard {
			err = p.place(ctx, item)
		} else if err == nil {
			p.leftOut++
		}
		if scopeChosen {
			item.Episode.Scope = stated
			clear(p.foreign)
		}
		item.Err = ingest.Locate(err, *item)
		return heard || err != nil
	})
}

// wasHeard reports whether capture was on for all of an exchange, and its folders are not ignored now.
func (p *Placer) wasHeard(ctx context.Context, item *source.Item) (bool, error) {
	quiet, err := p.pausesOn(ctx, item)
	if err == nil && p.withheld == nil {
		p.withheld, err = p.allWithheld()
	}
	now, at := time.Now(), item.Episode.At
	ignored := slices.ContainsFunc(quiet, func(s Pause) bool { return s.Dir != "" && s.overlaps(now, now) })
	return err == nil && !ignored && !quiet.overlap(at, cmp.Or(item.Until, at)) && !p.withheld[item.Episode.ID], err
}

// pausesOn returns the pauses of every folder that an exchange has to do with.
func (p *Placer) pausesOn(ctx context.Context, item *source.Item) (all pauses, err error) {
	for _, dir := range slices.Concat(item.Visited, []string{item.Start, item.Dir}) {
		quiet, known := p.pauses[dir]
		if !known {
			if quiet, err = p.pausesAt(ctx, dir); err != nil {
				return nil, err
			}
			p.pauses[dir] = quiet
		}
		all = append(all, quiet...)
	}
	return all, nil
}

// place sets the scope and the branch of an item's episode.
func (p *Placer) place(ctx context.Context, item *source.Item) error {
	if item.Dir == "" {
		return nil
	}
	here, err := p.projectOf(ctx, item.Place)
	if err != nil {
		return err
	}
	scope, err := ops.ProjectScope(here.Name)
	item.Episode.Scope = p.settings.CaptureScope(scope)
	if here.Gone && p.NewName != nil && p.NewName(scope) != "" {
		item.Episode.Scope = p.NewName(scope)
	} else if here.Gone && project.IsMachineBound(here.Name) {
		p.foreign[string(item.Episode.Scope)] = true
	}
	if err != nil || p.settings.AtServer || len(item.Episode.Turns) == 0 { // only a store is told of a merge
		return err
	}
	return p.placeOnBranch(ctx, item, here)
}

func (p *Placer) projectOf(ctx context.Context, at source.Place) (project.Project, error) {
	here, known := p.projects[[2]string{at.Start, at.Dir}]
	if known {
		return here, nil
	}
	here, err := p.Book.FindPast(ctx, project.Workplace(at.Start, at.Dir), at.Remote)
	if err != nil {
		return here, err
	}
	p.projects[[2]string{at.Start, at.Dir}] = here
	return here, p.Book.Note(ctx, here)
}

func (p *Placer) placeOnBranch(ctx context.Context, item *source.Item, here project.Project) (err error) {
	if p.branchOf == nil {
		if p.branchOf, err = p.Book.BranchOfEpisodes(); err != nil {
			return err
		}
	}
	key := [2]string{here.Name, cmp.Or(item.Branch, p.branchOf[item.Episode.ID])}
	branch, known := p.branches[key]
	if !known {
		if branch, err = p.Book.Unmerged(ctx, here, key[1]); err != nil {
			return err
		}
		p.branches[key] = branch
	}
	if branch != nil {
		item.Episode.Branch, branch.Episodes = branch.Name, append(branch.Episodes, item.Episode.ID)
	}
	return nil
}

// Finish notes the branches that were met, and tells what was left out or could not be placed.
func (p *Placer) Finish(ctx context.Context, notice func(string)) (err error) {
	for _, branch := range p.branches {
		if branch != nil {
			err = errors.Join(err, p.Book.NoteBranch(ctx, *branch))
		}
	}
	if p.leftOut > 0 {
		notice(fmt.Sprintf("Left out, as from an ignored folder or a pause, or as purged: %d of what agents kept. "+
			"To read an ignored folder's sessions from before, run yore ignore DIR --undo first.", p.leftOut))
	}
	if scopes := slices.Sorted(maps.Keys(p.foreign)); len(scopes) > 0 {
		notice(fmt.Sprintf("Sessions from folders that are not on this machine have a project each: %d in all, listed by "+
			"yore scopes. To join one to a project here, run yore scopes move %q project:NAME", len(scopes), scopes[0]))
	}
	return err
}
