package browse

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
)

// How many passages a session has on each side of what was asked for.
const (
	surroundings = 2
	wholeSession = 2000
)

// A SessionRequest names a passage or an episode.
type SessionRequest struct {
	ID    string `json:"id"              jsonschema:"of a passage or an episode"`
	Whole bool   `json:"whole,omitempty" jsonschema:"all of its note or conversation, not only its surroundings"`
}

// A Session is some text with what was read from it.
type Session struct {
	Kind     string        `json:"kind"` // of what was asked for: "passage" or "episode"
	Scope    graph.Scope   `json:"scope"`
	Episode  string        `json:"episode"`
	Title    string        `json:"title"`
	Summary  graph.Summary `json:"summary"`
	Passages []graph.Piece `json:"passages"`
	Facts    []graph.Fact  `json:"facts"` // past and present, in the order in which they were said
}

// Episodes returns the ids of the episodes that s has passages of, in order.
func (s Session) Episodes() (ids []string) {
	for _, piece := range s.Passages {
		ids = append(ids, piece.Episode)
	}
	return slices.Compact(ids)
}

// ReadSession returns a passage or an episode among its neighbours, with the facts that they gave.
func ReadSession(ctx context.Context, g *read.Graph, view graph.View, req SessionRequest) (session Session, err error) {
	extent := graph.Extent{Context: surroundings}
	if req.Whole {
		extent = graph.Extent{Context: wholeSession, Full: true}
	}
	err = g.Read(ctx, view, func(s *read.Snapshot) error {
		x, err := s.Excerpt(req.ID, extent)
		if err != nil {
			return err
		}
		session = Session{Kind: x.Kind, Scope: x.Scope, Episode: x.Episode, Passages: x.Passages}
		var chain []*derive.Revision
		for _, id := range session.Episodes() {
			r, err := s.Revision(derive.EpisodeName{Scope: x.Scope, ID: id})
			if err != nil {
				return err
			}
			chain = append(chain, r)
		}
		if len(chain) > 0 {
			entry := entryOf(chain, 0)
			session.Title, session.Summary = entry.Title, entry.Summary
		}
		session.Facts, err = factsFrom(s.WithAll(), x.Passages)
		return err
	})
	return session, err
}

func factsFrom(s *read.Snapshot, pieces []graph.Piece) ([]graph.Fact, error) {
	var passages, refs []graph.Ref
	episodes := map[string]bool{}
	for _, piece := range pieces {
		passages, episodes[piece.Episode] = append(passages, piece.Ref), true
	}
	everRead, err := s.FactsFrom(passages)
	if err != nil {
		return nil, err
	}
	seen := map[graph.Ref]bool{}
	for _, passage := range passages {
		for _, ref := range everRead[passage] {
			if !seen[ref] {
				refs, seen[ref] = append(refs, ref), true
			}
		}
	}
	facts, err := s.Facts(refs)
	if err == nil {
		err = s.Cite(facts)
	}
	return slices.DeleteFunc(facts, func(f graph.Fact) bool { // a later reading may no longer give it
		return !slices.ContainsFunc(f.Sources, func(source graph.Source) bool { return episodes[source.Episode] })
	}), err
}
