// Package doctor examines the set-up of a memory. It changes nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
)

// A Patient is the parts of an open memory.
type Patient struct {
	ops.Settings
	Location string
	Service  ops.Service
	Store    *local.Store // nil at a server
	Recorder *capture.Recorder
}

// A Finding is what was learnt about one part of the set-up.
type Finding struct {
	Part   string `json:"part"`
	Health Health `json:"health"`
	Detail string `json:"detail"`
	Advice string `json:"advice,omitempty"`
}

// Health is how well a part works.
type Health string

// The degrees of health.
const (
	Healthy Health = "ok"
	Limited Health = "limited" // it works, and could do more
	Broken  Health = "broken"
)

// Examine looks at each part, and says which scopes view reads.
func (p Patient) Examine(ctx context.Context, view ops.View) []Finding {
	if p.AtServer {
		return p.examineServer(ctx, view)
	}
	stats, err := p.totals(ctx)
	findings := []Finding{
		p.examineStore(stats, err),
		p.examineScope(ctx, view),
		p.examineExtractor(ctx),
		p.examineEmbedder(ctx),
		p.examineReranker(ctx),
	}
	if err == nil {
		findings = append(findings, p.examineDatabase(ctx)...)
	}
	if stats.Pending > 0 {
		findings = append(findings, Finding{
			Part: "backlog", Health: Limited,
			Detail: fmt.Sprintf("episodes that await extraction: %d, of which failed: %d", stats.Pending, stats.Failed),
			Advice: "Their text is searchable. Run yore extract to read facts out of it.",
		})
	}
	return findings
}

func (p Patient) examineStore(stats read.Stats, readErr error) Finding {
	finding := Finding{Part: "store", Health: Healthy}
	if p.Store.File() == "" {
		if readErr != nil {
			return Finding{Part: "store", Health: Broken, Detail: readErr.Error()}
		}
		finding.Detail = fmt.Sprintf("%s (episodes: %d, facts: %d)", p.Location, stats.Episodes, stats.Facts)
		return finding
	}
	info, err := os.Stat(p.Store.File())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		finding.Detail = p.Store.File() + " will be created by the first write"
	case readErr != nil:
		finding.Health, finding.Detail = Broken, readErr.Error()
		if errors.Is(readErr, graph.ErrCorrupt) {
			finding.Advice = "yore salvage copies what is intact into a new store, and leaves this file as it is."
		}
	case err != nil:
		finding.Health, finding.Detail = Broken, err.Error()
	default:
		finding.Detail = fmt.Sprintf("%s (%.1f MB; episodes: %d, facts: %d)",
			p.Store.File(), float64(info.Size())/1e6, stats.Episodes, stats.Facts)
	}
	return finding
}

func (p Patient) examineExtractor(ctx context.Context) Finding {
	const part = "extractor"
	switch p.Extractor {
	case ops.Rules:
		return Finding{part, Healthy, "the built-in rules", ""}
	case ops.None:
		return Finding{part, Limited, "none: text is saved, and no facts are read out of it", ""}
	}
	if _, err := models.ParseExtractor(string(p.Extractor)); err != nil {
		return Finding{part, Broken, err.Error(), ""}
	}
	model, err := models.Choice(p.Options).NewModel()
	if err == nil {
		err = models.Probe(ctx, model)
	}
	switch {
	case err == nil:
		return Finding{part, Healthy, model.Name() + " is ready", ""}
	case p.Extractor == ops.Auto:
		return Finding{part, Limited, "the built-in rules, as no Ollama model is ready", err.Error()}
	}
	return Finding{part, Broken, string(p.Extractor) + " is not ready, so new text stays pending", err.Error()}
}

func (p Patient) examineEmbedder(ctx context.Context) Finding {
	const part = "embedder"
	embedder, err := models.Choice(p.Options).NewEmbedder()
	if embedder != nil {
		limited, cancel := context.WithTimeout(ctx, models.ProbeTime)
		defer cancel()
		err = embedder.Probe(limited)
	}
	switch {
	case err != nil:
		return Finding{part, Broken, p.Embedder + " is not ready, so recall goes by words alone", err.Error()}
	case embedder == nil:
		return Finding{part, Limited, "none: recall goes by words alone", pullAdvice(p.Embedder)}
	}
	// A store that cannot be read has its own finding.
	if missing, _ := p.Store.Graph.Unembedded(ctx, graph.Space(embedder.Name()), nil); missing > 0 {
		detail := fmt.Sprintf("%s is ready; passages that lack a vector: %d", embedder.Name(), missing)
		return Finding{part, Limited, detail, "Run yore extract to embed them."}
	}
	return Finding{part, Healthy, embedder.Name() + " is ready", ""}
}

func (p Patient) examineReranker(ctx context.Context) Finding {
	const part = "reranker"
	reranker, err := models.Choice(p.Options).NewReranker()
	if reranker != nil {
		err = reranker.Probe(ctx)
	}
	switch {
	case err != nil:
		return Finding{part, Broken, p.Reranker + " is not ready", err.Error()}
	case reranker == nil:
		return Finding{part, Limited, "none", pullAdvice(p.Embedder, p.Reranker)}
	}
	return Finding{part, Healthy, reranker.Name() + " is ready", ""}
}

// pullAdvice says how to get a model, unless the user chose to have none.
func pullAdvice(choices ...string) string {
	if slices.Contains(choices, ops.NoModel) {
		return ""
	}
	return "Run yore model pull to download one."
}

// totals counts in every scope.
func (p Patient) totals(ctx context.Context) (read.Stats, error) {
	scopes, err := p.Store.Graph.Scopes(ctx)
	if err != nil {
		return read.Stats{}, err
	}
	return ops.Stats.Call(ctx, p.Service, ops.View{Scopes: scopes}, ops.Nothing{})
}

// examineDatabase has nothing to say of a file.
func (p Patient) examineDatabase(ctx context.Context) []Finding {
	const part = "pgvector"
	database, err := p.Store.Database()
	if err != nil {
		return nil
	}
	switch available, err := database.VectorSearch(ctx); {
	case err != nil:
		return []Finding{{part, Broken, err.Error(), ""}}
	case !available:
		return []Finding{{
			part, Limited, "missing: all works but search by meaning",
			"Install pgvector, and have an administrator run CREATE EXTENSION vector in the database.",
		}}
	}
	return []Finding{{part, Healthy, "search by meaning has its index", ""}}
}
