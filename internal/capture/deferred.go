package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	// deferredGroup is the group of names under which captures wait for the worker. They hold paths, and no text.
	deferredGroup = "handovers"
	// maxStopBytes is as much of a transcript as a hook can be trusted to read and redact before its deadline.
	maxStopBytes = 2 << 20
)

// A deferredCapture is a capture, and for a server whose it is: the worker may have another token.
type deferredCapture struct {
	Stop
	Sender string `json:",omitempty"`
}

// outlastsHook reports whether c's transcript has gained too much for a hook. What is amiss is for the capture to report.
func (r *Recorder) outlastsHook(c Stop) bool {
	size := c.size()
	if size <= maxStopBytes {
		return false
	}
	var mark bookmark
	if r.state.Read(c.bookmarkName(), &mark) != nil {
		return false
	}
	unread := size - mark.Cursor.Offset
	return unread > maxStopBytes || unread < 0 // one that shrank is read from its start
}

// deferCapture leaves c to the worker.
func (r *Recorder) deferCapture(c Stop) (err error) {
	if c, err = c.portable(); err != nil {
		return err
	}
	name := fmt.Sprintf("%s/%020d-%d", deferredGroup, time.Now().UnixNano(), os.Getpid())
	if err := r.state.Write(name, deferredCapture{c, r.sender}); err != nil {
		return err
	}
	return r.WakeWorker()
}

// takeDeferred captures what hooks have handed over. A failure is noted as the hook's, and its next stop tries again.
func (r *Recorder) takeDeferred(ctx context.Context) error {
	names, faults := r.state.List(deferredGroup)
	for _, name := range names {
		var c deferredCapture
		if err := r.state.Read(name, &c); err != nil {
			faults = errors.Join(faults, err)
		} else if _, err := r.onBehalfOf(c.Sender).captureTurn(ctx, c.Stop); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			faults = errors.Join(faults, r.NoteFault(c.Host, err))
		}
		faults = errors.Join(faults, r.state.Remove(name))
	}
	return faults
}

func (r *Recorder) onBehalfOf(sender string) *Recorder {
	other := *r
	other.sender = sender
	return &other
}
