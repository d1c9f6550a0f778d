package yore

import (
	"context"

	"github.com/yore/yore/internal/exchange"
)

type (
	// SyncOptions say what [Memory.Sync] exchanges.
	SyncOptions = exchange.Options
	// A Sync says what was exchanged with a folder, or would be.
	Sync = exchange.Result
)

// Sync exchanges records with the folder dir, which it creates, and which git or a file sync service may carry to
// other stores. It applies the purges of either side to the other. With [SyncOptions.All] it takes every scope,
// encrypted, and the background worker keeps that up; no dir then means that folder.
func (m *Memory) Sync(ctx context.Context, dir string, opts SyncOptions) (Sync, error) {
	return m.m.Sync(ctx, dir, opts)
}

// SyncKey returns the key of [SyncOptions.All], which the user's other machines need as [SyncOptions.Key].
func (m *Memory) SyncKey() (string, error) { return m.m.Vault().Key() }

// StopSync ends [SyncOptions.All] on this machine. The folder and the key stay.
func (m *Memory) StopSync(ctx context.Context) error {
	_, err := m.m.Vault().Stop(ctx)
	return err
}
