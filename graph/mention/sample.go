// Package mention joins the names that passages mark by the passages that they share. Such a link is no fact: it says
// that two things were spoken of together, and nothing of how they relate.
//
// Links are counted for each read, from a bounded sample of the passages in view. So they need no rows, and follow
// scopes, times, merges and retractions as passages do.
package mention

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
)

const (
	passagesOnAName = 200 // of each scope, for each spelling
	// MostCompanions is how many names are given for one in the middle.
	MostCompanions = 12
)

// A Sample is some quoted passages, with what is needed to count their names once the store is let go.
type Sample struct {
	passages   []graph.Passage
	identities map[graph.Scope]derive.Identity

	centre    Name // the name that it was taken around, if any
	spellings read.Spellings
}

// Latest samples the last limit passages of each scope.
func Latest(s *read.Snapshot, limit int) (Sample, error) {
	passages, err := s.LatestPassages(limit)
	if err != nil {
		return Sample{}, err
	}
	return quoted(s, passages)
}

// Around samples the passages that match a name best, under any of its aliases. The text need not mark it.
func Around(s *read.Snapshot, name string) (Sample, error) {
	var spellings read.Spellings
	for _, scope := range s.Scopes {
		spellings = append(spellings, scope.NamesOf(name)...)
	}
	spellings = slices.Compact(slices.Sorted(slices.Values(spellings)))
	var refs []graph.Ref
	for _, spelling := range spellings {
		found, err := matching(s, spelling, passagesOnAName)
		if err != nil {
			return Sample{}, err
		}
		refs = append(refs, slices.DeleteFunc(found, func(ref graph.Ref) bool { return slices.Contains(refs, ref) })...)
	}
	passages, err := s.Passages(refs)
	if err != nil || len(passages) == 0 {
		return Sample{}, err
	}
	sample, err := quoted(s, passages)
	sample.centre, sample.spellings = Name{s.Entities(name)[0], name}, spellings
	return sample, err
}

// matching returns up to limit passages of each scope that have every word of a name.
func matching(s *read.Snapshot, name string, limit int) ([]graph.Ref, error) {
	var terms []graph.Term
	for _, word := range text.KeywordsOf(name) {
		terms = append(terms, graph.Term{Text: word, Weight: 1})
	}
	if len(terms) == 0 {
		return nil, nil
	}
	hits, err := s.Match(graph.KindPassage, terms, limit)
	var refs []graph.Ref
	for _, hit := range hits {
		if !slices.Contains(hit.Counts, 0) {
			refs = append(refs, hit.Ref)
		}
	}
	return refs, err
}

// quoted leaves out the digests of tool calls, which list files and relate none.
func quoted(s *read.Snapshot, passages []graph.Passage) (Sample, error) {
	sample := Sample{identities: map[graph.Scope]derive.Identity{}}
	for _, scope := range s.Scopes {
		sample.identities[scope.Scope] = scope.Identity
	}
	sample.passages = slices.DeleteFunc(passages, func(p graph.Passage) bool { return p.Speaker == graph.SpeakerTool })
	return sample, s.Quote(sample.passages)
}

// A Companion is a name that passages mention with another.
type Companion struct {
	Name     string `json:"name"`
	Passages int    `json:"passages"` // how many have both
}

// With returns the names that are mentioned with one, the closest first. The list is not nil.
func With(ctx context.Context, g *read.Graph, view graph.View, name string) ([]Companion, error) {
	links, err := LinksOf(ctx, g, view, name)
	companions := make([]Companion, len(links))
	for i, link := range links {
		companions[i] = Companion{link.To.Name, link.Passages}
	}
	return companions, err
}

// LinksOf returns the links from a name to its companions, the closest first.
func LinksOf(ctx context.Context, g *read.Graph, view graph.View, name string) ([]Link, error) {
	var sample Sample
	if err := g.Read(ctx, view, func(s *read.Snapshot) (err error) {
		sample, err = Around(s, name)
		return err
	}); err != nil {
		return nil, err
	}
	return sample.Census().Companions(), nil
}

// Count takes a census of the last limit passages of each scope.
func Count(ctx context.Context, g *read.Graph, view graph.View, limit int) (Census, error) {
	var sample Sample
	if err := g.Read(ctx, view, func(s *read.Snapshot) (err error) {
		sample, err = Latest(s, limit)
		return err
	}); err != nil {
		return Census{}, err
	}
	return sample.Census(), nil
}
