package briefing

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

// What a briefing reads of each scope, whatever its size.
const (
	factsBriefed    = 1024
	passagesBriefed = 512
	notesOpened     = 128
)

const recently = 30 * 24 * time.Hour

var preferencePredicates = []string{"prefers", "avoids", "likes", "dislikes"}

// The contents of a briefing are what is worth knowing before any question is asked. Each list has the best first.
type contents struct {
	Pins, Reminders, Bound          []query.Result // Bound is about the files in play
	Handoffs                        []handoff      // the last session, and the one before if only that says what is next
	Preferences, Decisions, Lessons []query.Result
	Facts, Changes, Disputes        []query.Result
	Lately                          []query.Result // what the sessions before were about
}

// A briefer fills a briefing, and says nothing twice.
type briefer struct {
	contents
	snapshot *read.Snapshot
	limit    int // of each list
	salience query.Salience
	active   map[graph.Scope]temporal.Instant // when each scope last heard anything
	told     map[string]bool                  // ids, and wordings
	gists    []gist                           // of the notes told
}

func newBriefer(s *read.Snapshot, limit int) *briefer {
	return &briefer{snapshot: s, limit: limit, active: map[graph.Scope]temporal.Instant{}, told: map[string]bool{}}
}

// gather returns a briefing for work on some files, with at most limit results in each list.
func gather(ctx context.Context, g *read.Graph, view graph.View, files []string, limit int) (b contents, err error) {
	view.All = false
	err = g.Read(ctx, view, func(s *read.Snapshot) error {
		briefer := newBriefer(s, limit)
		err := briefer.brief(files)
		b = briefer.contents
		return err
	})
	return b, err
}

func (b *briefer) brief(files []string) error {
	facts, err := keyFacts(b.snapshot)
	if err != nil {
		return err
	}
	latest, err := latestNotes(b.snapshot)
	if err != nil {
		return err
	}
	b.setClocks(facts, latest)
	if err := b.filePins(); err != nil {
		return err
	}
	if err := b.fileTriggered(occasion{Files: files}); err != nil {
		return err
	}
	if err := b.fileKinds(&b.Preferences, "feedback", "preference"); err != nil {
		return err
	}
	if err := b.fileKinds(&b.Lessons, "lesson", "procedure"); err != nil {
		return err
	}
	if err := b.withholdMissing(); err != nil {
		return err
	}
	if err := b.fileFacts(facts); err != nil {
		return err
	}
	if err := b.fileHandoffs(latest); err != nil {
		return err
	}
	if err := b.fileStatus(latest); err != nil {
		return err
	}
	return b.fileLately(latest)
}

// setClocks notes when each scope was last active.
func (b *briefer) setClocks(facts []graph.Fact, latest []note) {
	b.salience = query.SalienceIn(b.snapshot)
	heard := func(scope graph.Scope, at temporal.Instant) {
		if last, ok := b.active[scope]; !ok || at > last {
			b.active[scope] = min(at, b.snapshot.View().AsOf)
		}
	}
	for _, f := range facts {
		heard(f.Scope, f.Said)
	}
	for _, n := range latest {
		heard(n.Ref.Scope, n.At)
	}
}

// faded reports whether something has faded, and had when its scope was last active. So a project that was left alone
// for a year still has a briefing.
func (b *briefer) faded(scope graph.Scope, weigh func(query.Salience) float64) bool {
	then := b.salience.At(cmp.Or(b.active[scope], b.snapshot.View().AsOf))
	return weigh(b.salience) < query.Faded && weigh(then) < query.Faded
}

// fileFacts puts facts in their lists by salience, until each is full. A dispute does not fade: it awaits an answer.
func (b *briefer) fileFacts(facts []graph.Fact) error {
	return b.fileInOrder(slices.DeleteFunc(bySalience(facts, b.salience.Fact), func(f *graph.Fact) bool {
		return f.Status != graph.Disputed && b.faded(f.Scope, func(s query.Salience) float64 { return s.Fact(f) })
	}))
}

// fileInOrder cites as many facts at once as a list holds, since those that share a name share the reading of its doubts.
func (b *briefer) fileInOrder(facts []*graph.Fact) error {
	var batch []graph.Fact
	for _, f := range facts {
		if b.told[f.ID] || !b.mayHaveRoom(f) {
			continue
		}
		if batch = append(batch, *f); len(batch) == b.limit {
			if err := b.fileBatch(batch); err != nil {
				return err
			}
			batch = nil
		}
	}
	return b.fileBatch(batch)
}

func (b *briefer) mayHaveRoom(f *graph.Fact) bool {
	list := b.listOf(f)
	return list != nil && (len(*list) < b.limit || b.mayBeChange(f) && len(b.Changes) < b.limit)
}

