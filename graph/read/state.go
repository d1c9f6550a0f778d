package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// states returns how episodes of a scope stand, as the view knows them.
func (s *Snapshot) states(scope graph.Scope, ids []string) (map[string]*derive.EpisodeState, error) {
	return derive.StatesAt(s.Store, s.Log, scope, ids, s.view.KnownAt)
}

// firstSaid returns the claim whose names p goes by, which is another if p repeats it.
func (s *Snapshot) firstSaid(scope graph.Scope, p graph.Party) (graph.Party, error) {
	return derive.FirstSaid(p, func(id string) (*derive.EpisodeState, error) {
		states, err := s.states(scope, []string{id})
		return states[id], err
	})
}

func (s *Snapshot) isUnknown(e *derive.Entry) bool { return e.Known > s.view.KnownAt }

// tagged returns the known records that carry any of the tags, in the order of the log.
func (s *Snapshot) tagged(scope graph.Scope, tags ...graph.Key) ([]*derive.Entry, error) {
	seqs, err := s.Store.Tagged(scope, slices.Compact(slices.Sorted(slices.Values(tags))))
	if err != nil {
		return nil, err
	}
	entries, err := s.Log.Load(slices.Compact(slices.Sorted(slices.Values(slices.Concat(seqs...))))...)
	return slices.DeleteFunc(entries, s.isUnknown), err
}

// Summaries returns what the active reading of each of a scope's episodes says of the work, where it says anything.
func (s *Snapshot) Summaries(scope graph.Scope, episodes []string) (map[string]graph.Summary, error) {
	states, err := s.states(scope, episodes)
	summaries := map[string]graph.Summary{}
	for id, state := range states {
		for _, r := range state.Revisions {
			if r.Valid.Contains(s.view.AsOf) && r.Reading != nil && r.Reading.Reading.Summary != (graph.Summary{}) {
				summaries[id] = r.Reading.Reading.Summary
			}
		}
	}
	return summaries, err
}

// episodeOf returns the revision that holder is, or that it is a reading of.
func (s *Snapshot) episodeOf(holder *derive.Entry) (*graph.Episode, error) {
	if holder.Episode != nil {
		return holder.Episode, nil
	}
	entries, err := s.episodeEntries(holder.Scope, holder.Reading.Episode)
	for _, e := range slices.Backward(entries) {
		if e.Episode != nil && e.Revision() == holder.Reading.Revision {
			return e.Episode, nil
		}
	}
	return nil, cmp.Or(err, graph.Errorf(graph.ErrCorrupt, "the store is damaged: record %d reads no episode", holder.Seq))
}

// RetractedIn returns the words of a quoted passage that a retracted fact was read from.
func (s *Snapshot) RetractedIn(p *graph.Passage) ([]string, error) {
	if len(p.Row.Facts) == 0 {
		return nil, nil
	}
	states, err := s.states(p.Ref.Scope, []string{p.Episode})
	if err != nil {
		return nil, err
	}
	elsewhere := func(quote string) bool { return !strings.Contains(p.Text, quote) }
	return slices.DeleteFunc(states[p.Episode].RetractedQuotes(), elsewhere), nil
}
