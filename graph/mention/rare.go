package mention

import (
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
)

// Rare returns the passages that have the rarest word of a name, for each name whose rarest word is in several passages
// but in no more than most. It asks the store twice, and reads no long list of its index.
func Rare(s *read.Snapshot, names []string, most int) ([][]graph.Ref, error) {
	var words []string
	ends := make([]int, len(names))
	for i, name := range names {
		words = append(words, text.KeywordsOf(name)...)
		ends[i] = len(words)
	}
	if len(words) == 0 {
		return nil, nil
	}
	stats, err := s.TermStats(graph.KindPassage, words)
	if err != nil {
		return nil, err
	}
	var terms []graph.Term
	start, total := 0, 0
	for _, end := range ends {
		if counts := stats.Frequency[start:end]; len(counts) > 0 {
			least := slices.Min(counts)
			term := graph.Term{Text: words[start+slices.Index(counts, least)], Weight: 1}
			if 1 < least && least <= most && !slices.Contains(terms, term) {
				terms, total = append(terms, term), total+least
			}
		}
		start = end
	}
	if len(terms) == 0 {
		return nil, nil
	}
	hits, err := s.Match(graph.KindPassage, terms, total)
	sharing := make([][]graph.Ref, len(terms))
	for _, hit := range hits {
		for i, count := range hit.Counts {
			if count > 0 {
				sharing[i] = append(sharing[i], hit.Ref)
			}
		}
	}
	return sharing, err
}
