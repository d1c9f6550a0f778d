package write

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
)

// marksPerTombstone is where a tombstone takes no further episode, so that no record grows with a whole scope.
const marksPerTombstone = 4096

// mostLonger is how many longer names a purge reports.
const mostLonger = 10

// A purgePlan is what a purge will erase.
type purgePlan struct {
	Selection
	chosen    func(*derive.Entry) bool
	spellings map[graph.Scope]read.Spellings // of the entity, if that is what is purged
	episodes  map[derive.EpisodeName]bool
	rest      map[derive.EpisodeName]bool        // the exchanges of their conversations that stay
	marks     map[derive.EpisodeName][]graph.Key // those of other records are under no id
	traces    map[derive.EpisodeName][]derive.Trace
	spared    map[derive.ScopedKey]bool   // marks of sentences that also stand in text which stays, as a template's do
	retold    map[derive.EpisodeName]bool // the exchanges that stay, and lose what a model wrote about them
	repeats   map[graph.Scope][]string    // the episodes that go, and repeat another or are repeated
	result    Purge
}

func (g *Graph) planPurge(ctx context.Context, selection Selection) (p *purgePlan, err error) {
	p = &purgePlan{
		Selection: selection, episodes: map[derive.EpisodeName]bool{}, marks: map[derive.EpisodeName][]graph.Key{},
		traces: map[derive.EpisodeName][]derive.Trace{}, spared: map[derive.ScopedKey]bool{},
		retold: map[derive.EpisodeName]bool{}, repeats: map[graph.Scope][]string{},
		result: Purge{Episodes: []graph.Purged{}},
	}
	switch err = selection.Validate(); {
	case err != nil:
	case selection.All:
		p.chosen = func(*derive.Entry) bool { return true }
	case len(selection.Episodes) > 0:
		err = g.chooseIDs(ctx, p)
	default:
		err = g.chooseEntity(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	// One record decides for all of its episode's, which may come before it. So read the log twice.
	if err := g.EachEntry(ctx, selection.Scopes, func(e *derive.Entry) error {
		if (e.Episode != nil || e.Reading != nil) && !p.episodes[e.Name()] && p.chosen(e) {
			p.add(e.Name())
		}
		return nil
	}); err != nil {
		return nil, err
	}
	scopes := slices.Clone(selection.Scopes)
	// What was derived from them goes too, in any scope.
	if err := g.EachCiting(ctx, p.episodes, func(name derive.EpisodeName) {
		p.add(name)
		scopes = append(scopes, name.Scope)
	}); err != nil {
		return nil, err
	}
	if err := g.markRetellings(ctx, p); err != nil {
		return nil, err
	}
	if err := g.markForPurge(ctx, scopes, p); err != nil {
		return nil, err
	}
	if err := g.findSpared(ctx, p); err != nil || p.spellings == nil {
		return p, err
	}
	return p, g.findWhatStays(ctx, p)
}

func (p *purgePlan) add(name derive.EpisodeName) {
	p.episodes[name] = true
	p.result.Episodes = append(p.result.Episodes, graph.Purged{Scope: name.Scope, ID: name.ID})
}

// chooseIDs takes an episode for any of its passages, and for a fact every episode that states it.
func (g *Graph) chooseIDs(ctx context.Context, p *purgePlan) error {
	episodes, others := map[derive.EpisodeName]bool{}, map[string]bool{}
	for _, id := range p.Episodes {
		found, err := g.Find(ctx, p.Scopes, id)
		switch {
		case errors.Is(err, graph.ErrNotFound):
			if batch, failure := g.isBatch(ctx, p.Scopes, id); !batch {
				return cmp.Or(failure, err)
			}
			others[id] = true
		case err != nil:
			return err
		case found.Verdict != "":
			others[id] = true
		case found.Fact != nil:
			for _, source := range found.Fact.Sources {
				episodes[derive.EpisodeName{Scope: found.Scope, ID: source.Episode}] = true
			}
		default:
			episodes[derive.EpisodeName{Scope: found.Scope, ID: found.Episode}] = true
		}
	}
	p.chosen = func(e *derive.Entry) bool {
		return e.Episode != nil && (episodes[e.Name()] || others[e.Episode.Batch]) || e.Verdict != nil && others[e.Verdict.ID()]
	}
	rest, err := g.restOfConversations(ctx, p.Scopes, episodes)
	if p.Session {
		maps.Copy(episodes, rest)
	} else {
		p.rest, p.result.SessionLeft = rest, len(rest)
	}
	return err
}

// restOfConversations returns the exchanges that lead to the given episodes, or follow from them.
func (g *Graph) restOfConversations(
	ctx context.Context, scopes []graph.Scope, episodes map[derive.EpisodeName]bool,
) (map[derive.EpisodeName]bool, error) {
	beside, stored := map[derive.EpisodeName][]derive.EpisodeName{}, map[derive.EpisodeName]bool{}
	err := g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		if e.Episode == nil || !e.Episode.IsExchange() {
			return nil
		}
		if stored[e.Name()] = true; e.Episode.After != "" {
			before := derive.EpisodeName{Scope: e.Scope, ID: e.Episode.After}
			beside[before], beside[e.Name()] = append(beside[before], e.Name()), append(beside[e.Name()], before)
		}
		return nil
	})
	rest := map[derive.EpisodeName]bool{}
	for queue := slices.Collect(maps.Keys(episodes)); len(queue) > 0; queue = queue[1:] {
		if stored[queue[0]] && !episodes[queue[0]] {
			rest[queue[0]] = true
		}
		queue = append(queue, beside[queue[0]]...)
		delete(beside, queue[0])
	}
	return rest, err
}

