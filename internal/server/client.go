package server

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore"
)

// These are the routes that yore itself needs besides, to be the client of a server.

type ingestArgs struct {
	Episodes []yore.Episode `json:"episodes" jsonschema:"exactly as a log has them, each with its scope and dating"`
}

func (c *caller) ingest(ctx context.Context, a ingestArgs) (yore.Receipt, error) {
	return c.save(ctx, a.Episodes)
}

type remindArgs struct {
	Prompt string `json:"prompt,omitempty"`
	yore.SessionState
	scopeArgs
	timeArgs
}

func (a remindArgs) viewed() viewArgs { return viewArgs{a.Scopes, a.timeArgs} }

func (c *caller) remind(ctx context.Context, view yore.View, a remindArgs) (yore.Reminder, error) {
	return c.memory.ReminderFor(ctx, view, a.SessionState, a.Prompt)
}

type episodeArgs struct {
	ID string `json:"id" jsonschema:"of an episode"`
	viewArgs
}

func (c *caller) episode(ctx context.Context, view yore.View, a episodeArgs) (yore.Episode, error) {
	return c.memory.Episode(ctx, view, a.ID)
}

type notePage struct {
	Notes []yore.Episode `json:"notes"`
	sequel
}

func (c *caller) notes(ctx context.Context, view yore.View, a listArgs) (page notePage, err error) {
	var all []yore.Episode
	for note, err := range c.memory.Notes(ctx, view) {
		if err != nil {
			return page, err
		}
		all = append(all, note)
	}
	page.Notes, page.Next, err = cut(all, a.pageArgs, func(e yore.Episode) string { return string(e.Scope) + " " + e.ID })
	return page, err
}

type pinPage struct {
	Pins []yore.Pin `json:"pins"`
	sequel
}

func (c *caller) pins(ctx context.Context, view yore.View, a listArgs) (page pinPage, _ error) {
	all, err := c.memory.Pins(ctx, view)
	if err == nil {
		page.Pins, page.Next, err = cut(all, a.pageArgs, func(p yore.Pin) string { return string(p.Scope) + " " + p.Name })
	}
	return page, err
}

type rejectedArgs struct {
	Episode string `json:"episode,omitempty" jsonschema:"only the claims of this episode"`
	Limit   int    `json:"limit,omitempty"   jsonschema:"the most claims; 100 by default"`
	viewArgs
}

type rejections struct {
	Rejected []yore.Rejected `json:"rejected"`
}

func (c *caller) rejected(ctx context.Context, view yore.View, a rejectedArgs) (rejections, error) {
	all, err := c.memory.Rejected(ctx, view, a.Episode, a.Limit)
	return rejections{orEmpty(all)}, err
}

type scopeNames struct {
	Scopes  []yore.Scope `json:"scopes"`
	Expired []yore.Scope `json:"expired" jsonschema:"those of them that are expired sessions"`
}

func (c *caller) scopeNames(ctx context.Context, _ struct{}) (scopeNames, error) {
	stored, err := c.memory.Scopes(ctx)
	var expired []yore.Scope
	if len(stored) > 0 && err == nil {
		expired, err = c.memory.ExpiredScopes(ctx, slices.Clone(stored))
	}
	return scopeNames{orEmpty(stored), orEmpty(expired)}, err
}

type knowingArgs struct {
	Name string `json:"name"`
	viewArgs
}

type knowingScope struct {
	Scope yore.Scope `json:"scope,omitempty" jsonschema:"absent if none knows the name"`
}

func (c *caller) scopeKnowing(ctx context.Context, view yore.View, a knowingArgs) (knowingScope, error) {
	scope, err := c.memory.ScopeKnowing(ctx, view.Scopes, a.Name)
	return knowingScope{scope}, err
}

type moveArgs struct {
	From   yore.Scope `json:"from"`
	To     yore.Scope `json:"to"`
	DryRun bool       `json:"dry_run,omitempty" jsonschema:"show the effect, and change nothing"`
}

func (c *caller) moveScope(ctx context.Context, a moveArgs) (yore.Move, error) {
	return c.memory.MoveScope(ctx, a.From, a.To, yore.MoveOptions{DryRun: a.DryRun, Observer: yore.Observer{Warn: c.Warn}})
}

type predicatePage struct {
	Predicates []yore.Predicate `json:"predicates"`
	sequel
}

func (c *caller) predicates(ctx context.Context, view yore.View, a listArgs) (page predicatePage, _ error) {
	all, err := c.memory.Predicates(ctx, cmp.Or(view.Scopes...))
	if err == nil {
		page.Predicates, page.Next, err = cut(all, a.pageArgs, func(p yore.Predicate) string { return p.Name })
	}
	return page, err
}

type declareArgs struct {
	Predicate string `json:"predicate"`
	Single    bool   `json:"single" jsonschema:"a subject has one value at a time"`
	rulingArgs
}

func (c *caller) declare(ctx context.Context, view yore.View, a declareArgs) (yore.Correction, error) {
	opts, err := a.ruling(view)
	if err != nil {
		return yore.Correction{}, err
	}
	return c.memory.Declare(ctx, a.Predicate, a.Single, opts)
}

type foldArgs struct {
	Predicate string `json:"predicate"`
	Into      string `json:"into,omitempty" jsonschema:"what it is another way to write; leave it out to undo that"`
	rulingArgs
}

func (c *caller) fold(ctx context.Context, view yore.View, a foldArgs) (yore.Correction, error) {
	opts, err := a.ruling(view)
	if err != nil {
		return yore.Correction{}, err
	}
	return c.memory.Fold(ctx, a.Predicate, a.Into, opts)
}
