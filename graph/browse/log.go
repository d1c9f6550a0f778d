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
	l := logbook{entries: []Entry{}, limit: limit, since: temporal.Dawn, told: map[derive.EpisodeName]bool{}}
	if !req.Since.IsZero() {
		l.since = req.Since.Start()
	}
	horizon := temporal.Forever // all from then on is entered
	if !view.All && (limit <= fewEntries || !req.Since.IsZero()) {
		if err := g.Read(ctx, view, func(s *read.Snapshot) (err error) {
			horizon, err = l.enterLastDays(s)
			return err
		}); err != nil {
			return nil, err
		}
	}
	if l.isFull() || horizon <= l.since {
		return l.entries, nil
	}
	var episodes []dated
	if err := g.EachEpisode(ctx, view, func(scope graph.Scope, row graph.EpisodeRow) {
		if e, ok := l.date(view, scope, row); ok {
			episodes = append(episodes, e)
		}
	}); err != nil {
		return nil, err
	}
	const batch = 64 // for each time that the store is held
	slices.SortFunc(episodes, latestFirst)
	for some := range slices.Chunk(episodes, batch) {
		if l.isFull() {
			break
		} else if err := g.Read(ctx, view, func(s *read.Snapshot) error { return l.enter(s, some) }); err != nil {
			return nil, err
		}
	}
	return l.entries, nil
}

func latestFirst(a, b dated) int { return cmp.Or(cmp.Compare(b.at, a.at), cmp.Compare(b.ID, a.ID)) }

// A logbook takes episodes, the latest first, until it has enough entries.
type logbook struct {
	entries []Entry
	limit   int
	since   temporal.Instant
	told    map[derive.EpisodeName]bool
}

func (l *logbook) isFull() bool { return len(l.entries) == l.limit }

// date returns an episode with its time, and whether it belongs in the log.
func (l *logbook) date(view graph.View, scope graph.Scope, row graph.EpisodeRow) (dated, bool) {
	valid, inView := row.Beliefs.In(view)
	hasText := slices.ContainsFunc(row.Revisions, func(r graph.RevisionRow) bool { return r.Count > 0 })
	return dated{derive.EpisodeName{Scope: scope, ID: row.ID}, valid.From}, inView && hasText && valid.From >= l.since
}

func (l *logbook) enter(s *read.Snapshot, episodes []dated) error {
	for i := 0; i < len(episodes) && !l.isFull(); i++ {
		chain, err := chainTo(s, episodes[i].EpisodeName, l.told)
		if err != nil {
			return err
		} else if len(chain) > 0 {
			l.entries = append(l.entries, entryOf(chain, episodes[i].at))
		}
	}
	return nil
}

// For so few entries, in so few passages, the index of days is quicker than a scan of every episode.
const (
	fewEntries  = 100
	fewPassages = 8192
)

// enterLastDays enters the episodes of one day after another, and returns the start of the last day that it finished.
func (l *logbook) enterLastDays(s *read.Snapshot) (horizon temporal.Instant, _ error) {
	horizon = temporal.Forever
	waiting, err := s.NotedPassages(graph.NoteFileDated, fewPassages)
	if err != nil {
		return horizon, err
	}
	var episodes []dated
	count := len(waiting)
	for passages, err := range s.DaysBack(fewPassages) {
		if count += len(passages); err != nil || count >= fewPassages {
			return horizon, err
		} else if len(passages) == 0 {
			continue
		}
		earliest := slices.MinFunc(passages, func(a, b graph.Passage) int { return cmp.Compare(a.At, b.At) })
		day := temporal.At(earliest.At.Time().Truncate(24 * time.Hour))
		var due []graph.Passage
		waiting = slices.DeleteFunc(append(waiting, passages...), func(p graph.Passage) bool {
			if p.At >= day && p.Ref.Num == p.First {
				due = append(due, p)
			}
			return p.At >= day
		})
		more, err := l.episodesOf(s, due)
		if err != nil {
			return horizon, err
		}
		episodes = append(episodes, more...)
		slices.SortFunc(episodes, latestFirst)
		n := 0 // a revised episode may be older than its passages, and waits for its day
		for n < len(episodes) && episodes[n].at >= day {
			n++
		}
		if err := l.enter(s, episodes[:n]); err != nil {
			return horizon, err
		}
		if horizon, episodes = day, episodes[n:]; l.isFull() || horizon <= l.since {
			break
		}
	}
	return horizon, nil
}

func (l *logbook) episodesOf(s *read.Snapshot, passages []graph.Passage) ([]dated, error) {
	if err := s.Preload(passages); err != nil {
		return nil, err
	}
	episodes, err := s.EpisodesOf(passages)
	if err != nil {
		return nil, err
	}
	return read.Gather(s, episodes, func(e *graph.Episode) ([]dated, error) {
		rows, err := s.Store.Episodes(e.Scope, []string{e.ID})
		if err != nil {
			return nil, err
		} else if d, ok := l.date(s.View(), e.Scope, rows[0]); ok {
			return []dated{d}, nil
		}
		return nil, nil
	})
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
		sentence := text.Squeeze(strings.TrimPrefix(said[span.Start:span.End], "- "))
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
