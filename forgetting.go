package yore

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/remote"
	"github.com/yore/yore/temporal"
)

// Values of [Options.SessionLife].
const (
	DefaultSessionLife               = 30 * 24 * time.Hour
	NoExpiry           time.Duration = -1
)

const (
	usesName = "uses"
	useWait  = 200 * time.Millisecond // for another process that is counting
)

// Expand is [Memory.Show] for a reader who chose to open a result. It strengthens what was opened, which then ranks
// above its near-equals and fades more slowly. Where the count cannot be kept, as in a read-only folder, it only shows.
func (m *Memory) Expand(ctx context.Context, view View, id string, extent Extent) (Excerpt, error) {
	excerpt, err := m.Show(ctx, view, id, extent)
	if err != nil || m.server != nil {
		return excerpt, err
	}
	ctx, cancel := context.WithTimeout(ctx, useWait)
	defer cancel()
	_ = m.changeUses(ctx, func(uses graph.Uses) { uses.Open(excerpt, temporal.At(time.Now())) })
	return excerpt, nil
}

// uses starts afresh if the counts are damaged, since they are only a cache.
func (m *Memory) uses() graph.Uses {
	var uses graph.Uses
	if err := m.sidecar().Read(usesName, &uses); err != nil || uses == nil {
		return graph.Uses{}
	}
	return uses
}

func (m *Memory) changeUses(ctx context.Context, change func(graph.Uses)) error {
	folder := m.sidecar()
	lock, err := folder.Lock(ctx, usesName)
	if err != nil {
		return err
	}
	defer lock.Release()
	uses := m.uses()
	if change(uses); len(uses) == 0 {
		return folder.Remove(usesName)
	}
	return folder.Write(usesName, uses)
}

// forgetUses follows a purge, whether it was made here or arrived in a log.
func (m *Memory) forgetUses(ctx context.Context, erased []graph.Purged) error {
	if len(m.uses()) == 0 {
		return nil
	}
	return m.changeUses(ctx, func(uses graph.Uses) { uses.Forget(erased) })
}

// ParseSessionLife reads a length of time such as "12h" or "30d", or "never".
func ParseSessionLife(text string) (time.Duration, error) {
	if text == "never" {
		return NoExpiry, nil
	}
	life, err := temporal.ParseDuration(text)
	if err != nil || life <= 0 {
		return 0, fmt.Errorf("%w: a session cannot last %.40q: give a time like 12h or 30d, or never", ErrInvalid, text)
	}
	return life, nil
}

// sessionCutoff returns the time since which a session must have been written to, for view to see it.
func (m *Memory) sessionCutoff(view View) temporal.Instant {
	if view.All || m.opts.SessionLife < 0 {
		return temporal.Dawn
	}
	then := temporal.At(time.Now())
	if !view.KnownAt.IsZero() {
		then = min(then, view.KnownAt.Last())
	}
	return temporal.At(then.Time().Add(-m.opts.SessionLife))
}

// ExpiredScopes lists those of some scopes that are sessions whose time has run out. Nothing in them is erased: a view
// with All sees them, a new episode revives one, and [Memory.MoveScope] keeps one for good.
func (m *Memory) ExpiredScopes(ctx context.Context, scopes []Scope) ([]Scope, error) {
	if m.server != nil {
		list, err := remote.Get[scopeList](ctx, m.server, "scopes/names", nil)
		return slices.DeleteFunc(list.Expired, func(s Scope) bool { return !slices.Contains(scopes, s) }), err
	}
	return m.graph.Expired(ctx, m.resolve(View{Scopes: scopes}))
}