// listOf returns the list that f belongs in, or nil if it is not worth telling.
func (b *briefer) listOf(f *graph.Fact) *[]query.Result {
	switch {
	case f.Status == graph.Disputed:
		return &b.Disputes
	case isPreference(f):
		return &b.Preferences
	case f.Kind == graph.Decision:
		return &b.Decisions
	case f.Kind == graph.Lesson || f.Kind == graph.Procedure && f.Statement != "":
		return &b.Lessons
	case isConstant(f):
		return nil
	}
	return &b.Facts
}

func (b *briefer) mayBeChange(f *graph.Fact) bool {
	return b.listOf(f) == &b.Facts && f.MayHaveReplaced() && age(b.snapshot.View(), f.Valid.From) < recently
}

func (b *briefer) fileBatch(facts []graph.Fact) error {
	if len(facts) == 0 {
		return nil
	}
	if err := b.snapshot.Cite(facts); err != nil {
		return err
	}
	for i := range facts {
		if f := &facts[i]; f.Doubt == nil && b.mayHaveRoom(f) { // a doubted one waits until it is settled
			b.fileFact(f)
		}
	}
	return nil
}

func (b *briefer) fileFact(f *graph.Fact) {
	list := b.listOf(f)
	if b.mayBeChange(f) && f.Replaced != "" {
		list = &b.Changes
	}
	if f.Statement != "" && b.retells(f.Statement) {
		return
	}
	if wording := query.WordingOf(f.Text()); len(*list) < b.limit && !b.told[wording] {
		*list, b.told[wording] = append(*list, query.FactResult(f)), true
	}
}

func isPreference(f *graph.Fact) bool {
	return f.Kind == graph.Feedback || f.Kind == graph.Preference || slices.Contains(preferencePredicates, f.Predicate)
}

// isConstant reports whether f only gives the value of a name in the code, where it is better looked up.
func isConstant(f *graph.Fact) bool {
	return f.Predicate == "has_value" && f.Statement == "" && !f.Pinned && f.Importance < graph.StressedImportance &&
		!strings.Contains(f.Subject, " ") && (strings.HasPrefix(f.Subject, "_") || code().MatchString(f.Subject))
}

// bySalience returns the items in order, the most salient first.
func bySalience[T any](items []T, salience func(*T) float64) []*T {
	ordered, weights := make([]*T, len(items)), make(map[*T]float64, len(items))
	for i := range items {
		ordered[i], weights[&items[i]] = &items[i], salience(&items[i])
	}
	slices.SortStableFunc(ordered, func(a, b *T) int { return cmp.Compare(weights[b], weights[a]) })
	return ordered
}

// keyFacts returns the latest facts, and the important ones and the preferences of any age.
func keyFacts(s *read.Snapshot) (facts []graph.Fact, _ error) {
	latest, latestErr := s.LatestFacts(factsBriefed)
	important, importantErr := s.NotedFacts(graph.NoteImportant, factsBriefed)
	pinned, pinnedErr := s.NotedFacts(graph.NotePinned, notesOpened)
	orders, ordersErr := s.NotedFacts(graph.NoteKind(graph.Feedback), notesOpened)
	preferred, err := preferenceFacts(s)
	seen := map[graph.Ref]bool{}
	for _, f := range slices.Concat(latest, important, pinned, orders, preferred) {
		if isPreference(&f) {
			f.Kind = cmp.Or(f.Kind, graph.Preference) // and fades as slowly as one, whatever episode it came in
		}
		if !seen[f.Ref] {
			facts, seen[f.Ref] = append(facts, f), true
		}
	}
	return facts, cmp.Or(latestErr, importantErr, pinnedErr, ordersErr, err)
}

func preferenceFacts(s *read.Snapshot) ([]graph.Fact, error) {
	refs, err := matching(s, graph.KindFact, strings.Join(preferencePredicates, " "))
	if err != nil {
		return nil, err
	}
	return s.Facts(refs)
}

func matching(s *read.Snapshot, kind graph.Kind, words string) ([]graph.Ref, error) {
	var terms []graph.Term
	for _, term := range text.Terms(words) {
		terms = append(terms, graph.Term{Text: term, Weight: 1})
	}
	hits, err := s.Match(kind, terms, notesOpened)
	refs := make([]graph.Ref, len(hits))
	for i, hit := range hits {
		refs[i] = hit.Ref
	}
	return refs, err
}

// age returns how long before the time in view something happened.
func age(view graph.View, at temporal.Instant) time.Duration {
	if at == temporal.Dawn {
		return math.MaxInt64
	}
	return max(view.AsOf.Time().Sub(at.Time()), 0)
}
