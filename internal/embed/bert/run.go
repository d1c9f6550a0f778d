package bert

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/yore/yore/internal/embed/kernel"
)

// batchTokens is how many tokens go through the model together: enough to share the reading of the weights, and few
// enough to stay in the processor's cache.
const batchTokens = 192

// A sequence is the input for one text, or one pair.
type sequence struct {
	tokens []int32
	second int // where the second text of a pair begins
}

// Embed returns for each text the mean of its tokens' vectors, at unit length. It reads at most limit tokens of each.
func (m *Model) Embed(ctx context.Context, texts []string, limit int) ([][]float32, error) {
	sequences, vectors := make([]sequence, len(texts)), make([][]float32, len(texts))
	for i, text := range texts {
		tokens := slices.Concat([]int32{m.start}, m.tokens(text, min(limit, m.Positions)-2), []int32{m.separator})
		sequences[i] = sequence{tokens, len(tokens)}
	}
	return vectors, m.run(ctx, sequences, false, func(i int, states kernel.Matrix) {
		vector, squares := make([]float32, m.Width), 0.0
		for feature := range vector {
			for _, x := range states.Row(feature, len(sequences[i].tokens)) {
				vector[feature] += x
			}
			squares += float64(vector[feature] * vector[feature])
		}
		for feature := range vector {
			vector[feature] /= float32(math.Sqrt(squares))
		}
		vectors[i] = vector
	})
}

// Score returns a cross-encoder's logit for the query with each text. It reads at most limit tokens of each pair, of
// which the query gets up to half.
func (m *Model) Score(ctx context.Context, query string, texts []string, limit int) ([]float32, error) {
	if m.classifier == nil {
		return nil, errors.New("the model is not a cross-encoder")
	}
	limit = min(limit, m.Positions)
	first := slices.Concat([]int32{m.start}, m.tokens(query, limit/2-2), []int32{m.separator})
	sequences, scores := make([]sequence, len(texts)), make([]float32, len(texts))
	for i, text := range texts {
		tokens := slices.Concat(first, m.tokens(text, limit-len(first)-1), []int32{m.separator})
		sequences[i] = sequence{tokens, len(first)}
	}
	return scores, m.run(ctx, sequences, true, func(i int, states kernel.Matrix) {
		scores[i] = m.classifier.bias[0]
		for output, pooled := range m.pooler.bias {
			for feature, weight := range m.pooler.weights.Row(output, m.Width) {
				pooled += weight * states.Data[feature*states.RowStep]
			}
			scores[i] += m.classifier.weights.Data[output] * float32(math.Tanh(float64(pooled)))
		}
	})
}

// run encodes sequences on all processors, and passes the final states of each to use: a column for each token, or
// only one for the first.
func (m *Model) run(
	ctx context.Context, sequences []sequence, firstOnly bool, use func(i int, states kernel.Matrix),
) error {
	batches, widest := batch(sequences)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(batches)) {
		workers.Go(func() {
			e := newEncoder(m, widest)
			for b := range batches {
				if ctx.Err() != nil {
					return
				}
				for i, s := range e.encode(sequences[b[0]:b[1]], firstOnly) {
					use(b[0]+i, e.states.At(0, s.first))
				}
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}

// batch returns runs of sequences, as their first and last+1, and the most tokens in one.
func batch(sequences []sequence) (batches chan [2]int, widest int) {
	batches = make(chan [2]int, len(sequences))
	defer close(batches)
	for from := 0; from < len(sequences); {
		to, tokens := from+1, len(sequences[from].tokens)
		for ; to < len(sequences) && tokens+len(sequences[to].tokens) <= batchTokens; to++ {
			tokens += len(sequences[to].tokens)
		}
		batches <- [2]int{from, to}
		from, widest = to, max(widest, tokens)
	}
	return batches, widest
}
