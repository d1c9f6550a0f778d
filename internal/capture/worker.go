package capture

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/yore/yore/internal/ops"
)

// The names of the worker's state beside the store.
const (
	leaseName = "worker"
	wakeName  = "wake"
)

const leaseWait = 200 * time.Millisecond // outlasts a look by Working, and a worker that is just leaving

// AsWorker drains the inbox and does the store's tasks, and returns once nothing new has been captured meanwhile. If
// another worker is at it, it leaves all to that one. For a server it only delivers the inbox, and keeps trying for
// some minutes.
func (r *Recorder) AsWorker(ctx context.Context, observer ops.Observer, tasks Tasks) error {
	for {
		limited, cancel := context.WithTimeout(ctx, leaseWait)
		lease, err := r.state.Lock(limited, leaseName)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return ctx.Err()
		} else if err != nil {
			return err
		}
		if err = r.state.Remove(wakeName); err != nil {
			lease.Release()
			return err
		}
		err = errors.Join(r.takeDeferred(ctx), r.workOnce(ctx, observer, tasks))
		lease.Release()
		// Looking only after the release loses no wake-up: whoever saw the lease held had left the mark by then.
		var woken bool
		if readErr := r.state.Read(wakeName, &woken); !woken || ctx.Err() != nil {
			return cmp.Or(err, readErr)
		}
	}
}

// Working reports whether a worker is running. If so, it will also see to all that was captured before the call.
func (r *Recorder) Working() bool { return r.state.Locked(leaseName) }

// WakeWorker tells a worker that is running to go round again.
func (r *Recorder) WakeWorker() error { return r.state.Write(wakeName, true) }

func (r *Recorder) workOnce(ctx context.Context, observer ops.Observer, tasks Tasks) error {
	if r.settings.AtServer {
		return r.deliverPatiently(ctx)
	}
	r.TakeInbox(ctx, observer)
	return tasks.DoTasks(ctx, observer)
}

// Tasks is the background work of a store.
type Tasks interface {
	DoTasks(context.Context, ops.Observer) error
}
