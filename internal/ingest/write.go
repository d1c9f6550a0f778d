// Package ingest is the way into a memory: it validates, redacts and batches episodes for a store or a server.
package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
)

// A Sink commits the episodes of one [Write].
type Sink interface {
	Prepare(graph.Episode) (write.Prepared, error)
	// Add commits episodes, and counts in the receipt those that await extraction.
	Add(context.Context, []write.Prepared, *ops.Receipt) (graph.Outcome, error)
	// Import commits the records of an exported log.
	Import(ctx context.Context, records []graph.Record, purge bool) (write.Import, error)
	// Finish embeds and reads what was saved, as far as the caller will wait.
	Finish(context.Context, *Write, Wait) error
}

// Wait says how long the caller of a write can wait for models.
type Wait int

// The lengths of a wait.
const (
	NoWait    Wait = iota // only the rules read the text
	ShortWait             // it is read, and embedded unless much older text lacks vectors too
	LongWait
)

// A Write is the state of one call that saves episodes.
type Write struct {
	Observer ops.Observer
	Receipt  ops.Receipt
	Scopes   []graph.Scope // that it saved episodes in

	settings   ops.Settings
	sink       Sink
	scrubber   Scrubber // of imported records; its tally counts all that the write redacts
	clockNoted bool
}

// NewWrite begins a write.
func NewWrite(settings ops.Settings, sink Sink, observer ops.Observer) *Write {
	return &Write{Observer: observer.Complete(), settings: settings, sink: sink, scrubber: Scrubber{Policy: settings.Redaction()}}
}

// Finish says what was redacted, and embeds and reads what was saved.
func (w *Write) Finish(ctx context.Context, wait Wait) error {
	if notice := w.scrubber.Tally.Notice(); notice != "" {
		w.Observer.Notice(notice)
	}
	return w.sink.Finish(ctx, w, wait)
}

// Admit is the one door by which an episode enters the store. It settles the scope, refuses what cannot be kept,
// and redacts. That may leave the episode empty, which is no error: Save passes over it.
func (w *Write) Admit(episode *graph.Episode, only graph.Scope) error {
	episode.Scope = cmp.Or(episode.Scope, only, w.settings.Scope)
	if err := within(episode.Scope, only); err != nil {
		return err
	}
	if err := episode.Validate(); err != nil {
		return redact.Error(err)
	}
	if w.scrubber.Tally.Add(w.settings.Redaction().Episode(episode)); IsEmpty(*episode) {
		return nil
	}
	return episode.Validate()
}

// IsEmpty reports whether redaction has left nothing of an episode.
func IsEmpty(e graph.Episode) bool { return e.Text == "" && len(e.Turns) == 0 && len(e.Facts) == 0 }

// within refuses a scope other than the only one that a write may touch, if there is one.
func within(scope, only graph.Scope) error {
	if only != "" && scope != only {
		return fmt.Errorf("%w: it is in scope %s, outside the %s that was asked for", graph.ErrInvalid, scope, only)
	}
	return nil
}

// Save commits admitted episodes and returns their ids.
func (w *Write) Save(ctx context.Context, episodes []graph.Episode) ([]string, error) {
	var prepared []write.Prepared
	for _, episode := range slices.DeleteFunc(episodes, IsEmpty) {
		p, err := w.sink.Prepare(episode)
		if err != nil {
			return nil, err
		}
		prepared = append(prepared, p)
	}
	return w.savePrepared(ctx, prepared)
}

func (w *Write) savePrepared(ctx context.Context, prepared []write.Prepared) ([]string, error) {
	if len(prepared) == 0 {
		return nil, nil
	}
	outcome, err := w.sink.Add(ctx, prepared, &w.Receipt)
	if err != nil {
		return nil, err
	}
	w.count(outcome)
	seen := w.settings.ScopesIn(ops.View{})
	for _, p := range prepared {
		episode := p.Episode()
		w.Receipt.Redacted += redact.Count(episode)
		if !slices.Contains(seen, episode.Scope) {
			w.Receipt.Elsewhere++
		}
		if !slices.Contains(w.Scopes, episode.Scope) {
			w.Scopes = append(w.Scopes, episode.Scope)
		}
	}
	return outcome.IDs, nil
}

func (w *Write) count(outcome graph.Outcome) {
	w.Receipt.Episodes += outcome.Episodes
	w.Receipt.Unchanged += outcome.Unchanged
	w.Receipt.Blocked += outcome.Blocked
	w.Receipt.Trimmed += outcome.Trimmed
	w.Receipt.CountFacts(outcome)
	if outcome.ClockBehind && !w.clockNoted {
		w.clockNoted = true
		w.Observer.Notice("This machine's clock is behind the store's last write. Check it: it dates what has no date.")
	}
}
