package read

import (
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// FromTranscripts returns the test for the records that come of transcripts: their episodes, the episodes that were
// derived from those, and the readings of and judgements on either. What cannot be traced counts among them.
func (g *Graph) FromTranscripts(ctx context.Context) (func(graph.Record) (bool, error), error) {
	l := lineage{shareable: map[graph.Key]bool{}}
	if err := g.EachEntry(ctx, nil, l.add); err != nil {
		return nil, err
	}
	// A read for each, so that writers are not kept waiting. Sources come before what was derived from them.
	for _, d := range l.derived {
		if err := g.Read(ctx, Everything(l.scopes, temporal.At(g.Clock())), func(s *Snapshot) error {
			return l.trace(s, d)
		}); err != nil {
			return nil, err
		}
	}
	return l.withholds, nil
}

func (l *lineage) withholds(record graph.Record) (bool, error) {
	e, err := derive.Decode(record)
	if err != nil {
		return false, err
	}
	// A judgement that also bears on a shareable episode has to reach it.
	shareable := func(id string) bool { return l.shareable[derive.EpisodeName{Scope: e.Scope, ID: id}.Key()] }
	if e.Verdict != nil { // it holds words of both
		return !shareable(e.Verdict.Later.Episode) || !shareable(e.Verdict.Earlier.Episode), nil
	}
	return len(e.EpisodeIDs()) > 0 && !slices.ContainsFunc(e.EpisodeIDs(), shareable), nil
}

// A lineage works out which episodes owe nothing to a transcript, in any of their revisions.
type lineage struct {
	shareable   map[graph.Key]bool // by [derive.EpisodeName.Key]
	transcripts bool               // there are some
	scopes      []graph.Scope
	derived     []derivedEpisode
}

type derivedEpisode struct {
	name  derive.EpisodeName
	cites []string
}

func (l *lineage) add(e *derive.Entry) error {
	if e.Episode == nil {
		return nil
	}
	if !slices.Contains(l.scopes, e.Scope) {
		l.scopes = append(l.scopes, e.Scope)
	}
	if e.Episode.Batch != "" || len(e.Episode.Cites) > 0 {
		l.derived = append(l.derived, derivedEpisode{e.Name(), e.Episode.Cites})
	}
	transcript := e.Episode.IsExchange()
	before, seen := l.shareable[e.Name().Key()]
	l.shareable[e.Name().Key()], l.transcripts = !transcript && (before || !seen), l.transcripts || transcript
	return nil
}

// trace withdraws d from the shareable episodes unless all that it cites is among them.
func (l *lineage) trace(s *Snapshot, d derivedEpisode) (err error) {
	shareable := l.shareable[d.name.Key()] && (len(d.cites) > 0 || !l.transcripts)
	for i := 0; shareable && i < len(d.cites); i++ {
		shareable, err = l.mayCite(s, d.cites[i])
	}
	l.shareable[d.name.Key()] = shareable
	return err
}

func (l *lineage) mayCite(s *Snapshot, id string) (bool, error) {
	found, err := s.Find(id)
	switch {
	case errors.Is(err, graph.ErrNotFound) || errors.Is(err, graph.ErrInvalid):
		return false, nil
	case err != nil:
		return false, err
	case found.Fact == nil:
		return l.shareable[derive.EpisodeName{Scope: found.Scope, ID: found.Episode}.Key()], nil
	}
	return !slices.ContainsFunc(found.Fact.Sources, func(source graph.Source) bool {
		return !l.shareable[derive.EpisodeName{Scope: found.Fact.Scope, ID: source.Episode}.Key()]
	}), nil
}
