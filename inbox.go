package yore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	// inbox is the group of names under which admitted episodes wait for the store, in parcels.
	inbox = "inbox"
	// parcelWeight keeps the commit of one parcel short.
	parcelWeight = 128 << 10
)

// enqueue makes admitted episodes safe without the store, and tells the worker of them.
func (m *Memory) enqueue(episodes []Episode) error {
	if len(episodes) == 0 {
		return nil
	}
	now := time.Now().UnixNano()
	for part := 0; len(episodes) > 0; part++ {
		n := 0
		for weight := 0; n < len(episodes) && weight < parcelWeight; n++ {
			weight += weighEpisode(&episodes[n])
		}
		// Names sort by time, so that the revisions of an exchange reach the store in order.
		name := fmt.Sprintf("%s/%020d-%d-%06d", inbox, now, os.Getpid(), part)
		if m.server != nil {
			name += "-" + m.sender
		}
		if err := m.sidecar().Write(name, episodes[:n]); err != nil {
			return err
		}
		episodes = episodes[n:]
	}
	return m.wakeWorker()
}

// drain moves the inbox into the store. A parcel that cannot be read stays, and does not hold up the others.
func (w *writer) drain(ctx context.Context) error {
	folder := w.sidecar()
	if names, err := folder.List(inbox); len(names) == 0 {
		return err
	}
	lock, err := folder.Lock(ctx, inbox)
	if err != nil {
		return err
	}
	defer lock.Release()
	names, unread := folder.List(inbox)
	if w.server != nil {
		return errors.Join(unread, w.deliver(ctx, names))
	}
	for _, name := range names {
		var episodes []Episode
		if err := folder.Read(name, &episodes); err != nil {
			unread = errors.Join(unread, err)
			continue
		}
		if _, err := w.save(ctx, episodes); err != nil {
			return err
		}
		if err := folder.Remove(name); err != nil {
			return err
		}
	}
	return unread
}

// takeInbox drains the inbox on behalf of another write, which neither counts its episodes nor fails with it.
func (w *writer) takeInbox(ctx context.Context) {
	if w.server != nil && w.isOffline() && w.Working() {
		return // the worker may be waiting for an answer, with the inbox locked
	}
	if err := w.newWriter(Observer{}).drain(ctx); err != nil && ctx.Err() == nil {
		w.observer.Warn(fmt.Errorf("captured text still waits in the inbox: %w", err))
	}
}

// emptyInbox leaves no text beside the store, not even what a process that was killed had half written.
func (m *Memory) emptyInbox(ctx context.Context) error {
	if err := m.takeHandovers(ctx); err != nil { // or they would arrive just after a purge
		return err
	}
	if err := m.newWriter(Observer{}).drain(ctx); err != nil {
		return err
	}
	return m.sidecar().RemoveDrafts(inbox)
}
