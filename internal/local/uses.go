package local

import (
	"context"
	"time"

	"github.com/yore/yore/graph"
)

const (
	usesName = "uses"
	useWait  = 200 * time.Millisecond // for another process that is counting
)

// uses starts afresh if the counts are damaged, since they are only a cache.
func (s *Store) uses() graph.Uses {
	var uses graph.Uses
	if err := s.state.Read(usesName, &uses); err != nil || uses == nil {
		return graph.Uses{}
	}
	return uses
}

func (s *Store) changeUses(ctx context.Context, change func(graph.Uses)) error {
	folder := s.state
	lock, err := folder.Lock(ctx, usesName)
	if err != nil {
		return err
	}
	defer lock.Release()
	uses := s.uses()
	if change(uses); len(uses) == 0 {
		return folder.Remove(usesName)
	}
	return folder.Write(usesName, uses)
}

// ForgetUses follows a purge, whether it was made here or arrived in a log.
func (s *Store) ForgetUses(ctx context.Context, erased []graph.Purged) error {
	if len(s.uses()) == 0 {
		return nil
	}
	return s.changeUses(ctx, func(uses graph.Uses) { uses.Forget(erased) })
}
