package yore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/remote"
)

// A memory at a server has no store. Each method that the API can answer forwards to it, and any other fails with
// needsStore. Scopes and dates are settled here, and text is redacted before it is sent.

type args = remote.Args

func needsStore(what, server string) error {
	return fmt.Errorf("%w: %s needs the database itself, and %s is a server: give --db its postgres:// URL or its file",
		ErrInvalid, what, server)
}

// IsRemote reports whether m is at a server, which then does the reading and embedding of what is saved.
func (m *Memory) IsRemote() bool { return m.server != nil }

// viewArgs spells a view for a route that is read.
func (m *Memory) viewArgs(view View) args {
	return args{"scope": m.ScopesIn(view), "as_of": view.AsOf, "known_at": view.KnownAt, "all": view.All}
}

func filterArgs(filter Filter) args {
	return args{"entity": filter.Entity, "predicate": filter.Predicate}
}

// get asks the server what it sees in view.
func get[T any](ctx context.Context, m *Memory, route string, view View, more args) (T, error) {
	return remote.Get[T](ctx, m.server, route, m.viewArgs(view).With(more))
}

// getAll is get for a route that gives a field of its own name in pages.
func getAll[T any](ctx context.Context, m *Memory, route string, view View, more args) ([]T, error) {
	return remote.All[T](ctx, m.server, route, route, m.viewArgs(view).With(more))
}

func (m *Memory) getFacts(ctx context.Context, route string, view View, more args) ([]Fact, error) {
	return remote.All[Fact](ctx, m.server, route, "facts", m.viewArgs(view).With(more))
}

// post has the server act in some scopes, or in the default ones.
func post[T any](ctx context.Context, m *Memory, route string, scopes []Scope, more args) (T, error) {
	return remote.Post[T](ctx, m.server, route, more.With(args{"scopes": m.ScopesIn(View{Scopes: scopes})}))
}

// postInView is post for a question, which is kept out of the URL.
func postInView[T any](ctx context.Context, m *Memory, route string, view View, more args) (T, error) {
	return post[T](ctx, m, route, view.Scopes, m.viewArgs(view).With(more).With(args{"scope": ""}))
}

func (m *Memory) recallRemotely(ctx context.Context, view View, req Request) ([]Result, error) {
	found, err := postInView[struct{ Results []Result }](ctx, m, "recall", view, args{
		"query": m.redaction().Text(req.Query), "limit": req.Limit, "budget": req.Budget, "hops": req.Hops,
		"kind": req.Kind, "explain": req.Explain,
	})
	return found.Results, err
}

// reviewRemotely reads no more pages than limit takes.
func (m *Memory) reviewRemotely(ctx context.Context, view View, limit int) (queue ReviewQueue, _ error) {
	type page struct {
		ReviewQueue
		Next string
	}
	queue.Items = []ReviewItem{}
	for cursor := ""; ; {
		size := min(limit-len(queue.Items), remote.LargestPage)
		next, err := get[page](ctx, m, "review", view, args{"limit": size, "cursor": cursor})
		queue.Items, queue.Total, cursor = append(queue.Items, next.Items...), next.Total, next.Next
		if err != nil || cursor == "" || len(queue.Items) >= limit {
			return queue, err
		}
	}
}

func (m *Memory) exportRemotely(ctx context.Context, view View, w io.Writer, format string) error {
	asked := m.viewArgs(view).With(args{"format": format})
	if format == logFormat {
		asked["scope"] = view.Scopes // all by default
	}
	return m.server.Download(ctx, "export", asked, w)
}

// correctRemotely looks the fact up first, since its predicate may show the value to be a secret.
func (m *Memory) correctRemotely(ctx context.Context, scopes []Scope, id, object string) (Correction, error) {
	found, err := m.Why(ctx, View{Scopes: scopes}, id)
	if err != nil && !errors.Is(err, ErrNotFound) { // the server says best what is wrong with such an id
		return Correction{}, err
	}
	object = m.redaction().Object(found.Fact.Subject, found.Fact.Predicate, object)
	return post[Correction](ctx, m, "correct", scopes, args{"id": id, "value": object})
}

func (m *Memory) rule(ctx context.Context, route string, opts RulingOptions, more args) (Correction, error) {
	scopes := []Scope{cmp.Or(opts.Scope, m.opts.Scope)}
	return post[Correction](ctx, m, route, scopes, more.With(args{"dry_run": opts.DryRun}))
}

// A scopeList is the scopes that a server has, and those of them that are expired sessions.
type scopeList struct{ Scopes, Expired []Scope }

// allFacts yields the facts in view, in any order.
func (m *Memory) allFacts(ctx context.Context, view View) iter.Seq2[Fact, error] {
	if m.server != nil {
		return m.EachFact(ctx, view, Filter{})
	}
	return m.graph.Facts(ctx, m.resolve(view), Filter{})
}

// send has the server commit episodes. They have their ids by now, so to send one twice does no harm.
func (w *writer) send(ctx context.Context, prepared []write.Prepared) (outcome graph.Outcome, _ error) {
	episodes := make([]Episode, len(prepared))
	for i, p := range prepared {
		episodes[i], outcome.IDs = *p.Episode(), append(outcome.IDs, p.Episode().ID)
		if e := &episodes[i]; e.Dating == graph.DateOfClock && time.Since(e.At) < time.Minute {
			e.At = time.Time{} // a team's clocks differ, so the server's dates what has not waited
		}
	}
	r, err := remote.Post[Receipt](ctx, w.server, "ingest", args{"episodes": episodes})
	if w.receipt.Pending += r.Pending; r.Extractor != "" {
		w.receipt.Extractor = r.Extractor
	}
	outcome.Episodes, outcome.Unchanged, outcome.Blocked = r.Episodes, r.Unchanged, r.Blocked
	outcome.Facts, outcome.Retired = r.Facts, r.Retired
	return outcome, err
}

// captureScope returns where a transcript of work in scope goes. At a server, that is its author's alone.
func (m *Memory) captureScope(scope Scope) Scope {
	if m.server == nil || m.opts.ShareCaptures || strings.HasPrefix(string(scope), "agent:") {
		return scope
	}
	return scope.Private()
}
