package ingest

import (
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
)

var errPurgeLeftOut = errors.New(
	"the log holds a purge that would erase something here, and it was left out: to apply it, ingest again with --yes")

// A logImport saves the records among ingested items. Those that their store learnt at one instant go into one
// commit, so that no reader sees a state that never was.
type logImport struct {
	write *Write
	purge bool
	held  []graph.Record
}

// add saves the records of items, but holds back those of the last instant, of which more may follow.
func (l *logImport) add(ctx context.Context, items []arrival) error {
	ready := 0
	for _, item := range items {
		switch {
		case item.Err != nil:
		case item.Record == nil:
			ready = len(l.held) // the log is over, and goes in before what follows it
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
	w := l.write
	if n == 0 {
		return nil
	}
	result, err := w.sink.Import(ctx, l.held[:n], l.purge)
	if result.Erased > 0 {
		w.Observer.Notice("A purge in the log erased what it names from this store.")
	}
	if err != nil {
		return err
	}
	l.held = slices.Delete(l.held, 0, n)
	w.count(result.Outcome)
	w.Receipt.Records += result.Records
	for range result.Purges {
		w.Receipt.Skipped++
		w.Observer.Warn(errPurgeLeftOut)
	}
	return nil
}
