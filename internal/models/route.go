package models

import (
	"slices"

	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ops"
)

// UnagreedFor returns a variable that keeps the background worker from sending text to a kind of model, or "".
func (o Choice) UnagreedFor(kind ops.Extractor) string {
	var steering []string
	switch kind {
	case ops.Auto, ops.Ollama:
		steering = []string{config.OllamaHost.Env}
	case ops.OpenAI:
		steering = []string{config.OpenAIURL.Env, config.OpenAIKeyEnv}
	case ops.Claude, ops.Codex: // which have a route of their own
		steering = []string{config.Extractor.Env}
	case ops.Command:
	case ops.Rules, ops.None:
		return ""
	}
	if o.AllowRemoteModel && slices.Contains([]ops.Extractor{ops.Auto, ops.Ollama, ops.OpenAI}, kind) {
		steering = append(steering, config.RemoteEnv()...)
	}
	for _, name := range append(steering, config.FileEnv) {
		if slices.Contains(o.Unagreed, name) {
			return name
		}
	}
	return ""
}

// keepToRoute fails rather than let one session's environment decide who gets the text of all projects.
func (o Choice) keepToRoute(kind ops.Extractor) error {
	if name := o.UnagreedFor(kind); name != "" && o.Unattended {
		return llm.Unavailable("no text was sent, since the session that started the worker sets %s, which may be for "+
			"its project alone: in a terminal that has the settings to use for all projects, run yore setup", name)
	}
	return nil
}
