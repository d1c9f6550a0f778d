package yore

import (
	"context"
	"errors"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
)

type (
	// A Selection chooses what [Memory.Purge] erases.
	Selection = write.Selection
	// A Purge lists what was erased, or would be.
	Purge = write.Purge
	// A Census counts what [Memory.Check] verified.
	Census = write.Census
)

// Purge erases episodes, with all that came of them, from the store's bytes and from its history, and keeps the same
// text from being saved again. It cannot be undone, and does not reach backups, exports or the files that were read.
//
// Episodes and an entity are looked for in the default scopes unless the selection names some. All needs them named.
// Captures that wait for a server are erased too, even if the server then fails.
func (m *Memory) Purge(ctx context.Context, selection Selection) (Purge, error) {
	purge, err := m.purge(ctx, selection, false)
	if err != nil {
		return Purge{}, err
	}
	return purge, m.withholdPurged(ctx, purge)
}

// afterErasing makes the files beside the store follow a purge, whether it was made here or received.
func (m *Memory) afterErasing(ctx context.Context, erased []graph.Purged) error {
	return errors.Join(m.forgetUses(ctx, erased), m.pruneLedgers(ctx))
}

// PreviewPurge lists what [Memory.Purge] would erase.
func (m *Memory) PreviewPurge(ctx context.Context, selection Selection) (Purge, error) {
	return m.purge(ctx, selection, true)
}

func (m *Memory) purge(ctx context.Context, s Selection, dryRun bool) (Purge, error) {
	if len(s.Scopes) > 0 || !s.All {
		s.Scopes = m.ScopesIn(View{Scopes: s.Scopes})
	}
	if m.server != nil {
		return m.purgeRemotely(ctx, s, dryRun)
	}
	if err := m.emptyInbox(ctx); err != nil {
		return Purge{}, err
	}
	return m.graph.Purge(ctx, s, dryRun)
}

// WithProgress returns a context under which the calls that go through the whole store, such as [Memory.Check],
// [Memory.Rebuild], [Memory.Purge] and [Memory.Export], tell hear how far they have come.
func WithProgress(ctx context.Context, hear func(Progress)) context.Context {
	return graph.WithProgress(ctx, func(s graph.Step) {
		hear(Progress{Stage: Stage(s.Task), Done: s.Done, Total: s.Total})
	})
}

// Rebuild derives everything from the log again, with no model. The store stays in use meanwhile.
func (m *Memory) Rebuild(ctx context.Context) error { return m.graph.Rebuild(ctx) }

// Check verifies every checksum, and that episodes, passages and facts are what the log gives. Damage is an error
// that wraps [ErrCorrupt].
func (m *Memory) Check(ctx context.Context) (Census, error) { return m.graph.Check(ctx) }

// Backup writes a consistent copy of the store to a new file, which [Open] can use as it is.
func (m *Memory) Backup(ctx context.Context, path string) error {
	file, err := m.inFile("backup")
	if err != nil {
		return err
	}
	return file.Backup(ctx, path)
}
