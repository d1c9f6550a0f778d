package read

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// Heirs returns, for each of the passages that a person or an agent said was replaced by the time in view, the first
// passage of the episode that replaced it. That is the zero Ref if the episode has no text.
func (s *Snapshot) Heirs(passages []graph.Passage) (map[graph.Ref]graph.Ref, error) {
	heirs := map[graph.Ref]graph.Ref{}
	return heirs, graph.Overlap(s.Store, len(s.Scopes), func(i int) error { return s.findHeirs(s.Scopes[i].Scope, passages, heirs) })
}

func (s *Snapshot) findHeirs(scope graph.Scope, passages []graph.Passage, heirs map[graph.Ref]graph.Ref) error {
	var tags []graph.Key
	for _, p := range passages {
		if p.Ref.Scope == scope {
			tags = append(tags, derive.ReplacedTag(p.Row.Episode))
		}
	}
	if len(tags) == 0 {
		return nil
	}
	entries, err := s.tagged(scope, tags...)
	if err != nil {
		return err
	}
	verdicts, err := s.verdicts(scope, entries)
	if err != nil {
		return err
	}
	for _, r := range verdicts {
		if !r.InForce || r.Later.Said > s.view.AsOf {
			continue
		}
		heir, err := s.firstPassage(scope, r.Later.Episode)
		if err != nil {
			return err
		}
		for _, p := range passages {
			if isParty(&p, r.Earlier, r.Later.Said) {
				heirs[p.Ref] = heir
			}
		}
	}
	return nil
}

// isParty reports whether a verdict that was given at some time names p. Text from a later edit is not what it named.
func isParty(p *graph.Passage, party graph.Party, at temporal.Instant) bool {
	return p.Row.Episode == graph.EpisodeKey(p.Ref.Scope, party.Episode) && p.Ref.Num-p.First+1 == party.Passage && p.At <= at
}

func (s *Snapshot) firstPassage(scope graph.Scope, episode string) (graph.Ref, error) {
	rows, err := s.Store.Episodes(scope, []string{episode})
	if err != nil {
		return graph.Ref{}, err
	}
	if places := rows[0].Revisions; len(places) > 0 && places[len(places)-1].Count > 0 {
		return graph.Ref{Scope: scope, Num: places[len(places)-1].First}, nil
	}
	return graph.Ref{}, nil
}

// PassageOf returns the passage that a party names, with its text, if that stands.
func (s *Snapshot) PassageOf(scope graph.Scope, p graph.Party) ([]graph.Passage, error) {
	first, err := s.firstPassage(scope, p.Episode)
	if err != nil {
		return nil, err
	}
	passages, err := s.Passages([]graph.Ref{{Scope: scope, Num: first.Num + p.Passage - 1}})
	if err != nil {
		return nil, err
	}
	passages = slices.DeleteFunc(passages, func(found graph.Passage) bool { return !isParty(&found, p, temporal.Forever) })
	return passages, s.Quote(passages)
}

// Parties returns what a verdict against id is about. A fact comes with its passage if that gave no other, and a
// passage with its fact if it has just one: of several, nobody can tell which was meant.
func (s *Snapshot) Parties(id string) ([]graph.Party, error) {
	found, err := s.Find(id)
	switch {
	case err != nil:
		return nil, err
	case found.Verdict != "":
		return nil, graph.Invalidf("%s is a verdict: name a fact or a passage", id)
	case found.Fact != nil:
		return s.partiesOfFact(found.Fact)
	}
	first, err := s.firstPassage(found.Scope, found.Episode)
	if err != nil {
		return nil, err
	}
	passages, err := s.Passages([]graph.Ref{first})
	if err != nil || len(passages) == 0 {
		return nil, cmp.Or(err, graph.Invalidf("episode %.80q has no text that stands: name one of its facts", id))
	}
	nums := derive.Numbers(first.Num, passages[0].Count)
	if _, place, ok := graph.ParsePassageID(id); ok && id != found.Episode {
		if place < 1 || int(place) > len(nums) {
			return nil, graph.NotFoundf("episode %.80q has no passage %d", found.Episode, place)
		}
		nums = nums[place-1 : place]
	}
	rows, err := s.Store.Passages(found.Scope, nums)
	if err != nil {
		return nil, err
	}
	var parties []graph.Party
	for _, row := range rows {
		party := graph.Party{Episode: found.Episode, Passage: row.Num - row.First + 1, Said: passages[0].At}
		facts, err := s.factsOf(found.Scope, row)
		if err != nil {
			return nil, err
		}
		if len(facts) == 1 {
			if party.Triple, err = s.asSaid(&facts[0], found.Episode); err != nil {
				return nil, err
			}
		}
		parties = append(parties, party)
	}
	return parties, nil
}

func (s *Snapshot) factsOf(scope graph.Scope, row graph.PassageRow) ([]graph.Fact, error) {
	refs := make([]graph.Ref, len(row.Facts))
	for i, num := range row.Facts {
		refs[i] = graph.Ref{Scope: scope, Num: num}
	}
	facts, err := s.Facts(refs)
	if err != nil {
		return nil, err
	}
	return facts, s.Cite(facts)
}

// asSaid returns f's triple as an episode gave it. The names that f shows may be another episode's, and go with that one.
func (s *Snapshot) asSaid(f *graph.Fact, episode string) (graph.Triple, error) {
	for _, source := range f.Sources {
		if source.Episode != episode {
			continue
		}
		if _, claim, err := s.Log.Claim(source.Claim); err != nil {
			return graph.Triple{}, err
		} else if !graph.Blank(claim.Subject) {
			return claim.Triple(), nil
		}
	}
	return f.Triple(), nil
}

func (s *Snapshot) partiesOfFact(f *graph.Fact) ([]graph.Party, error) {
	last := f.Sources[len(f.Sources)-1]
	triple, err := s.asSaid(f, last.Episode)
	if err != nil {
		return nil, err
	}
	party := graph.Party{Episode: last.Episode, Triple: triple, Said: last.Said}
	rows, err := s.Store.Passages(f.Scope, []uint32{last.Claim.Passage})
	if len(rows) == 1 && len(rows[0].Facts) == 1 {
		party.Passage = rows[0].Num - rows[0].First + 1
	}
	return []graph.Party{party}, err
}
