package embed

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/yore/yore/internal/embed/bert"
)

// A Local is a model in a folder of models. It is opened on first use.
type Local struct {
	Model
	dir string
}

var (
	_ Embedder = (*Local)(nil)
	_ Reranker = (*Local)(nil)
)

// In returns m as it is, or will be, installed under dir.
func (m Model) In(dir string) *Local { return &Local{m, dir} }

// opened holds each model by its folder, as a model stays mapped for the life of the process.
var opened sync.Map

func (l *Local) open() (*bert.Model, error) {
	folder := l.Folder(l.dir)
	open, _ := opened.LoadOrStore(folder, sync.OnceValues(func() (*bert.Model, error) { return bert.Open(folder) }))
	model, err := open.(func() (*bert.Model, error))()
	if err != nil {
		opened.Delete(folder)
		return nil, fmt.Errorf("%w: run yore model pull %s", err, l.Name())
	}
	return model, nil
}

// Probe reports whether the model can be opened.
func (l *Local) Probe(context.Context) error {
	_, err := l.open()
	return err
}

// Folder returns where m is kept under dir.
func (m Model) Folder(dir string) string { return filepath.Join(dir, m.Name) }

// Installed reports whether all of m's files are under dir.
func (m Model) Installed(dir string) bool {
	return dir != "" && !slices.ContainsFunc(m.files, func(f file) bool {
		info, err := os.Stat(filepath.Join(m.Folder(dir), f.name))
		return err != nil || info.Size() != f.size
	})
}

// Name implements [Embedder].
func (l *Local) Name() string { return l.Model.Name }

// Passages implements [Embedder].
func (l *Local) Passages(ctx context.Context, texts []string) ([][]float32, error) {
	return l.embed(ctx, l.passagePrefix, texts...)
}

// Question implements [Embedder].
func (l *Local) Question(ctx context.Context, text string) ([]float32, error) {
	return first(l.embed(ctx, l.questionPrefix, text))
}

func (l *Local) embed(ctx context.Context, prefix string, texts ...string) ([][]float32, error) {
	model, err := l.open()
	if err != nil {
		return nil, err
	}
	prefixed := make([]string, len(texts))
	for i, text := range texts {
		prefixed[i] = prefix + text
	}
	return model.Embed(ctx, prefixed, l.tokens)
}

// Score implements [Reranker].
func (l *Local) Score(ctx context.Context, question string, texts []string) ([]float32, error) {
	model, err := l.open()
	if err != nil {
		return nil, err
	}
	return model.Score(ctx, question, texts, l.tokens)
}
