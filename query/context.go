package query

import (
	"math"
	"slices"

	"github.com/yore/yore/graph"
)

// A turn seldom says all that it is about. These are the shares that its surroundings add to its own score.
const (
	shareOfQuestion = 0.65 // the turn before it, if that asks something
	shareOfPrevious = 0.25
	shareOfNext     = 0.25
	shareOfSecond   = 0.2 // two turns away, as a rule by the same speaker
	shareOfEpisode  = 0.45

	speakerBoost    = 1.6 // the question names who said it
	addresseeWeight = 0.2 // a speaker's name in the text is most often a greeting
	lengthPower     = 0.2 // longer turns say more than BM25 credits them for
)

// scoreInContext scores the passages that were hit and those around them, so that the best has the score top.
func (s *search) scoreInContext(hits []graph.Hit, top float64) error {
	if err := s.loadSurroundings(hits); err != nil {
		return err
	}
	speakers, terms := s.namedSpeakers()
	hits = slices.DeleteFunc(hits, func(hit graph.Hit) bool { return s.passages[hit.Ref] == nil })
	own := make(map[graph.Ref]float64, len(hits))
	for _, hit := range hits {
		own[hit.Ref] = bm25(terms, hit, s.question.meanLength[graph.KindPassage])
		s.passages[hit.Ref].terms = termsOf(hit)
	}
	episodes, periods := s.scoreEpisodes(terms, hits), s.periods()
	scores, best := make(map[graph.Ref]float64, len(s.passages)), 0.0
	for ref, c := range s.passages {
		p := c.passage
		score := own[ref] + s.scoreAround(p, own) + shareOfEpisode*episodes[episodeOf(p)]
		score *= s.lengthPrior(p) * periods.boost(p.At)
		if speakers[p.Speaker] {
			score *= speakerBoost
		}
		scores[ref], best = score, max(best, score)
	}
	for ref, score := range scores {
		s.passages[ref].add(Keywords, top*own[ref]/best)
		s.passages[ref].add(Context, top*(score-own[ref])/best)
	}
	return nil
}

// loadSurroundings reads the hits, and the passages within two of the best of them.
func (s *search) loadSurroundings(hits []graph.Hit) error {
	var refs, around []graph.Ref
	for _, hit := range hits {
		refs = append(refs, hit.Ref)
	}
	if err := s.loadPassages(refs); err != nil {
		return err
	}
	for _, hit := range hits[:min(len(hits), s.shortlist())] {
		if c := s.passages[hit.Ref]; c != nil {
			for offset := -2; offset <= 2; offset++ {
				if ref, ok := beside(c.passage, offset); ok {
					around = append(around, ref)
				}
			}
		}
	}
	return s.loadPassages(around)
}

// beside returns the passage at an offset from p, if its episode has one.
func beside(p *graph.Passage, offset int) (graph.Ref, bool) {
	place := int(p.Ref.Num-p.First) + offset
	return graph.Ref{Scope: p.Ref.Scope, Num: p.First + uint32(place)}, 0 <= place && place < int(p.Count)
}

func episodeOf(p *graph.Passage) graph.Ref { return graph.Ref{Scope: p.Ref.Scope, Num: p.First} }

// namedSpeakers returns the speakers that the question names, and its terms with their names weighed down.
func (s *search) namedSpeakers() (map[string]bool, []graph.Term) {
	// A role is no name: a question about users is not one about what the user said.
	speakers := map[string]bool{graph.SpeakerUser: false, graph.SpeakerAssistant: false, graph.SpeakerTool: false}
	var names termSet
	for _, c := range s.passages {
		if _, seen := speakers[c.passage.Speaker]; !seen {
			name := s.question.in(c.passage.Speaker)
			speakers[c.passage.Speaker] = name != 0
			names |= name
		}
	}
	terms := slices.Clone(s.question.terms)
	for i := range terms {
		if names&(1<<i) != 0 {
			terms[i].Weight *= addresseeWeight
		}
	}
	return speakers, terms
}

func (s *search) scoreAround(p *graph.Passage, own map[graph.Ref]float64) float64 {
	score := 0.0
	for i, share := range [...]float64{shareOfSecond, shareOfPrevious, 0, shareOfNext, shareOfSecond} {
		if ref, ok := beside(p, i-2); ok && own[ref] > 0 {
			if i-2 == -1 && s.passages[ref].passage.Question {
				share = shareOfQuestion
			}
			score += share * own[ref]
		}
	}
	return score
}

// scoreEpisodes scores each episode as one document made of its hits.
func (s *search) scoreEpisodes(terms []graph.Term, hits []graph.Hit) map[graph.Ref]float64 {
	counts := map[graph.Ref][]int{}
	for _, hit := range hits {
		episode := episodeOf(s.passages[hit.Ref].passage)
		if counts[episode] == nil {
			counts[episode] = make([]int, len(hit.Counts))
		}
		for i, count := range hit.Counts {
			counts[episode][i] += count
		}
	}
	scores := make(map[graph.Ref]float64, len(counts))
	for episode, sum := range counts {
		scores[episode] = bm25(terms, graph.Hit{Counts: sum, Length: 1}, 1)
	}
	return scores
}

func (s *search) lengthPrior(p *graph.Passage) float64 {
	if p.Speaker == "" {
		return 1
	}
	return math.Pow(min(float64(p.Length+1)/s.question.meanLength[graph.KindPassage], 3), lengthPower)
}
