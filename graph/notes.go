package graph

import (
	"context"
	"errors"
	"fmt"
	"iter"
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

// Notes yields the episodes in view that someone wrote as text, in no useful order. Transcripts and what was derived
// are not among them. It does not hold the store while it yields.
func (g *Graph) Notes(ctx context.Context, view View) iter.Seq2[Episode, error] {
	const batch = scanBatch / 8 // notes can be long
	return func(yield func(Episode, error) bool) {
		sc := scan{graph: g, view: view}
		for _, sc.view.Scopes = range eachAlone(view.Scopes) {
			for after, more := "", true; more; {
				var notes []Episode
				if err := sc.read(ctx, func(s *Slice) (err error) {
					var rows []EpisodeRow
					if len(s.scopes) > 0 {
						rows, err = s.store.ScanEpisodes(s.scopes[0].Scope, after, batch)
					}
					if more = len(rows) == batch; more {
						after = rows[batch-1].ID
					}
					if err == nil {
						notes, err = s.notes(rows)
					}
					return err
				}); err != nil {
					yield(Episode{}, err)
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

func (s *Slice) notes(rows []EpisodeRow) (notes []Episode, _ error) {
	for _, row := range rows {
		r, err := s.revision(row.ID)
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
