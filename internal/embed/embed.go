// Package embed turns text into vectors, and judges how well a text answers a question. Its models run in this
// process, or behind a server that the user names.
package embed

import "context"

// An Embedder gives texts of like meaning vectors of like direction.
type Embedder interface {
	// Name is the same for embedders whose vectors can be compared, and only for those.
	Name() string
	// Passages returns a vector for each text that may be an answer.
	Passages(ctx context.Context, texts []string) ([][]float32, error)
	// Question returns the vector to search them with.
	Question(ctx context.Context, text string) ([]float32, error)
}

// A Reranker reads a question together with each text, which is slower and better than comparing vectors.
type Reranker interface {
	// Score returns the log odds that each text answers the question.
	Score(ctx context.Context, question string, texts []string) ([]float32, error)
}
