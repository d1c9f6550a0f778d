package read

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/yore/yore/graph"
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
