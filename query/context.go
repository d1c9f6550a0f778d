package query

import (
	"cmp"
	"math"
	"slices"

	"github.com/yore/yore/graph"
)

// A turn seldom says all that it is about. These are the shares that its surroundings add to its own score.
const (
	shareOfQuestion = 0.9 // the turn before it, if that asks something
	shareOfPrevious = 0.1
	shareOfNext     = 0.2
	shareOfEarlier  = 0.4 // two turns before, as a rule by the same speaker
	shareOfLater    = 0.1 // two turns after
	shareOfEpisode  = 0.4
)

const (
	speakerBoost    = 1.6  // the question names who said it
	openingBoost    = 1.2  // people open with their news, or with what they want
	addresseeWeight = 0.2  // a speaker's name in the text is most often a greeting
	terseLength     = 20.0 // terms in a turn, beyond which it leans less and less on its surroundings
	lengthPower     = 0.1  // longer turns say more than BM25 credits them for
)

// scoreInContext scores the passages that were hit or are near in meaning, and those around them, so that the best has
// the score top.
func (s *search) scoreInContext(hits []graph.Hit, near map[graph.Ref]float64, top float64) error {
	if err := s.loadAround(refsOfHits(hits)); err != nil {
		return err
	}
	hits = slices.DeleteFunc(hits, func(hit graph.Hit) bool { return s.passages[hit.Ref] == nil })
	speakers, terms := s.namedSpeakers()
	episodes := s.scoreOwn(terms, hits, near)
	own := make(map[graph.Ref]float64, len(s.passages))
	for ref, c := range s.passages {
		own[ref] = c.score
	}
	best, reliance := 0.0, s.reliance()
	for _, c := range s.passages {
		if p := c.passage; s.uses(Context) {
			around := s.scoreAround(p, terms, own) + shareOfEpisode*episodes[episodeOf(p)]
			alone := min(c.terms.weight(terms)+shareOfEpisode*c.score, around) // what it would have with no surroundings
			score := (c.score + alone + reliance[episodeOf(p)]*(around-alone)) * s.prior(p)
			if speakers[p.Speaker] {
				score *= speakerBoost
			}
			c.add(Context, score-c.score)
		}
		s.scoreDate(c)
		best = max(best, c.score)
	}
	for _, c := range s.passages {
		c.scale(top / cmp.Or(best, 1))
	}
	return nil
}

// reliance says of each episode how much its passages lean on each other. Short turns do. Long ones name their topic
// themselves, and if they lent each other their scores as well, one conversation would fill the page.
func (s *search) reliance() map[graph.Ref]float64 {
	lengths, counts := map[graph.Ref]float64{}, map[graph.Ref]float64{}
	for _, c := range s.passages {
		lengths[episodeOf(c.passage)] += float64(c.passage.Length)
		counts[episodeOf(c.passage)]++
	}
	for episode, sum := range lengths {
		lengths[episode] = min(terseLength*counts[episode]/sum, 1)
	}
	return lengths
}

// scoreOwn gives passages the score of their own words and meaning, and returns the same for their episodes.
func (s *search) scoreOwn(terms []graph.Term, hits []graph.Hit, near map[graph.Ref]float64) map[graph.Ref]float64 {
	best := 0.0
	for _, hit := range hits {
		c := s.passages[hit.Ref]
		c.add(Keywords, bm25(terms, hit, s.question.meanLength[graph.KindPassage]))
		c.terms, c.matched, best = termsOf(hit), c.score, max(best, c.score)
	}
	// Weak keywords leave the order to meaning.
	scale := vectorWeight * max(best, s.question.rarest)
	nearest := map[graph.Ref]float64{}
	for ref, score := range near {
		c := s.passages[ref]
		c.add(Vectors, scale*score)
		nearest[episodeOf(c.passage)] = max(nearest[episodeOf(c.passage)], scale*score)
	}
	episodes := s.scoreEpisodes(terms, hits)
	for episode, score := range nearest {
		episodes[episode] += score
	}
	return episodes
}

// loadAround reads some passages, and those within two of the first of them.
func (s *search) loadAround(refs []graph.Ref) error {
	if err := s.loadPassages(slices.Clone(refs)); err != nil || !s.uses(Context) {
		return err
	}
	var around []graph.Ref
	for _, ref := range refs[:min(len(refs), s.shortlist())] {
		if c := s.passages[ref]; c != nil {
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

// scoreAround returns what the turns around p add to it: a share of their own scores, and the weight of each term
// that the exchange holds. Counted once, that favours all of the question over a part of it repeated.
func (s *search) scoreAround(p *graph.Passage, terms []graph.Term, own map[graph.Ref]float64) float64 {
	score, held := 0.0, termSet(0)
	for i, share := range [...]float64{shareOfEarlier, shareOfPrevious, 0, shareOfNext, shareOfLater} {
		if ref, ok := beside(p, i-2); ok && own[ref] > 0 {
			if i-2 == -1 && s.passages[ref].passage.Question {
				share = shareOfQuestion
			}
			score += share * own[ref]
			held |= s.passages[ref].terms
		}
	}
	return score + held.weight(terms)
}

// scoreEpisodes scores each episode as one document made of its hits, as long as it has passages.
func (s *search) scoreEpisodes(terms []graph.Term, hits []graph.Hit) map[graph.Ref]float64 {
	counts, sizes := map[graph.Ref][]int{}, map[graph.Ref]int{}
	for _, hit := range hits {
		episode := episodeOf(s.passages[hit.Ref].passage)
		if counts[episode] == nil {
			counts[episode], sizes[episode] = make([]int, len(hit.Counts)), int(s.passages[hit.Ref].passage.Count)
		}
		for i, count := range hit.Counts {
			counts[episode][i] += count
		}
	}
	scores := make(map[graph.Ref]float64, len(counts))
	mean := 0.0
	for _, size := range sizes {
		mean += float64(size) / float64(len(sizes))
	}
	for episode, sum := range counts {
		scores[episode] = bm25(terms, graph.Hit{Counts: sum, Length: sizes[episode]}, mean)
	}
	return scores
}

// prior is how likely a turn is to hold an answer, whatever the question.
func (s *search) prior(p *graph.Passage) float64 {
	if p.Speaker == "" {
		return 1
	}
	prior := math.Pow(min(float64(p.Length+1)/s.question.meanLength[graph.KindPassage], 3), lengthPower)
	if p.Ref.Num-p.First < 2 {
		prior *= openingBoost
	}
	return prior
}