func (g *Graph) isBatch(ctx context.Context, scopes []graph.Scope, id string) (found bool, err error) {
	err = g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		found = found || e.Episode != nil && id != "" && e.Episode.Batch == id
		return nil
	})
	return found, err
}

func (g *Graph) chooseEntity(ctx context.Context, p *purgePlan) (err error) {
	p.spellings, err = g.Spellings(ctx, p.Scopes, p.Entity)
	p.result.Names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(p.spellings))...))))
	p.chosen = func(e *derive.Entry) bool {
		found, _ := p.spellings[e.Scope].InBody(e.Body)
		return found
	}
	return err
}

// markForPurge marks the records of the plan's episodes, the rulings and verdicts that were chosen, and the rulings
// about names that only these episodes knew.
func (g *Graph) markForPurge(ctx context.Context, scopes []graph.Scope, p *purgePlan) error {
	var others []*derive.Entry
	lost, kept := map[derive.ScopedKey]bool{}, map[derive.ScopedKey]bool{}
	if err := g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		if e.Episode == nil && e.Reading == nil {
			if p.noteRepeat(e); p.standsAlone(e) {
				others = append(others, e)
			}
			return nil
		}
		named := kept
		if p.episodes[e.Name()] {
			named = lost
			p.mark(e)
		}
		for _, claim := range e.Claims() {
			named[derive.ScopedKey{Scope: e.Scope, Key: derive.OptionalKey(claim.Subject)}] = true
			named[derive.ScopedKey{Scope: e.Scope, Key: derive.OptionalKey(claim.Object)}] = true
		}
		return nil
	}); err != nil {
		return err
	}
	for _, e := range others {
		orphaned := func(name string) bool {
			at := derive.ScopedKey{Scope: e.Scope, Key: derive.Spelling(name)}
			return lost[at] && !kept[at]
		}
		chosen := slices.Contains(p.Scopes, e.Scope) && p.chosen(e)
		if chosen || e.Ruling != nil && (orphaned(e.Ruling.Name) || orphaned(e.Ruling.Into)) {
			name := derive.EpisodeName{Scope: e.Scope}
			p.marks[name] = append(p.marks[name], derive.RecordMark(e.Stamp))
			p.result.Rulings++
		}
	}
	return nil
}

// findSpared looks for the purged sentences in the files that stay, and in the other parts of their own.
func (g *Graph) findSpared(ctx context.Context, p *purgePlan) error {
	files := map[string]bool{}
	for name, traces := range p.traces {
		files[derive.FileOf(name.ID)] = true
		for _, t := range traces {
			p.spared[derive.ScopedKey{Scope: name.Scope, Key: t.Mark}] = false
		}
	}
	return g.EachEntry(ctx, p.Scopes, func(e *derive.Entry) error {
		if e.Episode == nil || p.episodes[e.Name()] || !files[derive.FileOf(e.Episode.ID)] && !derive.IsNote(e.Episode) {
			return nil
		}
		for _, t := range derive.WordTraces(e.Episode) {
			at := derive.ScopedKey{Scope: e.Scope, Key: t.Mark}
			if _, purged := p.spared[at]; purged {
				p.spared[at] = true
			}
		}
		return nil
	})
}

