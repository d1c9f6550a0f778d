package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/temporal"
)

// PageMark begins every Markdown page that yore writes, so that none is read back as a note.
const PageMark = "<!-- yore:generated "

const removalMark = "<!-- removed "

// Removal returns the revision that says that a note is gone from at on: its facts end, and its past stays. The text
// differs from note to note, so that purging one removal blocks no other.
func Removal(id string, at time.Time) Episode {
	return Episode{ID: id, At: at, Dating: DateOfFile, Text: fmt.Sprintf("%s%016x -->", removalMark, uint64(keyOf(id)))}
}

// EpisodeIDs returns the ids that episodes have in any scope, whether or not they are retracted.
func (g *Graph) EpisodeIDs(ctx context.Context) (map[string]bool, error) {
	scopes, err := g.Scopes(ctx)
	if err != nil {
		return nil, err
	}
	ids := map[string]bool{}
	return ids, g.eachEpisode(ctx, everything(scopes, temporal.At(g.Clock())), func(_ Scope, row EpisodeRow) {
		ids[row.ID] = ids[row.ID] || len(row.Revisions) > 0
	})
}

// Notes returns the episodes in view that someone wrote as text, oldest first. Transcripts and what was derived are
// not among them.
func (g *Graph) Notes(ctx context.Context, view View) ([]Episode, error) {
	ids := map[Scope][]string{}
	err := g.eachEpisode(ctx, view, func(scope Scope, row EpisodeRow) { ids[scope] = append(ids[scope], row.ID) })
	if err != nil {
		return nil, err
	}
	var notes []Episode
	for scope, ids := range ids {
		view.Scopes = []Scope{scope}
		for batch := range slices.Chunk(ids, scanBatch/8) {
			if err := g.Read(ctx, view, func(s *Slice) (err error) {
				notes, err = s.appendNotes(notes, batch)
				return err
			}); err != nil {
				return nil, err
			}
		}
	}
	slices.SortFunc(notes, func(a, b Episode) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Scope, b.Scope))
	})
	return notes, nil
}

func (s *Slice) appendNotes(notes []Episode, ids []string) ([]Episode, error) {
	for _, id := range ids {
		r, err := s.revision(id)
		if errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		if e := r.episode; !blank(e.Text) && e.Batch == "" && !strings.HasPrefix(e.Text, removalMark) {
			notes = append(notes, *e)
		}
	}
	return notes, nil
}
