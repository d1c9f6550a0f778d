package yore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// WriteOptions apply to one write. The zero value is ready to use.
type WriteOptions struct {
	// Scope, if set, takes the place of the memory's own, and an episode that states another is refused.
	Scope Scope
	// ApplyPurges lets the tombstones of an ingested log erase what they name. Otherwise such ones are skipped.
	ApplyPurges bool
	Observer

	// Unplaced is where Ingest puts what comes from a working directory that is gone. The default is the current scope.
	Unplaced Scope
}

// An Observer follows a write. Its functions may be nil, and are called on the caller's goroutine.
type Observer struct {
	Progress func(Progress)
	Warn     func(error)  // a bad line or a failed extraction, after which the write goes on
	Notice   func(string) // a choice that was made for the user, such as Auto's extractor
}

// Progress says how far one stage of a write has come. Total is 0 if it is not known.
type Progress struct {
	Stage       Stage
	Done, Total int64
}

// A Stage is a part of a write.
type Stage string

// All text is saved before any is embedded or read.
const (
	Saving    Stage = "saving"    // counts bytes of input
	Embedding Stage = "embedding" // counts passages
	Reading   Stage = "reading"   // counts episodes
	Fetching  Stage = "fetching"  // counts bytes of models
)

// A Receipt counts what a write committed, even if the write then failed.
type Receipt struct {
	Episode   string `json:"episode,omitempty"`   // the id, for a write of one episode
	Episodes  int    `json:"episodes"`            // new or revised; for Extract, read
	Unchanged int    `json:"unchanged"`           // episodes that the store already had
	Facts     int    `json:"facts"`               // facts added
	Retired   int    `json:"retired"`             // facts ended
	Pending   int    `json:"pending"`             // episodes that are saved and still await extraction
	Failed    int    `json:"failed,omitempty"`    // episodes that the extractor failed on
	Skipped   int    `json:"skipped,omitempty"`   // bad lines and files
	Blocked   int    `json:"blocked,omitempty"`   // episodes left out, because the same was purged
	Redacted  int    `json:"redacted,omitempty"`  // things that were redacted from the episodes
	Elsewhere int    `json:"elsewhere,omitempty"` // episodes in scopes that a read does not see by default
	Queued    int    `json:"queued,omitempty"`    // captured episodes that wait in the inbox
	Records   int    `json:"records,omitempty"`   // new records of an ingested log
	Extractor string `json:"extractor,omitempty"` // what read the text, if any was read

	Embedded    int  `json:"embedded,omitempty"`     // passages that were given a vector
	EmbedFailed bool `json:"embed_failed,omitempty"` // the embedder failed, and left some without
}

// Remember saves one episode and then reads facts out of its text. If the extractor fails, that is a warning: the text
// is searchable, and [Memory.Extract] can try again.
func (m *Memory) Remember(ctx context.Context, episode Episode, opts WriteOptions) (Receipt, error) {
	w := m.newWriter(opts.Observer)
	saved, err := w.saveGiven(ctx, opts.Scope, episode)
	if !saved {
		return Receipt{}, err
	}
	if err = w.embed(ctx, w.scopes, rememberEmbeds); err == nil {
		err = w.readSaved(ctx)
	}
	return w.receipt, err
}

// Jot is [Memory.Remember] for a caller that cannot wait for a model. The text is searchable and the given facts hold
// at once. Embedding is left to [Memory.Work], and so is reading, unless the extractor is Rules.
func (m *Memory) Jot(ctx context.Context, episode Episode, opts WriteOptions) (Receipt, error) {
	return m.JotAll(ctx, []Episode{episode}, opts)
}

// JotAll is [Memory.Jot] for any number of episodes, of which it saves all or none.
func (m *Memory) JotAll(ctx context.Context, episodes []Episode, opts WriteOptions) (Receipt, error) {
	w := m.newWriter(opts.Observer)
	saved, err := w.saveGiven(ctx, opts.Scope, slices.Clone(episodes)...)
	if !saved {
		return Receipt{}, err
	}
	if m.server != nil {
		return w.receipt, nil
	} else if m.opts.Extractor == Rules {
		err = w.readSaved(ctx)
	}
	return w.receipt, cmp.Or(err, m.wakeWorker())
}

// An Assertion is a claim given outright, as an episode of its own.
type Assertion struct {
	Claim
	ID  string        // of the episode; asserting with the same id again revises it
	At  time.Time     // when it was said; now by default
	TTL time.Duration // it ends this long after it starts; in place of Until
}

// Assert records one fact. It needs no extractor.
func (m *Memory) Assert(ctx context.Context, a Assertion, opts WriteOptions) (Receipt, error) {
	if a.TTL != 0 {
		if a.At.IsZero() {
			a.At = time.Now()
		}
		if !a.Until.IsZero() {
			return Receipt{}, fmt.Errorf("%w: give until %s or a TTL of %s, not both", ErrInvalid, a.Until, a.TTL)
		}
		start := cmp.Or(a.From, a.Since, temporal.Exactly(a.At))
		a.Until = temporal.Exactly(start.Time().Add(a.TTL))
	}
	return m.Remember(ctx, Episode{ID: a.ID, At: a.At, Facts: []Claim{a.Claim}}, opts)
}

