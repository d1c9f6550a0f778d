package notes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/internal/statedir"
)

const (
	placesGroup = "notes"
	placesName  = placesGroup + "/places"
)

// A place is the note that was last read at a path. Paths stay on their machine, so they are kept beside the store.
type place struct {
	ID   string `json:"id"`
	Size int64  `json:"size"`
}

type places struct {
	byPath  map[string]place
	pathOf  map[string]string // by id
	changed []string          // paths

	alike map[likeness][]string // the paths of earlier writes
	gone  map[string]bool       // those of them that were looked for
}

// A likeness is what a file keeps when it is moved, or moved and edited, or renamed.
type likeness struct {
	name string
	size int64
}

func likenesses(path string, size int64) []likeness {
	name := filepath.Base(path)
	return []likeness{{name, size}, {name: name}, {size: size}}
}

func readPlaces(state statedir.Folder) (*places, error) {
	p := &places{byPath: map[string]place{}, pathOf: map[string]string{}, alike: map[likeness][]string{}, gone: map[string]bool{}}
	err := state.Read(placesName, &p.byPath)
	for _, path := range slices.Sorted(maps.Keys(p.byPath)) {
		known := p.byPath[path]
		p.pathOf[known.ID] = path
		for _, key := range likenesses(path, known.Size) {
			p.alike[key] = append(p.alike[key], path)
		}
	}
	return p, err
}

// id returns the id that a note has in its place. The one that its path gives may have moved on with another note.
func (p *places) id(note *source.Note) string {
	if known, ok := p.byPath[note.Path]; ok {
		return known.ID
	}
	id := note.ID
	for n := 2; note.Path != "" && p.pathOf[id] != ""; n++ {
		id = fmt.Sprint(note.ID, "-", n)
	}
	return id
}

// formerIDs returns the ids of the notes that one in a new place may be: the most alike of those that are gone.
func (p *places) formerIDs(note *source.Note) (ids []string) {
	if _, known := p.byPath[note.Path]; known || note.Path == "" {
		return nil
	}
	for _, key := range likenesses(note.Path, note.Stamp.Size) {
		for _, path := range p.alike[key] {
			if left, unclaimed := p.byPath[path]; unclaimed && p.isGone(path) {
				ids = append(ids, left.ID)
			}
		}
		if len(ids) > 0 {
			break
		}
	}
	return ids
}

func (p *places) isGone(path string) bool {
	if _, looked := p.gone[path]; !looked {
		_, err := os.Lstat(path)
		p.gone[path] = errors.Is(err, fs.ErrNotExist)
	}
	return p.gone[path]
}

func (p *places) put(note *source.Note, id string) {
	now := place{id, note.Stamp.Size}
	if note.Path == "" || p.byPath[note.Path] == now {
		return
	}
	if left := p.pathOf[id]; left != "" {
		delete(p.byPath, left)
		p.changed = append(p.changed, left)
	}
	p.byPath[note.Path], p.pathOf[id], p.changed = now, note.Path, append(p.changed, note.Path)
}

// save writes only what changed, so that a name that a purge took out meanwhile stays out.
func (p *places) save(ctx context.Context, state statedir.Folder) error {
	if len(p.changed) == 0 {
		return nil
	}
	return statedir.Update(ctx, state, placesName, func(saved *map[string]place) {
		if *saved == nil {
			*saved = map[string]place{}
		}
		for _, path := range p.changed {
			if now, ok := p.byPath[path]; ok {
				(*saved)[path] = now
			} else {
				delete(*saved, path)
			}
		}
	})
}

// Below returns the paths within dir, with slashes, at which notes have been read.
func Below(state statedir.Folder, dir string) (paths []string, _ error) {
	var known map[string]place
	err := state.Read(placesName, &known)
	for path := range known {
		if within, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(within) {
			paths = append(paths, filepath.ToSlash(within))
		}
	}
	return paths, err
}

// Forget drops the places of the notes that have none of the episodes that held lists. It asks only if there are any.
func Forget(ctx context.Context, state statedir.Folder, held func(context.Context) (map[string]bool, error)) error {
	if err := state.RemoveDrafts(placesGroup); err != nil { // a killed write leaves the names in one
		return err
	}
	if names, err := state.List(placesGroup); len(names) == 0 {
		return err
	}
	episodes, err := held(ctx)
	if err != nil {
		return err
	}
	notes := map[string]bool{}
	for id, isHeld := range episodes {
		for end := len(id); isHeld && end > 0; end = strings.LastIndexByte(id[:end], '#') {
			notes[id[:end]] = true
		}
	}
	return statedir.Update(ctx, state, placesName, func(saved *map[string]place) {
		maps.DeleteFunc(*saved, func(_ string, p place) bool { return !notes[p.ID] })
	})
}
