// Package models finds the language model, the embedder and the reranker that the options choose.
package models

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
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
)

// A Choice is the options, as they bear on models.
type Choice ops.Options

// Extractors lists the extractors.
func Extractors() []ops.Extractor {
	return []ops.Extractor{ops.Auto, ops.Ollama, ops.OpenAI, ops.Claude, ops.Codex, ops.Command, ops.Rules, ops.None}
}

// ParseExtractor returns the extractor with the given name.
func ParseExtractor(name string) (ops.Extractor, error) {
	if !slices.Contains(Extractors(), ops.Extractor(name)) {
		return "", fmt.Errorf("there is no extractor %q: choose one of %s", name, text.List(Extractors()))
	}
	return ops.Extractor(name), nil
}

// ErrNoModel is returned by LLM when the options choose no language model, or Auto finds none.
var ErrNoModel = errors.New("no language model is set up")

// ProbeTime is how long a server has to say that it is ready.
const ProbeTime = 3 * time.Second

// NewExtractor returns the extractor that the options choose, which is not None.
func (o Choice) NewExtractor(ctx context.Context, notice func(string)) (extract.Extractor, error) {
	if o.Extractor == ops.Rules {
		return rules.New(), nil
	}
	model, err := o.LLM(ctx)
	switch auto := o.Extractor == ops.Auto; {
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
func (o Choice) LLM(ctx context.Context) (llm.Model, error) {
	model, err := o.newModel()
	if o.Extractor != ops.Auto {
		return model, err
	}
	if err == nil {
		err = Probe(ctx, model)
	}
	switch {
	case err == nil:
		return model, nil
	case o.hasAgent() && o.keepToRoute(ops.Claude) == nil: // even one that must rest, so that the text waits for it
		name, model, _ := strings.Cut(o.AgentExtractor, ":")
		return o.newAgent(name, model)
	}
	return nil, fmt.Errorf("%w: %w", ErrNoModel, err)
}

// newModel is LLM without a look at whether Auto's model is ready.
func (o Choice) newModel() (llm.Model, error) {
	if err := o.keepToRoute(o.Extractor); err != nil {
		return nil, err
	}
	switch o.Extractor {
	case ops.Auto, ops.Ollama:
		return ollama.New(o.ollama(o.Model))
	case ops.OpenAI:
		return openai.New(o.openAI(o.Model))
	case ops.Claude, ops.Codex:
		return o.newAgent(string(o.Extractor), o.Model)
	case ops.Command:
		return command.New(command.Config{Argv: o.ModelCommand, Timeout: o.ModelTimeout})
	case ops.Rules, ops.None:
		return nil, fmt.Errorf("%w: set the extractor to ollama, openai, claude, codex or command", ErrNoModel)
	}
	_, err := ParseExtractor(string(o.Extractor))
	return nil, err
}

func (o Choice) ollama(model string) ollama.Config {
	return ollama.Config{Host: o.OllamaHost, Model: model, Timeout: o.ModelTimeout, AllowRemote: o.AllowRemoteModel}
}

func (o Choice) openAI(model string) openai.Config {
	return openai.Config{
		BaseURL: o.OpenAIURL, Key: o.OpenAIKey, Model: model, Timeout: o.ModelTimeout, AllowRemote: o.AllowRemoteModel,
	}
}

// Probe reports whether a model is ready, without sending it text.
func Probe(ctx context.Context, model llm.Model) error {
	ctx, cancel := context.WithTimeout(ctx, ProbeTime)
	defer cancel()
	if server, ok := model.(*openai.Model); ok {
		return server.Probe(ctx)
	}
	_, err := model.Open(ctx)
	return err
}
