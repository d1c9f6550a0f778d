package briefing

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/query"
)

const (
	sessionsTold    = 5
	sessionsWeighed = 8 // in search of one that says where work stopped
	daysWeighed     = 2
	sameStint       = 24 * time.Hour
)

// A handoff is where a session or an entry of a journal left the work.
type handoff struct {
	browse.Entry
	outdated  bool
	retracted []string
}

// latestNotes returns the last episodes that anyone said, the oldest first. Those recorded last may be an import of
// old ones, so the last days count as well.
func latestNotes(s *read.Snapshot) ([]note, error) {
	passages, err := s.LatestPassages(passagesBriefed)
	if err != nil {
		return nil, err
	}
	days, ofLastDays := 0, map[graph.Ref]bool{}
	for said, err := range s.DaysBack(passagesBriefed) {
		if err != nil {
			return nil, err
		}
		for _, p := range said {
			ofLastDays[p.Ref] = true
		}
		if passages, days = append(passages, said...), days+min(len(said), 1); days == daysWeighed {
			break
		}
	}
	passages = slices.DeleteFunc(passages, func(p graph.Passage) bool { return p.Ref.Num != p.First })
	slices.SortFunc(passages, func(a, b graph.Passage) int {
		return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(a.Ref.Scope, b.Ref.Scope), cmp.Compare(b.Ref.Num, a.Ref.Num))
	})
	type pile struct {
		graph.Scope
		ofLastDays bool // or a folder of undated files that were saved today would bury the sessions
	}
	opened := map[pile]int{}
	passages = slices.CompactFunc(passages, func(a, b graph.Passage) bool { return a.Ref == b.Ref })
	notes, err := notesOf(s, slices.DeleteFunc(passages, func(p graph.Passage) bool {
		on := pile{p.Ref.Scope, ofLastDays[p.Ref]}
		opened[on]++
		return opened[on] > notesOpened
	}))
	slices.Reverse(notes)
	return slices.DeleteFunc(notes, func(n note) bool { return n.episode.Derived() }), err
}

// tellsOfWork reports whether n is a session or a dated account of one, rather than something kept for reference.
func (n note) tellsOfWork() bool {
	e := n.episode
	return !n.waits() && !e.Pinned && e.Kind == "" && e.Dating != graph.DateOfFile
}

// fileHandoffs tells where the last session of the narrowest scope that has one left the work. If it says nothing
// of what is to come, and the one just before it does, that is told too.
func (b *briefer) fileHandoffs(latest []note) error {
	newest := slices.DeleteFunc(slices.Clone(latest), func(n note) bool { return !n.tellsOfWork() })
	slices.Reverse(newest)
	slices.SortStableFunc(newest, func(a, b note) int { return b.Ref.Scope.Narrowness() - a.Ref.Scope.Narrowness() })
	seen, weighed := map[string]bool{}, 0
	for i, n := range newest {
		// The last one never fades: only files can be later, and a fresh checkout makes them all new.
		if seen[keyIn(n.Ref.Scope, n.Episode)] || i > 0 && b.noteFaded(n) {
			continue
		}
		told := len(b.Handoffs) > 0
		if weighed++; weighed > sessionsWeighed || told && !b.Handoffs[0].follows(n) {
			break
		}
		entry, episodes, err := browse.EntryTo(b.snapshot, derive.EpisodeName{Scope: n.Ref.Scope, ID: n.Episode})
		if err != nil {
			return err
		}
		for _, id := range episodes {
			seen[keyIn(n.Ref.Scope, id)] = true
		}
		looksAhead := entry.Open != "" || entry.Next != ""
		recounts := entry.Done != "" &&
			(len(n.episode.Text) > statementBytes || len(n.episode.Turns) > 0 || n.Title != "")
		if looksAhead || recounts && !told {
			err = b.fileHandoff(entry, episodes)
		}
		if err != nil || looksAhead || told {
			return err
		}
	}
	return nil
}

