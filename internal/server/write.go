package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/yore/yore"
	"github.com/yore/yore/extract/source"
)

// episodes is one episode or an array of them, kept as JSON for the reader that yore ingest uses.
type episodes struct{ json.RawMessage }

func (c *caller) remember(ctx context.Context, body episodes) (yore.Receipt, error) {
	given, err := source.DecodeEpisodes(body.RawMessage)
	if err != nil {
		return yore.Receipt{}, err
	}
	return c.save(ctx, given)
}

func (c *caller) save(ctx context.Context, given []yore.Episode) (yore.Receipt, error) {
	if len(c.Scopes) > 0 {
		for i := range given {
			given[i].Scope = cmp.Or(given[i].Scope, c.Scopes[0])
		}
	}
	receipt, err := c.memory.JotAll(ctx, given, yore.WriteOptions{Observer: yore.Observer{Warn: c.Warn}})
	if receipt.Episodes > 0 && c.StartWorker != nil {
		if err := c.StartWorker(); err != nil {
			c.Warn(fmt.Errorf("the background worker did not start, so run yore extract: %w", err))
		}
	}
	return receipt, err
}

type scopeArgs struct {
	Scopes []string `json:"scopes,omitempty" jsonschema:"exactly these scopes, such as user or project:NAME"`
}

func (a scopeArgs) viewed() viewArgs { return viewArgs{Scope: a.Scopes} }

type idArgs struct {
	ID string `json:"id"`
	scopeArgs
}

// byID adapts a change that needs no more than an id.
func byID[Out any](
	do func(*yore.Memory, context.Context, []yore.Scope, string) (Out, error),
) operation[idArgs, Out] {
	return inView(func(c *caller, ctx context.Context, view yore.View, a idArgs) (Out, error) {
		return do(c.memory, ctx, view.Scopes, a.ID)
	})
}

type dismissal struct {
	Item yore.ReviewItem `json:"item"`
}

func (c *caller) dismiss(ctx context.Context, view yore.View, a idArgs) (dismissal, error) {
	item, err := c.memory.Dismiss(ctx, view.Scopes, a.ID)
	return dismissal{item}, err
}

type correctArgs struct {
	idArgs
	Value string `json:"value" jsonschema:"the object that the fact should have had"`
}

func (c *caller) correct(ctx context.Context, view yore.View, a correctArgs) (yore.Correction, error) {
	return c.memory.Correct(ctx, view.Scopes, a.ID, a.Value)
}

type aliasArgs struct {
	Alias string `json:"alias"`
	rulingArgs
}

type rulingArgs struct {
	DryRun bool `json:"dry_run,omitempty" jsonschema:"show the effect, and change nothing"`
	scopeArgs
}

// ruling leaves the scope open unless the view has just one. It is then the narrowest that knows the name.
func (a rulingArgs) ruling(view yore.View) (yore.RulingOptions, error) {
	opts := yore.RulingOptions{DryRun: a.DryRun}
	if len(view.Scopes) > 1 {
		return opts, invalidf("a write goes to one scope: name one of %q in scopes", view.Scopes)
	} else if len(view.Scopes) == 1 {
		opts.Scope = view.Scopes[0]
	}
	return opts, nil
}

type mergeArgs struct {
	aliasArgs
	Into string `json:"into" jsonschema:"the entity that alias is another name of"`
}

func (c *caller) merge(ctx context.Context, view yore.View, a mergeArgs) (yore.Correction, error) {
	opts, err := a.ruling(view)
	if err != nil {
		return yore.Correction{}, err
	}
	return c.memory.Merge(ctx, a.Alias, a.Into, opts)
}

func (c *caller) split(ctx context.Context, view yore.View, a aliasArgs) (yore.Correction, error) {
	opts, err := a.ruling(view)
	if err != nil {
		return yore.Correction{}, err
	}
	return c.memory.Split(ctx, a.Alias, opts)
}

type purgeArgs struct {
	Episodes []string `json:"episodes,omitempty" jsonschema:"the ids of episodes"`
	Entity   string   `json:"entity,omitempty"   jsonschema:"every episode that mentions this name or an alias of it"`
	All      bool     `json:"all,omitempty"      jsonschema:"all that is in the scopes, which must be named"`
	Yes      bool     `json:"yes,omitempty"      jsonschema:"erase; without it, only list what would be erased"`
	scopeArgs
}

type erasure struct {
	yore.Purge
	Erased bool `json:"erased"`
}

func (c *caller) purge(ctx context.Context, view yore.View, a purgeArgs) (erasure, error) {
	if a.All && len(a.Scopes) == 0 {
		return erasure{}, invalidf("all erases whole scopes: name them in scopes")
	}
	do := c.memory.PreviewPurge
	if a.Yes {
		do = c.memory.Purge
	}
	purge, err := do(ctx, yore.Selection{Scopes: view.Scopes, Episodes: a.Episodes, Entity: a.Entity, All: a.All})
	return erasure{purge, a.Yes && len(purge.Episodes)+purge.Rulings > 0}, err
}
