package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// An Embedder is a model that gives vectors.
type Embedder struct{ model *Model }

// NewEmbedder checks the configuration. It does not contact the server.
func NewEmbedder(c Config) (Embedder, error) {
	m, err := New(c)
	if err == nil {
		m.setting = "YORE_EMBEDDER"
	}
	return Embedder{m}, err
}

// Name returns "openai:" and the model's name.
func (e Embedder) Name() string { return e.model.Name() }

// Probe reports whether the server answers and takes the key. It sends no text.
func (e Embedder) Probe(ctx context.Context) error { return e.model.Probe(ctx) }

// Embed returns a vector for each text.
func (e Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	body, err := json.Marshal(object{"model": e.model.config.Model, "input": texts})
	if err != nil {
		return nil, err
	}
	answer, err := e.model.post(ctx, "embeddings", body)
	if r, refused := errors.AsType[refusal](err); refused {
		err = e.model.explain(r)
	}
	if err != nil {
		return nil, err
	}
	return vectorsOf(answer)
}

func vectorsOf(answer []byte) (vectors [][]float32, err error) {
	type item struct {
		Index     int
		Embedding []float32
	}
	var list struct{ Data []item }
	if err := json.Unmarshal(answer, &list); err != nil {
		return nil, fmt.Errorf("the server's answer is no list of embeddings: %w", err)
	}
	slices.SortStableFunc(list.Data, func(a, b item) int { return a.Index - b.Index })
	for _, item := range list.Data {
		vectors = append(vectors, item.Embedding)
	}
	return vectors, nil
}
