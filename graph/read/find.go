package read

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// Find returns what id names in the scopes: an episode, the episode of a passage, a verdict, or a fact, even a retracted one.
func (g *Graph) Find(ctx context.Context, scopes []graph.Scope, id string) (found graph.Correction, err error) {
	err = g.Read(ctx, Everything(scopes, temporal.At(g.Clock())), func(s *Snapshot) (err error) {
		found, err = s.Find(id)
		return err
	})
	return found, err
}

// Find is [Graph.Find] within s.
func (s *Snapshot) Find(id string) (graph.Correction, error) {
	ids := []string{id}
	if episode, _, ok := graph.ParsePassageID(id); ok {
		ids = append(ids, episode)
	}
	for _, scope := range s.Scopes {
		rows, err := s.Store.Episodes(scope.Scope, ids)
		if err != nil {
			return graph.Correction{}, err
		}
		if at := slices.IndexFunc(rows, func(row graph.EpisodeRow) bool { return len(row.Revisions) > 0 }); at >= 0 {
			return graph.Correction{Scope: scope.Scope, Episode: rows[at].ID}, nil
		}
	}
	fact, err := s.Fact(id)
	if errors.Is(err, graph.ErrNotFound) {
		if v, err := s.Verdict(id); err != nil {
			return graph.Correction{}, err
		} else if v != nil {
			return graph.Correction{Scope: v.Scope, Verdict: id}, nil
		}
	}
	return graph.Correction{Scope: fact.Scope, Fact: &fact}, err
}

// Identity returns what names and predicates meant in a scope at a knowledge time.
func (g *Graph) Identity(
	ctx context.Context, scope graph.Scope, knownAt temporal.Instant,
) (id derive.Identity, err error) {
	if _, err := graph.ParseScope(string(scope)); err != nil {
		return id, err
	}
	err = g.View(ctx, func(r graph.Reader) error {
		row, err := r.Scope(scope)
		id = derive.NewIdentity(scope, row.Rulings, graph.View{KnownAt: knownAt})
		return err
	})
	return id, err
}

// Predicates returns the built-in vocabulary with a scope's declarations, by name.
func (g *Graph) Predicates(
	ctx context.Context, scope graph.Scope, knownAt temporal.Instant,
) ([]graph.Predicate, error) {
	id, err := g.Identity(ctx, scope, knownAt)
	if err != nil {
		return nil, err
	}
	return id.Vocabulary(), nil
}

// ScopeNaming returns the narrowest of the scopes in which name has facts or is an alias, or "".
func (g *Graph) ScopeNaming(ctx context.Context, scopes []graph.Scope, name string) (found graph.Scope, err error) {
	err = g.Read(ctx, Everything(scopes, 0), func(s *Snapshot) error {
		for _, scope := range s.Scopes {
			key := derive.Spelling(name)
			tagged, err := s.Store.Tagged(scope.Scope, []graph.Key{key})
			if err != nil || scope.HasAlias(key) || len(tagged[0]) > 0 {
				found = scope.Scope
				return err
			}
		}
		return nil
	})
	return found, err
}

// A Saying is a claim as a reader knows it.
type Saying struct {
	Text string `json:"text"`
	Fact string `json:"fact,omitempty"` // the id of its fact, if one is in view
}

// Said returns how an episode words a triple, and the fact that it is part of, or that it ends.
func (s *Snapshot) Said(scope graph.Scope, episode string, t graph.Triple) (Saying, error) {
	var statement string
	said := Saying{Text: (&graph.Names{Subject: t.Subject, Object: t.Object, Context: t.Context}).Sentence(t.Predicate)}
	entries, err := s.episodeEntries(scope, episode)
	if err != nil {
		return said, err
	}
	for _, e := range entries {
		for _, claim := range e.Claims() {
			if claim.Statement != "" && derive.TripleKey(claim.Triple()) == derive.TripleKey(t) {
				statement, said.Text = claim.Statement, claim.Statement
			}
		}
	}
	at := slices.IndexFunc(s.Scopes, func(in ScopeInView) bool { return in.Scope == scope })
	first, err := s.firstSaid(scope, graph.Party{Episode: episode, Triple: t})
	if err != nil || at < 0 {
		return said, err
	}
	subject, _ := s.Scopes[at].Entity(first.Subject)
	object, _ := s.Scopes[at].Entity(first.Object)
	query := graph.EdgeQuery{Entities: []graph.Key{subject}, Predicate: s.Scopes[at].Predicate(first.Predicate).Name}
	facts, err := s.neighbours(scope, query, func(e graph.Edge) bool { return e.Other == object })
	if err == nil {
		err = s.Cite(facts)
	}
	for _, f := range facts { // the latest first
		if said.Fact == "" || slices.ContainsFunc(f.Sources, func(s graph.Source) bool { return s.Episode == episode }) {
			said = Saying{cmp.Or(statement, f.Text()), f.ID}
		}
	}
	return said, err
}

// Caption returns the [graph.Episode.Caption] of an episode, even a retracted one, or else its id.
func (s *Snapshot) Caption(scope graph.Scope, id string) (string, error) {
	states, err := s.states(scope, []string{id})
	if err != nil || states[id].Current() == nil {
		return id, err
	}
	return states[id].Current().Episode.Caption(), nil
}
