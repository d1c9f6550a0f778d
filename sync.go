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
// other stores. It applies the purges of either side to the other.
func (m *Memory) Sync(ctx context.Context, dir string, opts SyncOptions) (Sync, error) {
	return m.m.Sync(ctx, dir, opts)
}
