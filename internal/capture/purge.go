package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
)

// PurgeWithInbox runs [ops.Purge] on the memory and on the captures that wait for it. Those that wait for a server
// are erased even if the server then fails. The view must name its scopes.
func (r *Recorder) PurgeWithInbox(ctx context.Context, view ops.View, in ops.PurgeIn) (erasure ops.Erasure, err error) {
	if r.settings.AtServer {
		erasure.Purge, err = r.purgeRemotely(ctx, in.Selection(view.Scopes), !in.Yes)
		erasure.Erased = in.Yes && len(erasure.Episodes)+erasure.Rulings > 0
	} else if err = r.EmptyInbox(ctx); err == nil {
		erasure, err = ops.Purge.Call(ctx, r.service, view, in)
	}
	if err != nil || !in.Yes {
		return erasure, err
	}
	if in.All {
		err = r.Book.Forget(ctx, func(name string) bool { return slices.Contains(view.Scopes, graph.Scope("project:"+name)) })
	}
	return erasure, errors.Join(err, r.withholdPurged(ctx, erasure.Purge))
}

// purgeRemotely purges at the server, and in what the server has not taken. The inbox stays locked meanwhile, or a
// worker could deliver what is being erased.
func (r *Recorder) purgeRemotely(ctx context.Context, s write.Selection, dryRun bool) (write.Purge, error) {
	if err := errors.Join(s.Validate(), r.takeDeferred(ctx)); err != nil {
		return write.Purge{}, err
	}
	_ = r.newPass().drain(ctx) // what gets through gains a tombstone; what stays is seen to below
	lock, err := r.state.Lock(ctx, inbox)
	if err != nil {
		return write.Purge{}, err
	}
	defer lock.Release()
	waiting, err := r.purgeInbox(ctx, s, dryRun)
	if err != nil {
		return write.Purge{}, err
	}
	purge, err := r.purgeAtServer(ctx, s, waiting, dryRun)
	switch {
	case err != nil && len(waiting) == 0:
		return write.Purge{}, err
	case err != nil && dryRun:
		return write.Purge{}, fmt.Errorf("%w. With --yes, the captures that wait on this machine are still erased: %d",
			err, len(waiting))
	case err != nil:
		return write.Purge{}, fmt.Errorf("%w. Only captures that waited on this machine were erased: %d", err, len(waiting))
	}
	if !dryRun { // a later revision of what was erased
		_, err = r.dropWaiting(false, func(_ string, e graph.Episode) bool {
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

func (r *Recorder) purgeInbox(ctx context.Context, s write.Selection, dryRun bool) ([]graph.Purged, error) {
	var preview ops.Erasure
	if s.Entity != "" { // for its aliases. If the server is away, the purge goes on to say so
		preview, _ = ops.Purge.Call(ctx, r.service, ops.View{Scopes: s.Scopes}, ops.PurgeIn{Entity: s.Entity})
	}
	mentions := read.Mentioning(s.Entity, preview.Names...)
	waiting, err := r.dropWaiting(dryRun, func(_ string, e graph.Episode) bool {
		return slices.Contains(s.Scopes, e.Scope) && (s.All || slices.Contains(s.Episodes, e.ID) || mentions(e))
	})
	if dryRun {
		return waiting, err
	}
	return waiting, errors.Join(err, r.state.RemoveDrafts(inbox), r.withholdPurged(ctx, write.Purge{Episodes: waiting}))
}

// purgeAtServer leaves out the ids that only the inbox had, for which the server would refuse the whole purge.
func (r *Recorder) purgeAtServer(
	ctx context.Context, s write.Selection, waiting []graph.Purged, dryRun bool,
) (write.Purge, error) {
	view := ops.View{Scopes: s.Scopes}
	ids := slices.DeleteFunc(slices.Clone(s.Episodes), func(id string) bool {
		if !slices.ContainsFunc(waiting, func(p graph.Purged) bool { return p.ID == id }) {
			return false
		}
		_, err := ops.Purge.Call(ctx, r.service, view, ops.PurgeIn{Episodes: []string{id}})
		return errors.Is(err, graph.ErrNotFound)
	})
	if len(ids) == 0 && len(s.Episodes) > 0 {
		return write.Purge{}, nil
	}
	in := ops.PurgeIn{Episodes: ids, Session: s.Session, Entity: s.Entity, All: s.All, Yes: !dryRun}
	erasure, err := ops.Purge.Call(ctx, r.service, view, in)
	return erasure.Purge, err
}
