package briefing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/query"
)

const (
	notesTriggered = 1024 // of each scope, with paths and with a reminder

	missingTitle = "Missing: " // starts that of a derived note on a file or a symbol that is gone
)

// A note is an episode, as its first passage stands for it.
type note struct {
	graph.Passage
	episode *graph.Episode
}

// noted returns the episodes that have one of the marks, at any age.
func noted(s *read.Snapshot, limit int, marks ...graph.Note) (notes []note, _ error) {
	for _, mark := range marks {
		passages, err := s.NotedPassages(mark, limit)
		if err != nil {
			return nil, err
		}
		some, err := notesOf(s, passages)
		if err != nil {
			return nil, err
		}
		notes = append(notes, some...)
	}
	return notes, nil
}

func notesOf(s *read.Snapshot, openings []graph.Passage) ([]note, error) {
	if err := s.Quote(openings); err != nil {
		return nil, err
	}
	episodes, err := s.EpisodesOf(openings)
	notes := make([]note, len(episodes))
	for i, episode := range episodes {
		notes[i] = note{openings[i], episode}
	}
	return notes, err
}

// Pins returns the pinned episodes in full, those of the narrowest scope first.
func Pins(ctx context.Context, g *read.Graph, view graph.View) (pins []query.Result, err error) {
	view.All = false
	err = g.Read(ctx, view, func(s *read.Snapshot) error {
		b := newBriefer(s, notesOpened)
		err := b.filePins()
		pins = b.Pins
		return err
	})
	return pins, err
}

// filePins tells every pin, and marks one that a later fact has overtaken: only its author may drop it.
func (b *briefer) filePins() error {
	pins, err := noted(b.snapshot, notesOpened, graph.NotePinned)
	for _, n := range pins {
		n.Text = cmp.Or(n.episode.Text, n.Text)
		facts, err := factsOf(b.snapshot, n)
		if err != nil {
			return err
		}
		b.tell(&b.Pins, n, facts)
	}
	return err
}

// fileKinds adds the notes of some kinds to a list by salience, apart from those that wait for their occasion.
func (b *briefer) fileKinds(list *[]query.Result, kinds ...string) error {
	marks := make([]graph.Note, len(kinds))
	for i, kind := range kinds {
		marks[i] = graph.NoteKind(kind)
	}
	notes, err := noted(b.snapshot, notesOpened, marks...)
	notes = slices.DeleteFunc(notes, func(n note) bool {
		// Of procedures only the learnt ones are told, since a host reads its files of instructions itself.
		return n.waits() || n.Kind == "procedure" && !n.episode.Derived() || b.noteFaded(n)
	})
	for _, n := range bySalience(notes, b.standing) {
		if err := b.fileNote(list, *n); err != nil {
			return err
		}
	}
	return err
}

// standing is a note's salience. A derived one comes before those that it cites, and so speaks for them.
func (b *briefer) standing(n *note) float64 {
	if n.episode.Derived() {
		return query.MaxSalience + b.salience.Passage(&n.Passage)
	}
	return b.salience.Passage(&n.Passage)
}

func (n note) waits() bool { return len(n.episode.Paths) > 0 || n.episode.Remind != nil }

func (b *briefer) noteFaded(n note) bool {
	return b.faded(n.Ref.Scope, func(s query.Salience) float64 { return s.Passage(&n.Passage) })
}

// withholdMissing counts as told the facts that consolidation found to be about a file or a symbol that is gone.
func (b *briefer) withholdMissing() error {
	refs, err := matching(b.snapshot, graph.KindPassage, missingTitle+"repository")
	if err != nil {
		return err
	}
	passages, err := b.snapshot.Passages(refs)
	if err != nil {
		return err
	}
	notes, err := notesOf(b.snapshot, passages)
	for _, n := range notes {
		if n.episode.Derived() && strings.HasPrefix(n.Title, missingTitle) {
			for _, id := range n.episode.Cites {
				b.told[id] = true
			}
		}
	}
	return err
}

// fileNote adds a note to a list, unless it was told already or is stale. If one of its facts has been retired or retracted, its
// other facts speak for it.
func (b *briefer) fileNote(list *[]query.Result, n note) error {
	if len(*list) >= b.limit || b.repeats(n) {
		return nil
	}
	_, stale, err := b.snapshot.Provenance(n.Passage)
	if err != nil || stale {
		return err
	}
	if standing, err := standingOf(b.snapshot, []graph.Ref{n.Ref}); err != nil || len(standing) == 0 || standing[0].Outdated {
		return err
	}
	facts, err := factsOf(b.snapshot, n)
	if err != nil {
		return err
	}
	b.tell(list, n, facts)
	return b.coverCited(n)
}

// tell adds a note to a list, and counts what it states as told.
func (b *briefer) tell(list *[]query.Result, n note, facts []graph.Fact) {
	*list = append(*list, query.PassageResult(&n.Passage, n.outdatedBy(facts)))
	b.told[n.key()], b.told[query.WordingOf(n.Text)] = true, true
	b.gists = append(b.gists, n.gist())
	for _, f := range facts {
		if f.Status == graph.Current {
			b.told[f.ID], b.told[query.WordingOf(f.Text())] = true, true
		}
	}
}

func (n note) key() string { return keyIn(n.Ref.Scope, n.ID) }

// keyIn names a passage, whose id is unique only in its scope.
func keyIn(scope graph.Scope, id string) string { return string(scope) + "\n" + id }

// factsOf returns all the facts that were read from a note's opening, whether or not they still hold.
func factsOf(s *read.Snapshot, n note) ([]graph.Fact, error) {
	read, err := s.FactsFrom([]graph.Ref{n.Ref})
	if err != nil {
		return nil, err
	}
	return s.WithAll().Facts(read[n.Ref])
}

func (n note) outdatedBy(facts []graph.Fact) bool {
	return slices.ContainsFunc(facts, func(f graph.Fact) bool {
		return f.Status == graph.Deprecated && f.Valid.Until > n.At
	})
}

// standingOf returns those of some passages that are in view, marked if they are outdated or retracted.
func standingOf(s *read.Snapshot, refs []graph.Ref) ([]query.Result, error) {
	passages, err := s.Passages(refs)
	if err = cmp.Or(err, s.Quote(passages)); err != nil {
		return nil, err
	}
	heirs, err := s.Heirs(passages)
	if err != nil {
		return nil, err
	}
	results := make([]query.Result, len(passages))
	for i, p := range passages {
		n := note{Passage: p}
		facts, err := factsOf(s, n)
		retracted, retractedErr := s.RetractedIn(&p)
		if err = cmp.Or(err, retractedErr); err != nil {
			return nil, err
		}
		_, replaced := heirs[p.Ref]
		results[i] = query.PassageResult(&n.Passage, replaced || n.outdatedBy(facts) || len(retracted) > 0)
		results[i].Retracted = retracted
	}
	return results, nil
}
