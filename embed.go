package yore

import (
	"context"
	"fmt"

	"github.com/yore/yore/graph"
)

// rememberEmbeds is the most passages that the write of one episode embeds, so that it stays quick.
const rememberEmbeds = 200

// embed gives vectors to the passages of some scopes that lack them, unless there are more than most. Text is
// committed by then, so any failure short of an interruption is a warning.
func (w *writer) embed(ctx context.Context, scopes []Scope, most int) error {
	if len(scopes) == 0 || w.server != nil {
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

func (w *writer) embedMissing(ctx context.Context, scopes []Scope, most int) error {
	embedder, err := w.opts.embedder()
	if embedder == nil {
		return err
	}
	space := graph.Space(embedder.Name())
	missing, err := w.graph.Unembedded(ctx, space, scopes)
	switch {
	case err != nil || missing == 0:
		return err
	case missing > most:
		w.observer.Notice(fmt.Sprintf("%d passages have no vector from %s. Run yore extract to embed them.",
			missing, space))
		return nil
	case w.opts.Embedder == AutoModel:
		w.observer.Notice("Embedding with " + embedder.Name() + ".")
	}
	progress := Progress{Stage: Embedding, Total: int64(missing)}
	w.observer.Progress(progress)
	return w.graph.Embed(ctx, space, scopes, embedder.Passages, func(n int) {
		w.receipt.Embedded += n
		progress.Done += int64(n)
		w.observer.Progress(progress)
	})
}
