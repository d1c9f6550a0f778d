package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// What a briefing reads of each scope, whatever its size.
const (
	factsBriefed    = 1024
	passagesBriefed = 1024
	notesOpened     = 128
)

const (
	recently      = 30 * 24 * time.Hour
	halfLife      = 90 * 24 * time.Hour
	recencyWeight = 0.25 // beside an importance from 0 to 1
)

var (
	preferencePredicates = []string{"prefers", "avoids", "likes", "dislikes"}
	preferenceKinds      = []string{"preference", "feedback"}
)

// A Briefing is what is worth knowing before any question is asked. Each list has the best first.
type Briefing struct {
	Preferences, Disputes, Changes, Facts []Result
}

// Brief returns a briefing with at most limit results in each list.
func Brief(ctx context.Context, g *graph.Graph, view graph.View, limit int) (b Briefing, err error) {
	view.All = false
	err = g.Read(ctx, view, func(s *graph.Slice) error {
		notes, stated, err := preferenceNotes(s, limit)
		if err != nil {
			return err
		}
		facts, err := keyFacts(s)
		if err != nil {
			return err
		}
		b.Preferences = notes
		return b.file(s, slices.DeleteFunc(facts, func(f *graph.Fact) bool { return stated[f.Ref] }), limit)
	})
	return b, err
}

// file puts facts in their lists, until each is full.
func (b *Briefing) file(s *graph.Slice, facts []*graph.Fact, limit int) error {
	for _, f := range facts {
		list := &b.Facts
		switch {
		case f.Status == graph.Disputed:
			list = &b.Disputes
		case slices.Contains(preferencePredicates, f.Predicate):
			list = &b.Preferences
		}
		fresh := list == &b.Facts && f.MayHaveReplaced() && age(s.View(), f.Valid.From) < recently
		if len(*list) >= limit && (!fresh || len(b.Changes) >= limit) {
			continue
		}
		if err := fill([]*graph.Fact{f}, s.Cite); err != nil {
			return err
		}
		if fresh && f.Replaced != "" {
			list = &b.Changes
		}
		if len(*list) < limit {
			*list = append(*list, (&candidate{ref: f.Ref, fact: f}).result())
		}
	}
	return nil
}

// keyFacts returns the latest facts, and preferences of any age, by importance and recency.
func keyFacts(s *graph.Slice) ([]*graph.Fact, error) {
	latest, err := s.LatestFacts(factsBriefed)
	if err != nil {
		return nil, err
	}
	preferred, err := preferenceFacts(s)
	if err != nil {
		return nil, err
	}
	var facts []*graph.Fact
	weight := map[graph.Ref]float64{}
	for _, found := range [][]graph.Fact{latest, preferred} {
		for i := range found {
			f := &found[i]
			if _, have := weight[f.Ref]; !have {
				recency := math.Exp2(-float64(age(s.View(), f.Said)) / float64(halfLife))
				weight[f.Ref] = f.Importance + recencyWeight*recency
				facts = append(facts, f)
			}
		}
	}
	slices.SortStableFunc(facts, func(a, b *graph.Fact) int { return cmp.Compare(weight[b.Ref], weight[a.Ref]) })
	return facts, nil
}

func preferenceFacts(s *graph.Slice) ([]graph.Fact, error) {
	var terms []graph.Term
	for _, predicate := range preferencePredicates {
		for _, term := range text.Terms(predicate) {
			terms = append(terms, graph.Term{Text: term, Weight: 1})
		}
	}
	hits, err := s.Match(graph.KindFact, terms, notesOpened)
	if err != nil {
		return nil, err
	}
	refs := make([]graph.Ref, len(hits))
	for i, hit := range hits {
		refs[i] = hit.Ref
	}
	return s.Facts(refs)
}

// preferenceNotes returns the openings of the latest episodes of a preference's kind, and the facts that they state.
// A note with a fact that has since been retired is left out: its other facts speak for it.
func preferenceNotes(s *graph.Slice, limit int) (notes []Result, stated map[graph.Ref]bool, _ error) {
	openings, err := preferenceOpenings(s)
	if err != nil {
		return nil, nil, err
	}
	stated = map[graph.Ref]bool{}
	for _, p := range openings[:min(len(openings), limit)] {
		read, err := s.FactsFrom([]graph.Ref{p.Ref})
		if err != nil {
			return nil, nil, err
		}
		facts, err := s.WithAll().Facts(read[p.Ref])
		if err != nil {
			return nil, nil, err
		}
		lapsed := func(f graph.Fact) bool { return f.Status != graph.Current && f.Valid.Until > p.At }
		if slices.ContainsFunc(facts, lapsed) {
			continue
		}
		if err := fill([]*graph.Passage{&p}, s.Quote); err != nil {
			return nil, nil, err
		}
		for _, f := range facts {
			stated[f.Ref] = true
		}
		notes = append(notes, (&candidate{ref: p.Ref, passage: &p}).result())
	}
	return notes, stated, nil
}

func preferenceOpenings(s *graph.Slice) (openings []graph.Passage, _ error) {
	passages, err := s.LatestPassages(passagesBriefed)
	if err != nil {
		return nil, err
	}
	opened := map[graph.Scope]int{}
	for _, p := range passages {
		if p.Ref.Num != p.First || p.Speaker != "" || opened[p.Ref.Scope] == notesOpened {
			continue
		}
		opened[p.Ref.Scope]++
		kind, err := s.KindOf(p)
		if err != nil {
			return nil, err
		}
		if slices.Contains(preferenceKinds, kind) {
			openings = append(openings, p)
		}
	}
	slices.SortStableFunc(openings, func(a, b graph.Passage) int { return cmp.Compare(b.At, a.At) })
	return openings, nil
}

// age returns how long before the time in view something happened.
func age(view graph.View, at temporal.Instant) time.Duration {
	if at == temporal.Dawn {
		return math.MaxInt64
	}
	return max(view.AsOf.Time().Sub(at.Time()), 0)
}
