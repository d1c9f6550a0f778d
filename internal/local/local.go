// Package local runs operations on a store: a file or a database. It also does the work that needs the store itself.
package local

import (
	"context"
	"iter"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
)

var handlers = ops.NewTable(
	ops.On(ops.Facts.Op, (*Store).facts),
	ops.OnEach(ops.Facts, (*Store).eachFact),
	ops.On(ops.History.Op, (*Store).history),
	ops.On(ops.Neighbors.Op, (*Store).neighbors),
	ops.OnEach(ops.Neighbors, (*Store).eachNeighbor),
	ops.On(ops.MentionedWith, (*Store).mentionedWith),
	ops.On(ops.Path.Op, (*Store).path),
	ops.On(ops.Diff, (*Store).diff),
	ops.On(ops.Why, (*Store).why),
	ops.On(ops.About, (*Store).about),
	ops.On(ops.Rejected, (*Store).rejected),
	ops.OnCopy(ops.Export, (*Store).export),

	ops.On(ops.Recall, (*Store).recall),
	ops.On(ops.Show, (*Store).show),
	ops.On(ops.Episode, (*Store).episode),
	ops.On(ops.NoteParts, (*Store).noteParts),
	ops.On(ops.Notes.Op, (*Store).notes),
	ops.OnEach(ops.Notes, (*Store).eachNote),
	ops.On(ops.Context, (*Store).context),
	ops.On(ops.Remind, (*Store).remind),
	ops.On(ops.Pins.Op, (*Store).pins),

	ops.On(ops.Log, onGraph(browse.Log)),
	ops.On(ops.Session, onGraph(browse.ReadSession)),
	ops.On(ops.Latest, onGraph(browse.Latest)),
	ops.On(ops.Names, onGraph(browse.Names)),
	ops.On(ops.Graph, onGraph(browse.Survey)),
	ops.On(ops.Date, (*Store).date),

	ops.On(ops.Retract, (*Store).retract),
	ops.On(ops.Restore, (*Store).restore),
	ops.On(ops.Correct, (*Store).correct),
	ops.On(ops.Merge, (*Store).merge),
	ops.On(ops.Split, (*Store).split),
	ops.On(ops.Predicates.Op, (*Store).predicates),
	ops.On(ops.Declare, (*Store).declare),
	ops.On(ops.Fold, (*Store).fold),
	ops.On(ops.Review, (*Store).review),
	ops.On(ops.Accept, (*Store).accept),
	ops.On(ops.Dismiss, (*Store).dismiss),
	ops.On(ops.RetractSession, (*Store).retractSession),
	ops.On(ops.Verdicts, (*Store).verdicts),
	ops.On(ops.ConfirmVerdict, (*Store).confirmVerdict),
	ops.On(ops.Changes, (*Store).changes),
	ops.On(ops.Undo, (*Store).undo),
	ops.On(ops.Purge, (*Store).purge),

	ops.On(ops.Stats, (*Store).stats),
	ops.On(ops.Scopes.Op, (*Store).scopes),
	ops.On(ops.ScopeNames, (*Store).scopeNames),
	ops.On(ops.ScopeKnowing, (*Store).scopeKnowing),
	ops.On(ops.MoveScope, (*Store).moveScope),
	ops.On(ops.Audit, (*Store).audit),
	ops.On(ops.WhoAmI, (*Store).whoAmI),
)

// A Store is an [ops.Service] on a back end. It is safe for concurrent use.
type Store struct {
	ops.Settings
	Graph *write.Graph

	backEnd graph.Store
	name    string          // with no secret in it
	state   statedir.Folder // this machine's own files about the store
	token   *graph.Token    // nil for the operator

	lookedForDream time.Time // the worker's alone
}

// New returns the store in a back end. It touches nothing.
func New(backEnd graph.Store, name string, state statedir.Folder, settings ops.Settings) *Store {
	s := &Store{Settings: settings, Graph: write.New(backEnd), backEnd: backEnd, name: name, state: state}
	s.Graph.Author, s.Graph.Uses, s.Graph.Erased = settings.Author, s.uses, s.ForgetUses
	return s
}

// With returns the same store under other options. Closing either closes both.
func (s *Store) With(opts ops.Options) *Store {
	return New(s.backEnd, s.name, s.state, ops.NewSettings(opts, false))
}

// Call implements [ops.Service].
func (s *Store) Call(ctx context.Context, op *ops.Spec, view ops.View, in, out any) error {
	return handlers.Call(ctx, s, op, view, in, out)
}

// Each implements [ops.Service].
func (s *Store) Each(ctx context.Context, op *ops.Spec, view ops.View, in any) iter.Seq2[any, error] {
	return handlers.Each(ctx, s, op, view, in)
}

// Close ends the connections to a database.
func (s *Store) Close() error { return s.Graph.Close() }

func (s *Store) models() models.Choice { return models.Choice(s.Options) }

func collect[T any](items iter.Seq2[T, error]) (all []T, _ error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}
