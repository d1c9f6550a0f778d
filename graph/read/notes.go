package read

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

const removalMark = "<!-- removed "

// Removal returns the revision that says that a note is gone from at on: its facts end, and its past stays. The text
// differs from note to note, so that purging one removal blocks no other.
func Removal(id string, at time.Time) graph.Episode {
	return graph.Episode{
		ID: id, At: at, Dating: graph.DateOfFile, Text: fmt.Sprintf("%s%016x -->", removalMark, uint64(graph.KeyOf(id))),
	}
}

// IsRemoval reports whether e is what [Removal] returns.
func IsRemoval(e *graph.Episode) bool { return strings.HasPrefix(e.Text, removalMark) }

// A NotePart is the latest revision of one of a note's episodes, whether or not it is retracted.
type NotePart struct {
	Episode graph.Episode `json:"episode"`
	Revised bool          `json:"revised,omitempty"` // earlier revisions are its history
	Removed bool          `json:"removed,omitempty"` // it is a [Removal]
}

// MaxNotes is how many notes one call of NoteParts takes, which bounds how long it holds the store.
const MaxNotes = 256

// NoteParts returns for each id the episodes in view that have it, alone or before a "#".
func (g *Graph) NoteParts(ctx context.Context, view graph.View, ids []string) ([][]NotePart, error) {
	if len(ids) > MaxNotes {
		return nil, fmt.Errorf("%w: ask about at most %d notes at once", graph.ErrInvalid, MaxNotes)
	}
	parts := make([][]NotePart, len(ids))
	return parts, g.Read(ctx, view, func(s *Snapshot) error {
		for _, scope := range s.Scopes {
			for i, id := range ids {
				found, err := s.noteParts(scope.Scope, id)
				if err != nil {
					return err
				}
				parts[i] = append(parts[i], found...)
			}
		}
		return nil
	})
}

func (s *Snapshot) noteParts(scope graph.Scope, id string) (parts []NotePart, _ error) {
	rows, err := s.Store.Episodes(scope, []string{id})
	for after, limit := id+"#", 1; err == nil; after, limit = rows[len(rows)-1].ID, 2*limit {
		var next []graph.EpisodeRow
		next, err = s.Store.ScanEpisodes(scope, after, limit)
		next = slices.DeleteFunc(next, func(row graph.EpisodeRow) bool { return !strings.HasPrefix(row.ID, id+"#") })
		if rows = append(rows, next...); len(next) < limit {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		entries, err := s.Log.Load(row.Records...)
		if err != nil {
			return nil, err
		}
		if revisions := derive.NewEpisodeState(row.ID, entries).Revisions; len(revisions) > 0 {
			e := revisions[len(revisions)-1].Episode
			parts = append(parts, NotePart{*e, len(revisions) > 1, IsRemoval(e)})
		}
	}
	return parts, nil
}

// EpisodeIDs returns the ids that episodes have in any scope, whether or not they are retracted.
func (g *Graph) EpisodeIDs(ctx context.Context) (map[string]bool, error) {
	scopes, err := g.Scopes(ctx)
	if err != nil {
		return nil, err
	}
	ids := map[string]bool{}
	return ids, g.EachEpisode(ctx, Everything(scopes, temporal.At(g.Clock())), func(_ graph.Scope, row graph.EpisodeRow) {
		ids[row.ID] = ids[row.ID] || len(row.Revisions) > 0
	})
}

// Notes yields the episodes in view that someone wrote as text, in no useful order. Transcripts and what was derived
// are not among them. It does not hold the store while it yields.
func (g *Graph) Notes(ctx context.Context, view graph.View) iter.Seq2[graph.Episode, error] {
	const batch = BatchSize / 8 // notes can be long
	return func(yield func(graph.Episode, error) bool) {
		sc := scan{graph: g, view: view}
		for _, sc.view.Scopes = range EachAlone(view.Scopes) {
			for after, more := "", true; more; {
				var notes []graph.Episode
				if err := sc.read(ctx, func(s *Snapshot) (err error) {
					var rows []graph.EpisodeRow
					if len(s.Scopes) > 0 {
						rows, err = s.Store.ScanEpisodes(s.Scopes[0].Scope, after, batch)
					}
					if more = len(rows) == batch; more {
						after = rows[batch-1].ID
					}
					if err == nil {
						notes, err = s.notes(rows)
					}
					return err
				}); err != nil {
					yield(graph.Episode{}, err)
					return
				}
				for _, note := range notes {
					if !yield(note, nil) {
						return
					}
				}
			}
		}
	}
}

func (s *Snapshot) notes(rows []graph.EpisodeRow) (notes []graph.Episode, _ error) {
	for _, row := range rows {
		r, err := s.revision(row.ID)
		if errors.Is(err, graph.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		if e := r.Episode; !graph.Blank(e.Text) && e.Batch == "" && !IsRemoval(e) {
			notes = append(notes, *e)
		}
	}
	return notes, nil
}
