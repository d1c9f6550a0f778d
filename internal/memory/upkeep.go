package memory

import (
	"context"

	"github.com/yore/yore/internal/dream"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/watch"
)

// Work does the background work until nothing new has been captured, unless another worker is at it.
func (m *Memory) Work(ctx context.Context, observer ops.Observer) error {
	return m.AsWorker(ctx, observer, upkeep{m})
}

// Extract is [local.Store.Extract], once the captures that wait are in.
func (m *Memory) Extract(ctx context.Context, opts local.ExtractOptions) (ops.Receipt, error) {
	store, err := m.Store("extract, which a server does by itself,")
	if err != nil {
		return ops.Receipt{}, err
	}
	m.TakeInbox(ctx, opts.Observer)
	if err := m.followMerges(ctx); err != nil {
		return ops.Receipt{}, err
	}
	return store.Extract(ctx, opts)
}

// Dream is [local.Store.Dream], once the captures that wait are in.
func (m *Memory) Dream(ctx context.Context, opts local.DreamOptions) (dream.Report, error) {
	store, err := m.Store("dream")
	if err != nil {
		return dream.Report{}, err
	}
	if !opts.DryRun {
		m.TakeInbox(ctx, opts.Observer)
	}
	return store.Dream(ctx, opts)
}

// Backup is [local.Store.Backup], with the pauses and ignored folders enclosed, so that they hold on the copy too.
func (m *Memory) Backup(ctx context.Context, path string) error {
	store, err := m.Store("backup")
	if err != nil {
		return err
	}
	pauses, err := m.EncodePauses()
	if err != nil {
		return err
	}
	return store.Backup(ctx, path, pauses)
}

// Watch is [watch.Memory.Watch].
func (m *Memory) Watch(ctx context.Context, dir string, opts watch.Options) error {
	if _, err := m.Store("watch"); err != nil {
		return err
	}
	return m.watched().Watch(ctx, dir, opts)
}

func (m *Memory) watched() watch.Memory {
	return watch.Memory{Scope: m.Scope, StatePath: m.statePath, Ingest: m.Ingest}
}
