package yore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/command"
	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/extract/ollama"
	"github.com/yore/yore/extract/openai"
	"github.com/yore/yore/extract/rules"
)

// An Extractor names a way to read facts out of text.
type Extractor string

// The extractors. Only Auto ever puts one in the place of another.
const (
	Auto    Extractor = "auto"    // Ollama if it is running and has the model, else Rules; it downloads nothing
	Ollama  Extractor = "ollama"  // a language model that Ollama serves
	OpenAI  Extractor = "openai"  // a language model behind an OpenAI-compatible API
	Command Extractor = "command" // a program that answers prompts, such as an agent in print mode
	Rules   Extractor = "rules"   // a built-in grammar, which needs no model
	None    Extractor = "none"    // text stays pending, and is searchable all the same
)

// Extractors lists the extractors.
func Extractors() []Extractor { return []Extractor{Auto, Ollama, OpenAI, Command, Rules, None} }

// ParseExtractor returns the extractor with the given name.
func ParseExtractor(name string) (Extractor, error) {
	if !slices.Contains(Extractors(), Extractor(name)) {
		return "", fmt.Errorf("there is no extractor %q: choose one of %s", name, list(Extractors()))
	}
	return Extractor(name), nil
}

// ErrNoModel is returned by [Memory.LLM] when the options choose no language model, or Auto finds none.
var ErrNoModel = errors.New("no language model is set up")

// probeTime is how long a server has to say that it is ready.
const probeTime = 3 * time.Second

// extractor returns the extractor that the options choose, which is not None.
func (m *Memory) extractor(ctx context.Context, notice func(string)) (extract.Extractor, error) {
	if m.opts.Extractor == Rules {
		return rules.New(), nil
	}
	model, err := m.LLM(ctx)
	switch auto := m.opts.Extractor == Auto; {
	case auto && err != nil:
		notice("Reading with the built-in rules, as no Ollama model is ready (yore doctor says why).")
		return rules.New(), nil
	case err != nil:
		return nil, err
	case auto:
		notice("Reading with " + model.Name() + ".")
	}
	return extract.WithRules(llm.NewExtractor(model), rules.New()), nil
}

// LLM returns the language model that the options choose, for requests of any kind. It sends no text.
func (m *Memory) LLM(ctx context.Context) (llm.Model, error) {
	model, err := m.opts.model()
	if m.opts.Extractor != Auto {
		return model, err
	}
	if err == nil {
		err = probe(ctx, model)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoModel, err)
	}
	return model, nil
}

func (o Options) model() (llm.Model, error) {
	switch o.Extractor {
	case Auto, Ollama:
		return ollama.New(o.ollama(o.Model))
	case OpenAI:
		return openai.New(o.openAI(o.Model))
	case Command:
		return command.New(command.Config{Argv: o.ModelCommand, Timeout: o.ModelTimeout})
	case Rules, None:
		return nil, fmt.Errorf("%w: set the extractor to ollama, openai or command", ErrNoModel)
	}
	_, err := ParseExtractor(string(o.Extractor))
	return nil, err
}

func (o Options) ollama(model string) ollama.Config {
	return ollama.Config{Host: o.OllamaHost, Model: model, Timeout: o.ModelTimeout, AllowRemote: o.AllowRemoteModel}
}

func (o Options) openAI(model string) openai.Config {
	return openai.Config{
		BaseURL: o.OpenAIURL, Key: o.OpenAIKey, Model: model, Timeout: o.ModelTimeout, AllowRemote: o.AllowRemoteModel,
	}
}

// probe reports whether a model is ready, without sending it text.
func probe(ctx context.Context, model llm.Model) error {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	if server, ok := model.(*openai.Model); ok {
		return server.Probe(ctx)
	}
	_, err := model.Open(ctx)
	return err
}

func list[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
