package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/batch"
	"github.com/yore/yore/internal/ops"
)

const (
	// inbox is the group of names under which admitted episodes wait for the store, in files.
	inbox = "inbox"
	// fileWeight keeps the commit of one file short.
	fileWeight = 128 << 10
)

// enqueue makes admitted episodes safe without the store, and tells the worker of them.
func (r *Recorder) enqueue(episodes []graph.Episode) error {
	if len(episodes) == 0 {
		return nil
	}
	now := time.Now().UnixNano()
	for part := 0; len(episodes) > 0; part++ {
		n := 0
		for weight := 0; n < len(episodes) && weight < fileWeight; n++ {
			weight += batch.WeighEpisode(&episodes[n])
		}
		// Names sort by time, so that the revisions of an exchange reach the store in order.
		name := fmt.Sprintf("%s/%020d-%d-%06d", inbox, now, os.Getpid(), part)
		if r.settings.AtServer {
			name += "-" + r.sender
		}
		if err := r.state.Write(name, episodes[:n]); err != nil {
			return err
		}
		episodes = episodes[n:]
	}
	return r.WakeWorker()
}

// drain moves the inbox into the store. A file that cannot be read stays, and does not hold up the others.
func (w *pass) drain(ctx context.Context) error {
	folder := w.state
	if names, err := folder.List(inbox); len(names) == 0 {
		return err
	}
	lock, err := folder.Lock(ctx, inbox)
	if err != nil {
		return err
	}
	defer lock.Release()
	names, unread := folder.List(inbox)
	if w.settings.AtServer {
		return errors.Join(unread, w.deliver(ctx, names))
	}
	for _, name := range names {
		var episodes []graph.Episode
		if err := folder.Read(name, &episodes); err != nil {
			unread = errors.Join(unread, err)
			continue
		}
		if _, err := w.Save(ctx, episodes); err != nil {
			return err
		}
		if err := folder.Remove(name); err != nil {
			return err
		}
	}
	return unread
}

// TakeInbox drains the inbox on behalf of another write, which neither counts its episodes nor fails with it.
func (r *Recorder) TakeInbox(ctx context.Context, observer ops.Observer) {
	if r.settings.AtServer && r.isOffline() && r.Working() {
		return // the worker may be waiting for an answer, with the inbox locked
	}
	if err := r.newPass().drain(ctx); err != nil && ctx.Err() == nil {
		observer.Complete().Warn(fmt.Errorf("captured text still waits in the inbox: %w", err))
	}
}

// EmptyInbox leaves no text beside the store, not even what a process that was killed had half written.
func (r *Recorder) EmptyInbox(ctx context.Context) error {
	if err := r.takeDeferred(ctx); err != nil { // or they would arrive just after a purge
		return err
	}
	if err := r.newPass().drain(ctx); err != nil {
		return err
	}
	return r.state.RemoveDrafts(inbox)
}
