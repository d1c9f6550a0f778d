package memory

import (
	"context"
	"time"

	"github.com/yore/yore/internal/exchange"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
)

// Sync is [exchange.Sync], once the captures that wait are in. It embeds what it receives.
func (m *Memory) Sync(ctx context.Context, dir string, opts exchange.Options) (exchange.Result, error) {
	store, err := m.Store("sync")
	if err == nil {
		err = m.EmptyInbox(ctx)
	}
	if err != nil {
		return exchange.Result{}, err
	}
	result, err := exchange.Sync(ctx, store.Graph, statedir.Dir(m.statePath), dir, opts)
	if err != nil || opts.DryRun || result.Received == 0 {
		return result, err
	}
	return result, store.Embed(ctx, result.Scopes, opts.Observer)
}

// Vault returns m's link to the folder that all of it is synced with, which may be none.
func (m *Memory) Vault() exchange.Vault {
	if m.File() == "" {
		return exchange.Vault{}
	}
	return exchange.Vault{Graph: m.store.Graph, State: statedir.Dir(m.statePath)}
}

// SyncSoon has the worker bring m and its vault together, if either has news. It calls start unless a worker is running.
func (m *Memory) SyncSoon(ctx context.Context, start func() error) error {
	if vault := m.Vault(); !vault.HasNews() && !vault.Lags(ctx) {
		return nil
	}
	if err := m.WakeWorker(); err != nil || m.Working() {
		return err
	}
	return start()
}

// newsWait is how long a starting session waits for what the user's other machines have sent.
const newsWait = time.Second

// AwaitNews is [Memory.SyncSoon], and gives the worker a moment to take in what has arrived. The worker reads the
// files, since a cloud folder may hold up whoever opens one.
func (m *Memory) AwaitNews(ctx context.Context, start func() error) error {
	err := m.SyncSoon(ctx, start)
	if status, _ := m.Vault().Status(); status.Fault != "" {
		return err // it would wait in vain, every time
	}
	for end := time.Now().Add(newsWait); err == nil && m.Vault().HasNews() && time.Now().Before(end); {
		time.Sleep(newsWait / 40)
	}
	return err
}

// keepSynced only warns of a failure, which the vault keeps for status: memory works without the folder.
func (m *Memory) keepSynced(ctx context.Context, observer ops.Observer) {
	if err := m.Vault().Keep(ctx); err != nil {
		observer.Complete().Warn(err)
	}
}
