package yore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const (
	// handovers is the group of names under which captures wait for the worker. They hold paths, and no text.
	handovers = "handovers"
	// maxStopBytes is as much of a transcript as a hook can be trusted to read and redact before its deadline.
	maxStopBytes = 2 << 20
)

// A handover is a capture, and for a server whose it is: the worker may have another token.
type handover struct {
	Capture
	Sender string `json:",omitempty"`
}

// outlastsHook reports whether c's transcript has gained too much for a hook. What is amiss is for Capture to report.
func (m *Memory) outlastsHook(c Capture) bool {
	info, err := os.Stat(c.Transcript)
	if err != nil || info.Size() <= maxStopBytes {
		return false
	}
	var mark bookmark
	if m.sidecar().Read(c.bookmarkName(), &mark) != nil {
		return false
	}
	unread := info.Size() - mark.Cursor.Offset
	return unread > maxStopBytes || unread < 0 // one that shrank is read from its start
}

// handOver leaves c to the worker, which runs in another directory. The last reply stays behind, as it is not redacted.
func (m *Memory) handOver(c Capture) (err error) {
	if c.Dir != "" {
		if c.Dir, err = filepath.Abs(c.Dir); err != nil {
			return err
		}
	}
	if c.Transcript, err = filepath.Abs(c.Transcript); err != nil {
		return err
	}
	c.LastReply, c.Messages = "", nil
	name := fmt.Sprintf("%s/%020d-%d", handovers, time.Now().UnixNano(), os.Getpid())
	if err := m.sidecar().Write(name, handover{c, m.sender}); err != nil {
		return err
	}
	return m.wakeWorker()
}

// takeHandovers captures what hooks have handed over. A failure is noted as the hook's, and its next stop tries again.
func (m *Memory) takeHandovers(ctx context.Context) error {
	names, faults := m.sidecar().List(handovers)
	for _, name := range names {
		var c handover
		if err := m.sidecar().Read(name, &c); err != nil {
			faults = errors.Join(faults, err)
		} else if _, err := m.onBehalfOf(c.Sender).captureTurn(ctx, c.Capture); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			faults = errors.Join(faults, m.NoteFault(c.Host, err))
		}
		faults = errors.Join(faults, m.sidecar().Remove(name))
	}
	return faults
}

func (m *Memory) onBehalfOf(sender string) *Memory {
	other := *m
	other.sender = sender
	return &other
}
