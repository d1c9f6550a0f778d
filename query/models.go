package query

import "github.com/yore/yore/internal/embed"

// Models are what a recall may use besides words. Any of them may be nil.
type Models struct {
	Embedder embed.Embedder // its name is the space whose vectors are searched
	Reranker embed.Reranker
	Warn     func(error) // hears of a model that failed; the recall goes on without it
}
