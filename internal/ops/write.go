package ops

import (
	"context"
	"reflect"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/review"
)

// WriteOptions apply to one write. The zero value is ready to use.
type WriteOptions struct {
	// Scope, if set, takes the place of the memory's own, and an episode that states another is refused.
	Scope graph.Scope
	// ApplyPurges lets the tombstones of an ingested log erase what they name. Otherwise such ones are skipped.
	// It also lets the log's transcripts into a project's scope in a team's database.
	ApplyPurges bool
	Observer
}

// An Assertion is a claim given outright, as an episode of its own.
type Assertion struct {
	graph.Claim
	ID  string        // of the episode; asserting with the same id again revises it
	At  time.Time     // when it was said; now by default
	TTL time.Duration // it ends this long after it starts; in place of Until
}

// An Observer follows a write. Its functions may be nil, and are called on the caller's goroutine.
type Observer struct {
	Progress func(Progress)
	Warn     func(error)  // a bad line or a failed extraction, after which the write goes on
	Notice   func(string) // a choice that was made for the user, such as Auto's extractor
}

// Complete returns o with no nil function.
func (o Observer) Complete() Observer {
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	o.Warn = Redacting(o.Warn)
	return o
}

// Redacting returns a function that passes errors on to warn, if there is one, without their secrets.
func Redacting(warn func(error)) func(error) {
	return func(err error) {
		if warn != nil {
			warn(redact.Error(err))
		}
	}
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
	Outdated  int    `json:"outdated,omitempty"`  // passages replaced
	Pending   int    `json:"pending"`             // episodes that are saved and still await extraction
	Failed    int    `json:"failed,omitempty"`    // episodes that the extractor failed on
	GivenUp   int    `json:"given_up,omitempty"`  // pending episodes on which a model has failed too often to be asked again
	Skipped   int    `json:"skipped,omitempty"`   // bad lines and files
	Blocked   int    `json:"blocked,omitempty"`   // episodes left out, because the same was purged
	Trimmed   int    `json:"trimmed,omitempty"`   // episodes saved without sentences that were purged
	Redacted  int    `json:"redacted,omitempty"`  // things that were redacted from the episodes
	Elsewhere int    `json:"elsewhere,omitempty"` // episodes in scopes that a read does not see by default
	Queued    int    `json:"queued,omitempty"`    // captured episodes that wait in the inbox
	Records   int    `json:"records,omitempty"`   // new records of an ingested log
	Extractor string `json:"extractor,omitempty"` // what read the text, if any was read

	Embedded    int  `json:"embedded,omitempty"`     // passages that were given a vector
	EmbedFailed bool `json:"embed_failed,omitempty"` // the embedder failed, and left some without

	Retirements []graph.Retirement `json:"retirements,omitempty"` // the first few of what was ended or replaced, and how to undo that
	Doubts      []review.Doubt     `json:"doubts,omitempty"`      // the first few of the facts that a write of one episode called into question
}

// IsZero reports whether r has nothing to say.
func (r Receipt) IsZero() bool { return reflect.ValueOf(r).IsZero() }

// CountFacts adds to r the facts that a commit began and ended.
func (r *Receipt) CountFacts(outcome graph.Outcome) {
	r.Facts, r.Retired, r.Outdated = r.Facts+outcome.Facts, r.Retired+outcome.Retired, r.Outdated+outcome.Outdated
	room := graph.MostRetirements - len(r.Retirements)
	r.Retirements = append(r.Retirements, outcome.Retirements[:min(room, len(outcome.Retirements))]...)
}

// WithProgress returns a context under which the calls that go through the whole store, such as a check, a
// rebuild, a purge or a sync, tell hear how far they have come.
func WithProgress(ctx context.Context, hear func(Progress)) context.Context {
	return graph.WithProgress(ctx, func(s graph.Step) {
		hear(Progress{Stage: Stage(s.Task), Done: s.Done, Total: s.Total})
	})
}

type observerKey struct{}

// WithObserver returns a context under which the operations that write tell o how they fare.
func WithObserver(ctx context.Context, o Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, o)
}

// ObserverIn returns the observer of ctx, with no nil function.
func ObserverIn(ctx context.Context) Observer {
	o, _ := ctx.Value(observerKey{}).(Observer)
	return o.Complete()
}