// fileStatus tells the latest undated page that lists both what is done and what is left, where no session does.
func (b *briefer) fileStatus(latest []note) error {
	for _, n := range slices.Backward(latest) {
		if len(b.Handoffs) > 0 {
			break
		} else if n.episode.Dating != graph.DateOfFile || b.noteFaded(n) {
			continue
		}
		entry, episodes, err := browse.EntryTo(b.snapshot, derive.EpisodeName{Scope: n.Ref.Scope, ID: n.Episode})
		if err == nil && entry.Done != "" && entry.Open+entry.Next != "" {
			err = b.fileHandoff(entry, episodes)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// framesHandoff reports whether n is an undated part of the journal that was told, such as its preface or its template.
func (b *briefer) framesHandoff(n note) bool {
	file := derive.FileOf(n.Episode)
	return n.episode.Dating == graph.DateOfFile &&
		slices.ContainsFunc(b.Handoffs, func(h handoff) bool { return strings.HasPrefix(h.ID, file+"#") })
}

// follows reports whether h came soon enough after n for n's plans still to stand.
func (h handoff) follows(n note) bool {
	return n.Ref.Scope == h.Scope && h.At.Sub(n.At.Time()) <= sameStint
}

// fileHandoff adds an entry, and notes what has become of the facts of its last episode.
func (b *briefer) fileHandoff(entry browse.Entry, episodes []string) error {
	x, err := b.snapshot.Excerpt(episodes[len(episodes)-1], graph.Extent{})
	if err != nil {
		return err
	}
	refs := make([]graph.Ref, len(x.Passages))
	for i, piece := range x.Passages {
		refs[i] = piece.Ref
	}
	results, err := standingOf(b.snapshot, refs)
	h := handoff{Entry: entry}
	for _, r := range results {
		h.outdated, h.retracted = h.outdated || r.Outdated, append(h.retracted, r.Retracted...)
	}
	for _, id := range episodes {
		b.told[keyIn(entry.Scope, id)] = true
	}
	b.Handoffs = append(b.Handoffs, h)
	return err
}

// fileLately tells the other recent sessions and notes by what came of them. With no facts to tell, one that has no
// summary is told by its first words on anything in particular.
func (b *briefer) fileLately(latest []note) error {
	type session struct {
		opener note
		last   string // its last episode
	}
	var sessions []*session
	of := map[string]*session{}
	for _, n := range latest {
		s := of[keyIn(n.Ref.Scope, n.episode.After)]
		person := n.Speaker != graph.SpeakerAssistant && n.Speaker != graph.SpeakerTool
		if s == nil && person && !n.waits() && n.Kind != graph.Procedure && isParticular(n.Text) {
			s = &session{opener: n}
			sessions = append(sessions, s)
		}
		if s != nil {
			s.last, of[keyIn(n.Ref.Scope, n.Episode)] = n.Episode, s
		}
	}
	for _, s := range slices.Backward(sessions[max(len(sessions)-sessionsWeighed, 0):]) {
		if b.noteFaded(s.opener) || b.told[keyIn(s.opener.Ref.Scope, s.last)] {
			continue
		}
		if err := b.fileRecent(s.opener, s.last); err != nil || len(b.Lately) == sessionsTold {
			return err
		}
	}
	return nil
}

func (b *briefer) fileRecent(opener note, last string) error {
	summaries, err := b.snapshot.Summaries(opener.Ref.Scope, []string{last})
	if err != nil {
		return err
	}
	switch done, remark := summaries[last].Done, len(opener.Text) <= statementBytes; {
	case b.framesHandoff(opener):
		if opener.Text = summaries[last].Next; opener.Text == "" || b.Handoffs[0].Next != "" {
			return nil
		}
	case done != "" && opener.Speaker != "":
		opener.Title, opener.Speaker, opener.Text = headline(opener.Text), "", done
	case done != "" && !remark:
		opener.Text = done
	case len(b.Facts)+len(b.Changes)+len(b.Decisions) > 0,
		remark && len(opener.Row.Facts) > 0, // which are to tell it, or to withhold it
		isPassing(query.PassageResult(&opener.Passage, false), b.snapshot.View()):
		return nil
	}
	return b.fileNote(&b.Lately, opener)
}
