package read

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/internal/text"
)

func (s *Snapshot) entriesOf(passages []graph.Passage) ([]*derive.Entry, error) {
	seqs := make([]uint64, len(passages))
	for i := range passages {
		seqs[i] = passages[i].Row.Seq
	}
	return s.Log.Load(seqs...)
}

// Preload reads the episodes of passages in one batch, for calls that then take them one by one.
func (s *Snapshot) Preload(passages []graph.Passage) error {
	_, err := s.entriesOf(passages)
	return err
}

// Quote fills in the text of passages.
func (s *Snapshot) Quote(passages []graph.Passage) error {
	entries, err := s.entriesOf(passages)
	for i, e := range entries {
		p := &passages[i]
		if e.Episode == nil || p.Row.End > len(e.Episode.Part(p.Row.Turn).Text) {
			return fmt.Errorf("%w: passage %d lies outside record %d", graph.ErrCorrupt, p.Ref.Num, e.Seq)
		}
		part := e.Episode.Part(p.Row.Turn)
		p.ID, p.Episode = graph.PassageID(e.Episode.ID, p.Ref.Num-p.First+1), e.Episode.ID
		p.Turn, p.Title, p.Text = part.ID, e.Episode.Title, part.Text[p.Row.Start:p.Row.End]
		p.Header, p.Dating = text.TableHeader(part.Text, p.Row.Start), e.Episode.Dating
	}
	return err
}

// Cite fills in the sources of facts, and what came before and after them.
func (s *Snapshot) Cite(facts []graph.Fact) error {
	each := func(read func(*graph.Fact) error) error {
		return graph.Overlap(s.Store, len(facts), func(i int) error { return read(&facts[i]) })
	}
	if err := s.Together(
		s.Ahead(func() error { return s.expectDoubts(facts) }),
		func() error {
			if err := s.quoteSources(facts); err != nil {
				return err
			}
			return s.Doubt(facts)
		},
		func() error { return each(s.nameSuccessor) },
		func() error { return each(s.nameReplaced) },
	); err != nil {
		return err
	}
	return each(s.nameOverruled)
}

func (s *Snapshot) quoteSources(facts []graph.Fact) error {
	var seqs []uint64
	for i := range facts {
		for _, source := range facts[i].Sources {
			seqs = append(seqs, source.Claim.Record)
		}
	}
	if _, err := s.Log.Load(seqs...); err != nil {
		return err
	}
	for i := range facts {
		sources := facts[i].Sources
		for j := range sources {
			e, claim, err := s.Log.Claim(sources[j].Claim)
			if err != nil {
				return err
			}
			sources[j].Episode, sources[j].Turn, sources[j].Quote = e.Name().ID, claim.Turn, claim.Quote
		}
		slices.SortStableFunc(sources, bySaying)
	}
	return nil
}

func bySaying(a, b graph.Source) int {
	return cmp.Or(cmp.Compare(a.Said, b.Said), cmp.Compare(a.Episode, b.Episode))
}

// NameSources is the part of [Snapshot.Cite] that names the episode of each source, and orders them. It holds only a few
// episodes at once, however many state the facts.
func (s *Snapshot) NameSources(facts []graph.Fact) error {
	const episodesAtOnce = 64
	sources := map[uint64][]*graph.Source{}
	for _, f := range facts {
		for i, source := range f.Sources {
			sources[source.Claim.Record] = append(sources[source.Claim.Record], &f.Sources[i])
		}
	}
	for seqs := range slices.Chunk(slices.Sorted(maps.Keys(sources)), episodesAtOnce) {
		entries, err := derive.NewLogCache(s.Store).Load(seqs...)
		if err != nil {
			return err
		}
		for _, e := range entries {
			for _, source := range sources[e.Seq] {
				source.Episode = e.Name().ID
			}
		}
	}
	for _, f := range facts {
		slices.SortStableFunc(f.Sources, bySaying)
	}
	return nil
}
