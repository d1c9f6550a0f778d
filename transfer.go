package yore

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/yore/yore/graph"
)

const logFormat = "log"

var errPurgeLeftOut = errors.New(
	"the log holds a purge that would erase something here, and it was left out: to apply it, ingest again with --yes")

func (m *Memory) exportLog(ctx context.Context, view View, w io.Writer) error {
	out := bufio.NewWriter(w)
	for record, err := range m.graph.Log(ctx, view.Scopes, m.resolve(view).KnownAt) {
		if err != nil {
			return err
		}
		line, err := record.Line()
		if err != nil {
			return err
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}

// A logImport saves the records among ingested items. Those that their store learnt at one instant go into one
// commit, so that no reader sees a state that never was.
type logImport struct {
	writer *writer
	purge  bool
	held   []graph.Record
}

// add saves the records of items, but holds back those of the last instant, of which more may follow.
func (l *logImport) add(ctx context.Context, items []arrival) error {
	ready := 0
	for _, item := range items {
		switch {
		case item.Err != nil:
		case item.Record == nil:
			ready = len(l.held) // the log is over, and goes in before what follows it
		case l.writer.server != nil:
			return needsStore("an exported log", l.writer.name)
		default:
			if n := len(l.held); n > 0 && (item.Record.Known == 0 || item.Record.Known != l.held[n-1].Known) {
				ready = n
			}
			l.held = append(l.held, *item.Record)
		}
	}
	return l.commit(ctx, ready)
}

// commit saves the first n records that are held.
func (l *logImport) commit(ctx context.Context, n int) error {
	w := l.writer
	if n == 0 {
		return nil
	}
	result, err := w.graph.Import(ctx, l.held[:n], l.purge)
	if result.Erased > 0 {
		w.observer.Notice("A purge in the log erased what it names from this store.")
	}
	if err != nil {
		return err
	}
	l.held = slices.Delete(l.held, 0, n)
	w.count(result.Outcome)
	w.receipt.Records += result.Records
	for range result.Purges {
		w.receipt.Skipped++
		w.observer.Warn(errPurgeLeftOut)
	}
	return nil
}
