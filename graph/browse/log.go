package browse

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// An Entry is a note, a dated entry of a journal, or all the exchanges of one conversation.
type Entry struct {
	ID    string      `json:"id"` // of its first episode
	Scope graph.Scope `json:"scope"`
	At    time.Time   `json:"at"` // of its last
	Title string      `json:"title"`
	Gist  string      `json:"summary"` // what was done, or else how it begins
	graph.Summary

	titled bool // its title is not just its first words
}

// WithoutText returns e less the words that stand in for a missing title or summary.
func (e Entry) WithoutText() Entry {
	if e.Gist = e.Done; !e.titled {
		e.Title = ""
	}
	return e
}

// Parts yields what e says, each part under its label.
func (e Entry) Parts() iter.Seq2[string, string] {
	return func(yield func(label, part string) bool) {
		first := [2]string{"Done", e.Done}
		if e.Done == "" && e.Gist != e.Title {
			first = [2]string{"Said", e.Gist}
		}
		for _, part := range [][2]string{first, {"Open", e.Open}, {"Next", e.Next}} {
			if part[1] != "" && !yield(part[0], part[1]) {
				return
			}
		}
	}
}

// A LogRequest chooses entries. The view's time is that of the latest.
type LogRequest struct {
	Since temporal.Date `json:"since,omitzero"  jsonschema:"none that ended before this date"`
	Limit int           `json:"limit,omitempty" jsonschema:"the most entries; 10000 by default"`
}

type dated struct {
	derive.EpisodeName
	at temporal.Instant
}

// Log returns the sessions and notes in view, the latest first. Facts that were given without a text have no entry,
// and nor has what consolidation derived.
func Log(ctx context.Context, g *read.Graph, view graph.View, req LogRequest) ([]Entry, error) {
	limit, err := limitOr(req.Limit, MaxLimit)
	if err != nil {
		return nil, err
	}
	var episodes []dated
	if err := g.EachEpisode(ctx, view, func(scope graph.Scope, row graph.EpisodeRow) {
		valid, inView := row.Beliefs.In(view)
		hasText := slices.ContainsFunc(row.Revisions, func(r graph.RevisionRow) bool { return r.Count > 0 })
		if inView && hasText && (req.Since.IsZero() || valid.From >= req.Since.Start()) {
			episodes = append(episodes, dated{derive.EpisodeName{Scope: scope, ID: row.ID}, valid.From})
		}
	}); err != nil {
		return nil, err
	}
	slices.SortFunc(episodes, func(a, b dated) int { return cmp.Or(cmp.Compare(b.at, a.at), cmp.Compare(b.ID, a.ID)) })

	const batch = 64 // for each time that the store is held
	entries, told := []Entry{}, map[derive.EpisodeName]bool{}
	for some := range slices.Chunk(episodes, batch) {
		if len(entries) == limit {
			break
		}
		if err := g.Read(ctx, view, func(s *read.Snapshot) error {
			for _, last := range some {
				if len(entries) == limit {
					break
				}
				chain, err := chainTo(s, last.EpisodeName, told)
				if err != nil {
					return err
				} else if len(chain) > 0 {
					entries = append(entries, entryOf(chain, last.at))
				}
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// EntryTo returns the entry that ends with an episode that is in view, and the ids of its episodes.
func EntryTo(s *read.Snapshot, last derive.EpisodeName) (entry Entry, episodes []string, _ error) {
	chain, err := chainTo(s, last, map[derive.EpisodeName]bool{})
	if len(chain) == 0 {
		return Entry{}, nil, err
	}
	for _, r := range chain {
		episodes = append(episodes, r.Episode.ID)
	}
	return entryOf(chain, chain[len(chain)-1].Valid.From), episodes, nil
}

// chainTo returns an episode and the exchanges before it, the first first, as far back as they are not yet told.
func chainTo(s *read.Snapshot, name derive.EpisodeName, told map[derive.EpisodeName]bool) (chain []*derive.Revision, _ error) {
	for name.ID != "" && !told[name] {
		told[name] = true
		r, err := s.Revision(name)
		if errors.Is(err, graph.ErrNotFound) || err == nil && (r.Episode.Derived() || read.IsRemoval(r.Episode)) {
			break
		} else if err != nil {
			return nil, err
		}
		chain, name.ID = append(chain, r), r.Episode.After
	}
	slices.Reverse(chain)
	return chain, nil
}

func entryOf(chain []*derive.Revision, at temporal.Instant) Entry {
	first := chain[0].Episode
	entry := Entry{ID: first.ID, Scope: first.Scope, At: at.Time(), Title: first.Caption(), titled: first.Title != ""}
	entry.Title = cmp.Or(text.WithoutDate(entry.Title, at.Day()), entry.Title) // which always stands beside it
	for _, r := range chain {
		if r.Reading != nil {
			entry.Summary = entry.Then(r.Reading.Reading.Summary)
		}
	}
	entry.Gist = cmp.Or(entry.Done, opening(chain[len(chain)-1].Episode))
	return entry
}

// opening returns the first sentences of a note, or of the last turn of an exchange that a person or an agent spoke.
func opening(e *graph.Episode) string {
	const enough, most = 120, 400
	said := e.Text
	for _, turn := range e.Turns {
		if turn.Speaker != graph.SpeakerTool {
			said = turn.Text
		}
	}
	var gist string
	for _, span := range text.Sentences(said) {
		sentence := strings.Join(strings.Fields(strings.TrimPrefix(said[span.Start:span.End], "- ")), " ")
		if strings.HasPrefix(sentence, "```") || len(gist) >= enough {
			break
		} else if !strings.HasPrefix(sentence, "#") {
			gist = strings.TrimSpace(gist + " " + sentence)
		}
	}
	if parts := text.Passages(gist, most); len(parts) > 1 {
		return gist[:parts[0].End] + " …"
	}
	return gist
}
