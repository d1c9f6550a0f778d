package local

import (
	"context"
	"fmt"
	"math"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

// Embed gives vectors to the passages of some scopes that lack them. A failure of the embedder is a warning.
func (s *Store) Embed(ctx context.Context, scopes []graph.Scope, observer ops.Observer) error {
	return s.newWork(observer).embed(ctx, scopes, math.MaxInt)
}

// rememberEmbeds is the most passages that the write of one episode embeds, so that it stays quick.
const rememberEmbeds = 200

// embed gives vectors to the passages of some scopes that lack them, unless there are more than most. Text is
// committed by then, so any failure short of an interruption is a warning.
func (w work) embed(ctx context.Context, scopes []graph.Scope, most int) error {
	if len(scopes) == 0 {
		return nil
	}
	err := w.embedMissing(ctx, scopes, most)
	if err != nil && ctx.Err() == nil {
		w.receipt.EmbedFailed = true
		w.observer.Warn(fmt.Errorf("text is found by its words only, until yore extract can embed it: %w", err))
	}
	if err != nil {
		return ctx.Err()
	}
	return nil
}

func (w work) embedMissing(ctx context.Context, scopes []graph.Scope, most int) error {
	embedder, err := w.models().NewEmbedder()
	if embedder == nil {
		return err
	}
	space := graph.Space(embedder.Name())
	missing, err := w.Graph.Unembedded(ctx, space, scopes)
	switch {
	case err != nil || missing == 0:
		return err
	case missing > most:
		w.observer.Notice(fmt.Sprintf("%d passages have no vector from %s. Run yore extract to embed them.",
			missing, space))
		return nil
	case w.Embedder == ops.AutoModel:
		w.observer.Notice("Embedding with " + embedder.Name() + ".")
	}
	progress := ops.Progress{Stage: ops.Embedding, Total: int64(missing)}
	w.observer.Progress(progress)
	return w.Graph.Embed(ctx, space, scopes, embedder.Passages, func(n int) {
		w.receipt.Embedded += n
		progress.Done += int64(n)
		w.observer.Progress(progress)
	})
}
