package yore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/extract/ollama"
	"github.com/yore/yore/extract/openai"
	"github.com/yore/yore/internal/embed"
	"github.com/yore/yore/query"
)

// The choices of embedder and reranker that name no model.
const (
	AutoModel = "auto" // the first of its kind that is installed, if any; it downloads nothing
	NoModel   = "none"
)

// ParseEmbedder checks a choice for [Options.Embedder].
func ParseEmbedder(choice string) (string, error) {
	server, model, _ := strings.Cut(choice, ":")
	if model != "" && (server == string(Ollama) || server == string(OpenAI)) {
		return choice, nil
	}
	return parseLocal(choice, embed.Embeds, "ollama:MODEL", "openai:MODEL")
}

// ParseReranker checks a choice for [Options.Reranker].
func ParseReranker(choice string) (string, error) { return parseLocal(choice, embed.Reranks) }

func parseLocal(choice string, role embed.Role, others ...string) (string, error) {
	choices := append([]string{AutoModel, NoModel}, embed.Names(role)...)
	if !slices.Contains(choices, choice) {
		return "", fmt.Errorf("there is no %s %q: choose one of %s", role, choice, list(append(choices, others...)))
	}
	return choice, nil
}

// An embedder can also say whether it is ready, without being sent text.
type embedder interface {
	embed.Embedder
	Probe(context.Context) error
}

// embedder returns the embedder that the options choose, or nil if they choose none.
func (o Options) embedder() (embedder, error) {
	if _, err := ParseEmbedder(o.Embedder); err != nil {
		return nil, err
	}
	switch server, model, _ := strings.Cut(o.Embedder, ":"); Extractor(server) {
	case Ollama:
		return served(ollama.NewEmbedder(o.ollama(model)))
	case OpenAI:
		return served(openai.NewEmbedder(o.openAI(model)))
	}
	local, err := o.local(o.Embedder, embed.Embeds)
	if local == nil {
		return nil, err
	}
	return local, nil
}

func served(server embed.Server, err error) (embedder, error) {
	if err != nil {
		return nil, err
	}
	return embed.Served{Server: server}, nil
}

// reranker returns the reranker that the options choose, or nil if they choose none.
func (o Options) reranker() (*embed.Local, error) {
	if _, err := ParseReranker(o.Reranker); err != nil || o.Reranker == AutoModel && o.Embedder == NoModel {
		return nil, err
	}
	return o.local(o.Reranker, embed.Reranks)
}

// local looks in the folder each time, so that a process that runs for long finds a model that was pulled meanwhile.
func (o Options) local(choice string, role embed.Role) (*embed.Local, error) {
	for _, model := range embed.Models {
		switch {
		case model.Role != role || choice != AutoModel && choice != model.Name:
		case model.Installed(o.ModelDir):
			return model.In(o.ModelDir), nil
		case choice != AutoModel:
			return nil, fmt.Errorf("the model %s is not installed: run yore model pull %[1]s", choice)
		}
	}
	return nil, nil
}

// recallModels returns those of the chosen models that can be had, and warns of the others.
func (o Options) recallModels() query.Models {
	embedder, embedderErr := o.embedder()
	reranker, rerankerErr := o.reranker()
	models := query.Models{Embedder: embedder, Warn: redacting(o.Warn)}
	if reranker != nil {
		models.Reranker = reranker
	}
	if err := errors.Join(embedderErr, rerankerErr); err != nil {
		models.Warn(err)
	}
	return models
}

// A LocalModel is an embedder or a reranker that runs in this process.
type LocalModel struct {
	Name       string `json:"name"`
	Role       string `json:"role"`       // "embedder" or "reranker"
	Repository string `json:"repository"` // on Hugging Face
	Bytes      int64  `json:"bytes"`
	Installed  bool   `json:"installed"`
	InUse      bool   `json:"in_use"`
	Fetched    bool   `json:"fetched,omitempty"` // by this call of PullModels
}

// LocalModels lists the models that [Memory.PullModels] can fetch.
func (m *Memory) LocalModels() []LocalModel {
	models := make([]LocalModel, len(embed.Models))
	for i, model := range embed.Models {
		models[i] = m.opts.describe(model)
	}
	return models
}

func (o Options) describe(model embed.Model) LocalModel {
	used, _ := o.local(o.Embedder, embed.Embeds) // one that cannot be had is not in use
	if model.Role == embed.Reranks {
		used, _ = o.reranker()
	}
	return LocalModel{
		Name: model.Name, Role: string(model.Role), Repository: model.Repository, Bytes: model.Size(),
		Installed: model.Installed(o.ModelDir), InUse: used != nil && used.Name() == model.Name,
	}
}

// PullModels downloads the named models into [Options.ModelDir], unless they are there and whole. With no name it
// takes the embedder and the reranker that the options name, or else the defaults.
func (m *Memory) PullModels(ctx context.Context, observer Observer, names ...string) ([]LocalModel, error) {
	models, err := m.opts.toPull(names)
	if err != nil {
		return nil, err
	}
	observer = observer.complete()
	progress := Progress{Stage: Fetching}
	for _, model := range models {
		progress.Total += model.Size()
	}
	pulled := make([]LocalModel, len(models))
	for i, model := range models {
		fetched, err := model.Pull(ctx, m.opts.ModelHub, m.opts.ModelDir, func(n int64) {
			progress.Done += n
			observer.Progress(progress)
		})
		if err != nil {
			return pulled[:i], err
		}
		pulled[i] = m.opts.describe(model)
		pulled[i].Fetched = fetched
	}
	return pulled, nil
}

func (o Options) toPull(names []string) (models []embed.Model, _ error) {
	if o.ModelDir == "" {
		return nil, errors.New("there is no folder for models: set YORE_MODELS")
	}
	if len(names) == 0 {
		embedder, _ := embed.Find(o.Embedder)
		reranker, _ := embed.Find(o.Reranker)
		names = []string{
			cmp.Or(embedder.Name, embed.Names(embed.Embeds)[0]), cmp.Or(reranker.Name, embed.Names(embed.Reranks)[0]),
		}
	}
	for _, name := range names {
		model, found := embed.Find(name)
		if !found {
			return nil, fmt.Errorf("%w: there is no model %q: choose from %s",
				ErrInvalid, name, list(embed.Names(embed.Embeds, embed.Reranks)))
		}
		models = append(models, model)
	}
	return models, nil
}