// End records that a fact stopped being so at a.At. The fact stays in history.
func (m *Memory) End(ctx context.Context, a Assertion, opts WriteOptions) (Receipt, error) {
	a.Ended = true
	return m.Assert(ctx, a, opts)
}

// admit is the one door by which an episode enters the store. It settles the scope, refuses what cannot be kept,
// and redacts. That may leave the episode empty, which is no error: save passes over it.
func (m *Memory) admit(episode *Episode, only Scope) error {
	episode.Scope = cmp.Or(episode.Scope, only, m.opts.Scope)
	if err := within(episode.Scope, only); err != nil {
		return err
	}
	if err := episode.Validate(); err != nil {
		return redact.Error(err)
	}
	if m.redaction().Episode(episode); isEmpty(*episode) {
		return nil
	}
	return episode.Validate()
}

func (m *Memory) redaction() redact.Policy { return redact.Policy{Personal: m.opts.RedactPersonal} }

func isEmpty(e Episode) bool { return e.Text == "" && len(e.Turns) == 0 && len(e.Facts) == 0 }

// within refuses a scope other than the only one that a write may touch, if there is one.
func within(scope, only Scope) error {
	if only != "" && scope != only {
		return fmt.Errorf("%w: it is in scope %s, outside the %s that was asked for", ErrInvalid, scope, only)
	}
	return nil
}

// A writer is the state of one call that changes the store.
type writer struct {
	*Memory
	observer Observer
	receipt  Receipt
	saved    backlog // this call's episodes that await extraction
	scopes   []Scope // that it saved episodes in

	adopts     bool // it delivers the captures of other tokens too
	clockNoted bool
}

func (m *Memory) newWriter(observer Observer) *writer {
	return &writer{Memory: m, observer: observer.complete(), saved: newBacklog()}
}

// complete returns o with no nil function.
func (o Observer) complete() Observer {
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	o.Warn = redacting(o.Warn)
	return o
}

// redacting returns a function that passes errors on to warn, if there is one, without their secrets.
func redacting(warn func(error)) func(error) {
	return func(err error) {
		if warn != nil {
			warn(redact.Error(err))
		}
	}
}

// saveGiven admits and commits episodes, unless redaction leaves nothing of them.
func (w *writer) saveGiven(ctx context.Context, only Scope, episodes ...Episode) (saved bool, err error) {
	for i := range episodes {
		if err := w.admit(&episodes[i], only); err != nil {
			return false, err
		}
	}
	w.takeInbox(ctx)
	ids, err := w.save(ctx, episodes)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	if len(episodes) == 1 {
		w.receipt.Episode = ids[0]
	}
	return true, nil
}

// save commits admitted episodes and returns their ids.
func (w *writer) save(ctx context.Context, episodes []Episode) ([]string, error) {
	var prepared []write.Prepared
	for _, episode := range slices.DeleteFunc(episodes, isEmpty) {
		p, err := w.graph.Prepare(episode)
		if err != nil {
			return nil, err
		}
		prepared = append(prepared, p)
	}
	return w.savePrepared(ctx, prepared)
}

func (w *writer) savePrepared(ctx context.Context, prepared []write.Prepared) ([]string, error) {
	if len(prepared) == 0 {
		return nil, nil
	}
	commit := w.graph.AddPrepared
	if w.server != nil {
		commit = w.send
	}
	waiting := w.saved.len()
	outcome, err := commit(ctx, prepared)
	if err != nil {
		return nil, err
	}
	w.count(outcome)
	seen := w.ScopesIn(View{})
	for i, id := range outcome.IDs {
		episode := prepared[i].Episode()
		w.receipt.Redacted += redact.Count(episode)
		if !slices.Contains(seen, episode.Scope) {
			w.receipt.Elsewhere++
		}
		if !slices.Contains(w.scopes, episode.Scope) {
			w.scopes = append(w.scopes, episode.Scope)
		}
		w.saved.remove(episode.Scope, id) // an earlier revision no longer waits
	}
	for _, unread := range outcome.Unread {
		w.saved.add(unread)
	}
	w.receipt.Pending += w.saved.len() - waiting
	return outcome.IDs, nil
}

func (w *writer) count(outcome graph.Outcome) {
	w.receipt.Episodes += outcome.Episodes
	w.receipt.Unchanged += outcome.Unchanged
	w.receipt.Blocked += outcome.Blocked
	w.countFacts(outcome)
	if outcome.ClockBehind && !w.clockNoted {
		w.clockNoted = true
		w.observer.Notice("This machine's clock is behind the store's last write. Check it: it dates what has no date.")
	}
}

func (w *writer) countFacts(outcome graph.Outcome) {
	w.receipt.Facts += outcome.Facts
	w.receipt.Retired += outcome.Retired
}
