package embed

import (
	"context"
	"errors"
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
type Served struct {
	Server
	Unavailable error // what the server's errors wrap when it would take no text at all
}

var errNoVectors = errors.New("did not give one vector for each")

// Passages implements [Embedder]. A text that the server refuses does not hold up the others.
func (s Served) Passages(ctx context.Context, texts []string) (all [][]float32, err error) {
	for some := range slices.Chunk(texts, requestTexts) {
		vectors, err := s.request(ctx, some...)
		if s.isAboutText(ctx, err) {
			vectors, err = s.oneByOne(ctx, some)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, vectors...)
	}
	return all, nil
}

func (s Served) request(ctx context.Context, texts ...string) ([][]float32, error) {
	vectors, err := s.Embed(ctx, texts)
	if err == nil && (len(vectors) != len(texts) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 })) {
		return nil, fmt.Errorf("%s %w of %d texts", s.Name(), errNoVectors, len(texts))
	}
	return vectors, err
}

// isAboutText reports whether a request failed in a way that other text might not.
func (s Served) isAboutText(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !errors.Is(err, s.Unavailable) && !errors.Is(err, errNoVectors) &&
		!errors.Is(err, context.DeadlineExceeded)
}

func (s Served) oneByOne(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	vectors = make([][]float32, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		vectors[i], err = s.asMuchAsFits(ctx, []rune(texts[i]))
	}
	return vectors, err
}

// asMuchAsFits embeds the first half of a text that is refused, and so on. If nothing is taken, the vector is zero,
// which is near to nothing. Each refusal counts only if the server then takes a harmless word.
func (s Served) asMuchAsFits(ctx context.Context, text []rune) ([]float32, error) {
	const shortest = 32
	for ; ; text = text[:len(text)/2] {
		vector, refusal := first(s.request(ctx, string(text)))
		if !s.isAboutText(ctx, refusal) {
			return vector, refusal
		}
		harmless, err := first(s.request(ctx, "memory"))
		if err != nil || len(text) <= shortest {
			return make([]float32, len(harmless)), err
		}
	}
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