// standsAlone reports whether a record would not go with an episode. Tombstones and moves stay whatever is purged,
// since they keep out what was erased.
func (p *purgePlan) standsAlone(e *derive.Entry) bool {
	if ids := e.EpisodeIDs(); len(ids) > 0 {
		return e.Verdict != nil && !slices.ContainsFunc(ids, func(id string) bool {
			return p.episodes[derive.EpisodeName{Scope: e.Scope, ID: id}]
		})
	}
	return e.Tombstone == nil && e.Type != graph.TypeMove
}

func (p *purgePlan) mark(e *derive.Entry) {
	name := e.Name()
	p.marks[name], p.traces[name] = append(p.marks[name], e.Marks()...), append(p.traces[name], e.Traces()...)
	if e.Episode == nil || e.Episode.Derived() {
		return
	}
	// A whole scope may be purged because its sessions were filed in the wrong one.
	if e.Episode.IsExchange() && !p.All {
		p.marks[name] = append(p.marks[name], derive.ExchangeMark(e.Episode.ID))
	}
	p.traces[name] = append(p.traces[name], derive.SentenceTraces(e.Episode, func(sentence string) bool {
		found, _ := p.spellings[e.Scope].InText(sentence)
		return found
	})...)
}

// findWhatStays adds to the result where the entity's name is left: in longer names, and in other scopes.
func (g *Graph) findWhatStays(ctx context.Context, p *purgePlan) error {
	elsewhere, names := map[derive.EpisodeName]bool{}, read.Spellings(p.result.Names)
	scopes, err := g.Scopes(ctx)
	if err != nil {
		return err
	}
	return g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		if e.Episode == nil || p.episodes[e.Name()] || elsewhere[e.Name()] {
			return nil
		}
		switch found, longer := names.InBody(e.Body); {
		case slices.Contains(p.Scopes, e.Scope):
			all := slices.Compact(slices.Sorted(slices.Values(append(p.result.Longer, longer...))))
			p.result.Longer = all[:min(len(all), mostLonger)]
		case found:
			if elsewhere[e.Name()] = true; p.result.Elsewhere == nil {
				p.result.Elsewhere = map[graph.Scope]int{}
			}
			p.result.Elsewhere[e.Scope]++
		}
		return nil
	})
}

// tombstones keeps the marks of one episode together, since another store judges it by all of them.
func (p *purgePlan) tombstones() (tombs []*derive.Entry, _ error) {
	names := slices.SortedFunc(maps.Keys(p.marks), func(a, b derive.EpisodeName) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.ID, b.ID))
	})
	var marks []graph.Key
	count := 0
	for _, traces := range p.traces {
		count += len(traces)
	}
	seal := derive.NewSeal(count)
	for i, name := range names {
		marks = append(append(marks, p.marks[name]...), p.sealed(name, seal)...)
		if i+1 < len(names) && names[i+1].Scope == name.Scope && len(marks) < marksPerTombstone {
			continue
		}
		t := derive.Tombstone{Seal: seal}
		for _, mark := range slices.Compact(slices.Sorted(slices.Values(marks))) {
			t.Marks = append(t.Marks, graph.FormatID(mark))
		}
		tomb, err := derive.NewEntry(graph.TypePurge, name.Scope, t)
		if err != nil {
			return nil, err
		}
		tombs, marks = append(tombs, tomb), nil
	}
	return tombs, nil
}

func (p *purgePlan) sealed(name derive.EpisodeName, seal derive.Seal) (marks []graph.Key) {
	done := map[derive.Trace]bool{} // revisions repeat most of them
	for _, t := range p.traces[name] {
		if !done[t] && !p.spared[derive.ScopedKey{Scope: name.Scope, Key: t.Mark}] {
			marks, done[t] = append(marks, t.Gate, seal.Of(t)), true
		}
	}
	return marks
}
