package ollama

import (
	"context"
	"fmt"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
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

// Name returns "ollama:" and the model's name.
func (e Embedder) Name() string { return e.model.Name() }

// Probe reports whether the server has the model, and may be sent text. It sends none.
func (e Embedder) Probe(ctx context.Context) error {
	shown, err := e.model.show(ctx)
	if err == nil && lacks(shown, model.CapabilityEmbedding) { // a chat model would give vectors, but poor ones
		return fmt.Errorf("%s is no embedding model: set YORE_EMBEDDER to one", e.model.config.Model)
	}
	return err
}

// Embed returns a vector for each text. The server cuts a text that is too long.
func (e Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if err := e.Probe(ctx); err != nil { // a model's name can be reassigned to a remote one at any time
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, e.model.config.Timeout)
	defer cancel()
	reply, err := e.model.client.Embed(ctx, &api.EmbedRequest{Model: e.model.config.Model, Input: texts})
	if err != nil {
		return nil, e.model.explain(err)
	}
	return reply.Embeddings, nil
}
