package local

import (
	"context"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/postgres"
	"github.com/yore/yore/temporal"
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

// countUse counts for the holder of a token in the database, and for anyone else on this machine.
func (s *Store) countUse(ctx context.Context, opened graph.Excerpt) error {
	open := func(uses graph.Uses) { uses.Open(opened, temporal.At(time.Now())) }
	database, shared := s.backEnd.(*postgres.Store)
	if !shared || s.token == nil {
		ctx, cancel := context.WithTimeout(ctx, useWait)
		defer cancel()
		return s.changeUses(ctx, open)
	}
	uses := graph.Uses{}
	open(uses)
	return database.AddUses(ctx, uses)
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
	if database, shared := s.backEnd.(*postgres.Store); shared {
		if err := database.ForgetUses(ctx, erased); err != nil {
			return err
		}
	}
	if len(s.uses()) == 0 {
		return nil
	}
	return s.changeUses(ctx, func(uses graph.Uses) { uses.Forget(erased) })
}
