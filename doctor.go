package yore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/yore/yore/graph"
)

// A Finding is what [Memory.Doctor] learnt about one part of the set-up.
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

// Doctor examines the set-up, and says which scopes view reads. It changes nothing.
func (m *Memory) Doctor(ctx context.Context, view View) []Finding {
	if m.server != nil {
		return m.examineServer(ctx, view)
	}
	stats, err := m.totals(ctx)
	findings := []Finding{
		m.examineStore(stats, err),
		m.examineScope(ctx, view),
		m.examineExtractor(ctx),
		m.examineEmbedder(ctx),
		m.examineReranker(ctx),
	}
	if err == nil {
		findings = append(findings, m.examineDatabase(ctx)...)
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

func (m *Memory) examineStore(stats Stats, readErr error) Finding {
	finding := Finding{Part: "store", Health: Healthy}
	if m.File() == "" {
		if readErr != nil {
			return Finding{Part: "store", Health: Broken, Detail: readErr.Error()}
		}
		finding.Detail = fmt.Sprintf("%s (episodes: %d, facts: %d)", m.Location(), stats.Episodes, stats.Facts)
		return finding
	}
	info, err := os.Stat(m.File())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		finding.Detail = m.File() + " will be created by the first write"
	case readErr != nil:
		finding.Health, finding.Detail = Broken, readErr.Error()
		if errors.Is(readErr, ErrCorrupt) {
			finding.Advice = "yore salvage copies what is intact into a new store, and leaves this file as it is."
		}
	case err != nil:
		finding.Health, finding.Detail = Broken, err.Error()
	default:
		finding.Detail = fmt.Sprintf("%s (%.1f MB; episodes: %d, facts: %d)",
			m.File(), float64(info.Size())/1e6, stats.Episodes, stats.Facts)
	}
	return finding
}

func (m *Memory) examineExtractor(ctx context.Context) Finding {
	const part = "extractor"
	switch m.opts.Extractor {
	case Rules:
		return Finding{part, Healthy, "the built-in rules", ""}
	case None:
		return Finding{part, Limited, "none: text is saved, and no facts are read out of it", ""}
	}
	if _, err := ParseExtractor(string(m.opts.Extractor)); err != nil {
		return Finding{part, Broken, err.Error(), ""}
	}
	model, err := m.opts.model()
	if err == nil {
		err = probe(ctx, model)
	}
	switch {
	case err == nil:
		return Finding{part, Healthy, model.Name() + " is ready", ""}
	case m.opts.Extractor == Auto:
		return Finding{part, Limited, "the built-in rules, as no Ollama model is ready", err.Error()}
	}
	return Finding{part, Broken, string(m.opts.Extractor) + " is not ready, so new text stays pending", err.Error()}
}

func (m *Memory) examineEmbedder(ctx context.Context) Finding {
	const part = "embedder"
	embedder, err := m.opts.embedder()
	if embedder != nil {
		limited, cancel := context.WithTimeout(ctx, probeTime)
		defer cancel()
		err = embedder.Probe(limited)
	}
	switch {
	case err != nil:
		return Finding{part, Broken, m.opts.Embedder + " is not ready, so recall goes by words alone", err.Error()}
	case embedder == nil:
		return Finding{part, Limited, "none: recall goes by words alone", pullAdvice(m.opts.Embedder)}
	}
	// A store that cannot be read has its own finding.
	if missing, _ := m.graph.Unembedded(ctx, graph.Space(embedder.Name()), nil); missing > 0 {
		detail := fmt.Sprintf("%s is ready; passages that lack a vector: %d", embedder.Name(), missing)
		return Finding{part, Limited, detail, "Run yore extract to embed them."}
	}
	return Finding{part, Healthy, embedder.Name() + " is ready", ""}
}

func (m *Memory) examineReranker(ctx context.Context) Finding {
	const part = "reranker"
	reranker, err := m.opts.reranker()
	if reranker != nil {
		err = reranker.Probe(ctx)
	}
	switch {
	case err != nil:
		return Finding{part, Broken, m.opts.Reranker + " is not ready", err.Error()}
	case reranker == nil:
		return Finding{part, Limited, "none", pullAdvice(m.opts.Embedder, m.opts.Reranker)}
	}
	return Finding{part, Healthy, reranker.Name() + " is ready", ""}
}

// pullAdvice says how to get a model, unless the user chose to have none.
func pullAdvice(choices ...string) string {
	if slices.Contains(choices, NoModel) {
		return ""
	}
	return "Run yore model pull to download one."
}

// totals counts in every scope.
func (m *Memory) totals(ctx context.Context) (Stats, error) {
	scopes, err := m.Scopes(ctx)
	if err != nil {
		return Stats{}, err
	}
	return m.Stats(ctx, View{Scopes: scopes})
}
