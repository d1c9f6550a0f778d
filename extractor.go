package yore

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/ollama"
	"github.com/yore/yore/extract/rules"
)

// An Extractor names a way to read facts out of text.
type Extractor string

// The extractors. Only Auto ever puts one in the place of another.
const (
	Auto   Extractor = "auto"   // Ollama if it is running and has the model, else Rules; it downloads nothing
	Ollama Extractor = "ollama" // a language model that Ollama serves
	Rules  Extractor = "rules"  // a built-in grammar, which needs no model
	None   Extractor = "none"   // text stays pending, and is searchable all the same
)

// Extractors lists the extractors.
func Extractors() []Extractor { return []Extractor{Auto, Ollama, Rules, None} }

// ParseExtractor returns the extractor with the given name.
func ParseExtractor(name string) (Extractor, error) {
	if !slices.Contains(Extractors(), Extractor(name)) {
		return "", fmt.Errorf("there is no extractor %q: choose one of %s", name, list(Extractors()))
	}
	return Extractor(name), nil
}

// probeTime is how long Ollama has to say that it is ready.
const probeTime = 3 * time.Second

// extractor returns the extractor that the options choose, which is not None.
func (m *Memory) extractor(ctx context.Context, notice func(string)) (extract.Extractor, error) {
	switch m.opts.Extractor {
	case Rules:
		return rules.New(), nil
	case Ollama:
		return m.ollama()
	case Auto:
		model, err := m.readyOllama(ctx)
		if err != nil {
			notice("Reading with the built-in rules, as no Ollama model is ready (yore doctor says why).")
			return rules.New(), nil
		}
		notice("Reading with " + model.Name() + ".")
		return model, nil
	}
	_, err := ParseExtractor(string(m.opts.Extractor))
	return nil, err
}

func (m *Memory) ollama() (*ollama.Extractor, error) {
	return ollama.New(ollama.Config{
		Host: m.opts.OllamaHost, Model: m.opts.Model,
		Timeout: m.opts.ModelTimeout, AllowRemote: m.opts.AllowRemoteModel,
	})
}

func (m *Memory) readyOllama(ctx context.Context) (*ollama.Extractor, error) {
	model, err := m.ollama()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	return model, model.Ready(ctx)
}

func list[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
