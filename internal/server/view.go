package server

import (
	"context"

	"github.com/yore/yore"
)

// viewArgs are the parameters of every read.
type viewArgs struct {
	Scope []string `json:"scope,omitempty" jsonschema:"exactly these scopes, such as user or project:NAME"`
	timeArgs
}

type timeArgs struct {
	AsOf    string `json:"as_of,omitempty"    jsonschema:"what was true at this time, such as 2024-12 or yesterday"`
	KnownAt string `json:"known_at,omitempty" jsonschema:"what the store believed at this time"`
	All     bool   `json:"all,omitempty"      jsonschema:"past and upcoming facts, and expired sessions, too"`
}

func (a viewArgs) viewed() viewArgs { return a }

func (c *caller) view(args viewArgs) (yore.View, error) {
	if args.Scope != nil && len(args.Scope) == 0 {
		return yore.View{}, invalidf("the list of scopes is empty: name one, or leave it out for the default scopes")
	}
	view, err := yore.ParseView(args.Scope, args.AsOf, args.KnownAt)
	if err != nil {
		return view, invalidf("%w", err)
	}
	if view.All = args.All; len(view.Scopes) == 0 {
		view.Scopes = c.Scopes
	}
	return view, nil
}

// viewing is implemented by the arguments that choose a view.
type viewing interface{ viewed() viewArgs }

// inView hands do the view that its arguments choose.
func inView[In viewing, Out any](do func(*caller, context.Context, yore.View, In) (Out, error)) operation[In, Out] {
	return func(c *caller, ctx context.Context, args In) (none Out, _ error) {
		view, err := c.view(args.viewed())
		if err != nil {
			return none, err
		}
		return do(c, ctx, view, args)
	}
}
