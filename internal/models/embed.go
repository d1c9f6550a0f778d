package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/ollama"
	"github.com/yore/yore/extract/openai"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/embed"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
)

// ParseEmbedder checks a choice for [ops.Options.Embedder].
func ParseEmbedder(choice string) (string, error) {
	server, model, _ := strings.Cut(choice, ":")
	if model != "" && (server == string(ops.Ollama) || server == string(ops.OpenAI)) {
		return choice, nil
	}
	return parseLocal(choice, embed.Embeds, "ollama:MODEL", "openai:MODEL")
}

// ParseReranker checks a choice for [ops.Options.Reranker].
func ParseReranker(choice string) (string, error) { return parseLocal(choice, embed.Reranks) }

func parseLocal(choice string, role embed.Role, others ...string) (string, error) {
	choices := append([]string{ops.AutoModel, ops.NoModel}, embed.Names(role)...)
	if !slices.Contains(choices, choice) {
		return "", fmt.Errorf("there is no %s %q: choose one of %s", role, choice, text.List(append(choices, others...)))
	}
	return choice, nil
}

// An Embedder can also say whether it is ready, without being sent text.
type Embedder interface {
	embed.Embedder
	Probe(context.Context) error
}

// NewEmbedder returns the embedder that the options choose, or nil if they choose none.
func (o Choice) NewEmbedder() (Embedder, error) {
	if _, err := ParseEmbedder(o.Embedder); err != nil {
		return nil, err
	}
	server, model, isServed := strings.Cut(o.Embedder, ":")
	if err := o.keepToRoute(ops.Extractor(server)); isServed && err != nil {
		return nil, err
	}
	switch ops.Extractor(server) {
	case ops.Ollama:
		return served(ollama.NewEmbedder(o.ollama(model)))
	case ops.OpenAI:
		return served(openai.NewEmbedder(o.openAI(model)))
	}
	local, err := o.local(o.Embedder, embed.Embeds)
	if local == nil {
		return nil, err
	}
	return local, nil
}

func served(server embed.Server, err error) (Embedder, error) {
	if err != nil {
		return nil, err
	}
	return embed.Served{Server: server, Unavailable: extract.ErrUnavailable}, nil
}

// NewReranker returns the reranker that the options choose, or nil if they choose none.
func (o Choice) NewReranker() (*embed.Local, error) {
	if _, err := ParseReranker(o.Reranker); err != nil || o.Reranker == ops.AutoModel && o.Embedder == ops.NoModel {
		return nil, err
	}
	return o.local(o.Reranker, embed.Reranks)
}

// local looks in the folder each time, so that a process that runs for long finds a model that was pulled meanwhile.
func (o Choice) local(choice string, role embed.Role) (*embed.Local, error) {
	for _, model := range embed.Models {
		switch {
		case model.Role != role || choice != ops.AutoModel && choice != model.Name:
		case model.Installed(o.ModelDir):
			return model.In(o.ModelDir), nil
		case choice != ops.AutoModel:
			return nil, fmt.Errorf("the model %s is not installed: run yore model pull %[1]s", choice)
		}
	}
	return nil, nil
}

// ForRecall returns those of the chosen models that can be had, and warns of the others.
func (o Choice) ForRecall() query.Models {
	embedder, embedderErr := o.NewEmbedder()
	reranker, rerankerErr := o.NewReranker()
	models := query.Models{Embedder: embedder, Warn: ops.Redacting(o.Warn)}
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

// LocalModels lists the models that PullModels can fetch.
func (o Choice) LocalModels() []LocalModel {
	models := make([]LocalModel, len(embed.Models))
	for i, model := range embed.Models {
		models[i] = o.describe(model)
	}
	return models
}

func (o Choice) describe(model embed.Model) LocalModel {
	used, _ := o.local(o.Embedder, embed.Embeds) // one that cannot be had is not in use
	if model.Role == embed.Reranks {
		used, _ = o.NewReranker()
	}
	return LocalModel{
		Name: model.Name, Role: string(model.Role), Repository: model.Repository, Bytes: model.Size(),
		Installed: model.Installed(o.ModelDir), InUse: used != nil && used.Name() == model.Name,
	}
}

// PullModels downloads the named models into [ops.Options.ModelDir], unless they are there and whole. With no name it
// takes the embedder and the reranker that the options name, or else the defaults.
func (o Choice) PullModels(ctx context.Context, observer ops.Observer, names ...string) ([]LocalModel, error) {
	models, err := o.toPull(names)
	if err != nil {
		return nil, err
	}
	observer = observer.Complete()
	progress := ops.Progress{Stage: ops.Fetching}
	for _, model := range models {
		progress.Total += model.Size()
	}
	pulled := make([]LocalModel, len(models))
	for i, model := range models {
		fetched, err := model.Pull(ctx, o.ModelHub, o.ModelDir, func(n int64) {
			progress.Done += n
			observer.Progress(progress)
		})
		if err != nil {
			return pulled[:i], err
		}
		pulled[i] = o.describe(model)
		pulled[i].Fetched = fetched
	}
	return pulled, nil
}

func (o Choice) toPull(names []string) (models []embed.Model, _ error) {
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
				graph.ErrInvalid, name, text.List(embed.Names(embed.Embeds, embed.Reranks)))
		}
		models = append(models, model)
	}
	return models, nil
}

// ForPrompt returns what is quick enough for every prompt, and sends it nowhere: at most a local embedder.
func (o Choice) ForPrompt() query.Models {
	if local, _ := o.local(o.Embedder, embed.Embeds); local != nil { // doctor reports one that is missing
		return query.Models{Embedder: local}
	}
	return query.Models{}
}
