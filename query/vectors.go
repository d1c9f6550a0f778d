package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
)

const vectorDepth = 100 // nearest passages read, beyond the shortlist

const vectorWeight = 1.0 // of the nearest passage, where the best by keywords has 1

// decoys are about nothing that anyone asks. Each model has its own range of similarities, and the question's
// similarity to these marks the bottom of it.
var decoys = []string{"The gravel was damp.", "Seven is an odd number.", "Herons wade slowly."}

// A meaning is a question as an embedder sees it.
type meaning struct {
	space     graph.Space
	vector    graph.Vector
	unrelated float64 // its similarity to text that has nothing to do with it
}

// embedQuestion sets s.meaning, if there is an embedder that works.
func (s *search) embedQuestion(ctx context.Context) {
	embedder := s.models.Embedder
	if embedder == nil || !s.uses(Vectors) || !s.wants(KindPassage) {
		return
	}
	vector, err := embedder.Question(ctx, s.Query)
	var others [][]float32
	if err == nil {
		others, err = embedder.Passages(ctx, decoys)
	}
	if err != nil {
		s.warn(ctx, fmt.Errorf("recalling without the embedder %s: %w", embedder.Name(), err))
		return
	}
	s.meaning = &meaning{space: graph.Space(embedder.Name()), vector: graph.Quantise(vector)}
	for _, other := range others {
		s.meaning.unrelated += s.meaning.vector.Similarity(graph.Quantise(other)) / float64(len(others))
	}
	if s.meaning.unrelated > 0.99 {
		s.meaning = nil // the model cannot tell the question from anything else
	}
}

func (s *search) nearest() ([]graph.Similar, error) {
	if s.meaning == nil || s.when.browsing {
		return nil, nil
	}
	return s.snapshot.Nearest(s.meaning.space, s.meaning.vector, s.shortlist()+vectorDepth)
}

// matchVectors loads the passages nearest to the question, and scores them from 0 for the last to 1 for the first.
func (s *search) matchVectors(near []graph.Similar) (map[graph.Ref]float64, error) {
	m, depth := s.meaning, s.shortlist()+vectorDepth
	if len(near) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(near, func(a, b graph.Similar) int { return cmp.Compare(b.Similarity, a.Similarity) })
	floor := m.unrelated
	if len(near) >= depth {
		floor = max(floor, near[depth-1].Similarity)
	}
	near = slices.DeleteFunc(near, func(n graph.Similar) bool { return n.Similarity <= floor })
	refs := make([]graph.Ref, len(near))
	for i, n := range near {
		refs[i] = n.Ref
	}
	if err := s.loadAround(refs); err != nil {
		return nil, err
	}
	scores := make(map[graph.Ref]float64, len(near))
	for _, n := range near {
		if c := s.passages[n.Ref]; c != nil {
			c.closeness = (n.Similarity - m.unrelated) / (1 - m.unrelated)
			scores[n.Ref] = (n.Similarity - floor) / (near[0].Similarity - floor)
		}
	}
	return scores, nil
}
