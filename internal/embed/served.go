package embed

import (
	"context"
	"fmt"
	"slices"
)

// requestTexts is how many texts go in one request: few enough for the vectors of the widest models to fit a reply.
const requestTexts = 8

// A Server is a model that another program runs.
type Server interface {
	Name() string
	// Probe reports whether the model is ready, without sending it text.
	Probe(ctx context.Context) error
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}

// Served is the [Embedder] of a server.
type Served struct{ Server }

// Passages implements [Embedder].
func (s Served) Passages(ctx context.Context, texts []string) (all [][]float32, err error) {
	for some := range slices.Chunk(texts, requestTexts) {
		vectors, err := s.Embed(ctx, some)
		if err != nil {
			return nil, err
		}
		if len(vectors) != len(some) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 }) {
			return nil, fmt.Errorf("%s did not give one vector for each of %d texts", s.Name(), len(some))
		}
		all = append(all, vectors...)
	}
	return all, nil
}

// Question implements [Embedder].
func (s Served) Question(ctx context.Context, text string) ([]float32, error) {
	return first(s.Passages(ctx, []string{text}))
}

func first(vectors [][]float32, err error) ([]float32, error) {
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}
