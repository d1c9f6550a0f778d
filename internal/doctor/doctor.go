// Package doctor examines the set-up of a memory. It changes nothing.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/exchange"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/temporal"
)

// A Patient is the parts of an open memory.
type Patient struct {
	ops.Settings
	Location string
	Service  ops.Service
	Store    *local.Store // nil at a server
	Recorder *capture.Recorder
	Here     project.Project
	Vault    exchange.Vault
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
		return append(p.Status(ctx, view), p.examineHosts()...)
	}
	stats, err := p.totals(ctx, temporal.Date{})
	parts := []Finding{
		p.examineEmbedder(ctx), p.examineReranker(ctx), p.examineStore(ctx, stats, err), p.examineScope(view),
	}
	if err != nil {
		extractor, _ := p.examineExtractor(ctx)
		return slices.Concat(extractor, parts, p.examineHosts())
	}
	return slices.Concat(p.status(ctx, stats), parts, p.examineDatabase(ctx), p.examineHosts())
}

// checkTime is how long the store may take to be verified. That means deriving all of it again.
const checkTime = 20 * time.Second

func (p Patient) examineStore(ctx context.Context, stats read.Stats, readErr error) Finding {
	const part = "store"
	detail := fmt.Sprintf("%s (episodes: %d, facts: %d)", p.Location, stats.Episodes, stats.Facts)
	if file := p.Store.File(); file != "" {
		info, err := os.Stat(file)
		if errors.Is(err, fs.ErrNotExist) {
			return Finding{part, Healthy, file + " will be created by the first write", ""}
		}
		if readErr = cmp.Or(readErr, err); err == nil {
			detail += fmt.Sprintf(", %.1f MB", float64(info.Size())/1e6)
		}
	}
	limited, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	err := readErr
	if err == nil {
		_, err = p.Store.Graph.Check(limited)
	}
	switch {
	case err == nil:
		return Finding{part, Healthy, detail, ""}
	case errors.Is(err, graph.ErrCorrupt) || readErr != nil:
		return Finding{part, Broken, err.Error(), ""}
	case limited.Err() != nil:
		return Finding{part, Limited, detail + "; too large to verify here", "Run yore check, which takes its time."}
	}
	return Finding{part, Limited, detail + "; it could not be verified", err.Error()}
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

// totals counts in every scope, as the store was at a time, or else as it is.
func (p Patient) totals(ctx context.Context, knownAt temporal.Date) (read.Stats, error) {
	scopes, err := p.Store.Graph.Scopes(ctx)
	if err != nil {
		return read.Stats{}, err
	}
	return ops.Stats.Call(ctx, p.Service, ops.View{Scopes: scopes, KnownAt: knownAt}, ops.Nothing{})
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
