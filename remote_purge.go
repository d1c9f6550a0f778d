package yore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// purgeRemotely purges at the server, and in what the server has not taken. The inbox stays locked meanwhile, or a
// worker could deliver what is being erased.
func (m *Memory) purgeRemotely(ctx context.Context, s Selection, dryRun bool) (Purge, error) {
	if err := errors.Join(s.Validate(), m.takeHandovers(ctx)); err != nil {
		return Purge{}, err
	}
	_ = m.newWriter(Observer{}).drain(ctx) // what gets through gains a tombstone; what stays is seen to below
	lock, err := m.sidecar().Lock(ctx, inbox)
	if err != nil {
		return Purge{}, err
	}
	defer lock.Release()
	waiting, err := m.purgeInbox(ctx, s, dryRun)
	if err != nil {
		return Purge{}, err
	}
	purge, err := m.purgeAtServer(ctx, s, waiting, dryRun)
	switch {
	case err != nil && len(waiting) == 0:
		return Purge{}, err
	case err != nil && dryRun:
		return Purge{}, fmt.Errorf("%w. With --yes, the captures that wait on this machine are still erased: %d",
			err, len(waiting))
	case err != nil:
		return Purge{}, fmt.Errorf("%w. Only captures that waited on this machine were erased: %d", err, len(waiting))
	}
	if !dryRun { // a later revision of what was erased
		_, err = m.dropWaiting(false, func(_ string, e Episode) bool {
			return slices.Contains(purge.Episodes, nameOf(e))
		})
	}
	for _, episode := range waiting {
		if !slices.Contains(purge.Episodes, episode) {
			purge.Episodes = append(purge.Episodes, episode)
		}
	}
	return purge, err
}

func (m *Memory) purgeInbox(ctx context.Context, s Selection, dryRun bool) ([]graph.Purged, error) {
	mentions := read.Mentioning(s.Entity)
	waiting, err := m.dropWaiting(dryRun, func(_ string, e Episode) bool {
		return slices.Contains(s.Scopes, e.Scope) && (s.All || slices.Contains(s.Episodes, e.ID) || mentions(e))
	})
	if dryRun {
		return waiting, err
	}
	return waiting, errors.Join(err, m.sidecar().RemoveDrafts(inbox), m.withholdPurged(ctx, Purge{Episodes: waiting}))
}

// purgeAtServer leaves out the ids that only the inbox had, for which the server would refuse the whole purge.
func (m *Memory) purgeAtServer(ctx context.Context, s Selection, waiting []graph.Purged, dryRun bool) (Purge, error) {
	ids := slices.DeleteFunc(slices.Clone(s.Episodes), func(id string) bool {
		if !slices.ContainsFunc(waiting, func(p graph.Purged) bool { return p.ID == id }) {
			return false
		}
		_, err := post[Purge](ctx, m, "purge", s.Scopes, args{"episodes": []string{id}})
		return errors.Is(err, ErrNotFound)
	})
	if len(ids) == 0 && len(s.Episodes) > 0 {
		return Purge{}, nil
	}
	return post[Purge](ctx, m, "purge", s.Scopes, args{
		"episodes": ids, "entity": s.Entity, "all": s.All, "yes": !dryRun,
	})
}
