package server

import (
	"context"

	"github.com/yore/yore"
)

type auditArgs struct {
	Scope  []string `json:"scope,omitempty"  jsonschema:"only these scopes; all that may be read by default"`
	Author string   `json:"author,omitempty" jsonschema:"only what this person or agent did"`
	Type   string   `json:"type,omitempty"   jsonschema:"only this type of record, such as episode or purge"`
	After  uint64   `json:"after,omitempty"  jsonschema:"the number of the last act seen"`
	Limit  int      `json:"limit,omitempty"  jsonschema:"the most acts; 100 by default, and 10000 at most"`
}

func (c *caller) audit(ctx context.Context, a auditArgs) (yore.Trail, error) {
	view, err := yore.ParseView(a.Scope, "", "")
	if err != nil {
		return yore.Trail{}, invalidf("%w", err)
	}
	return c.memory.Audit(ctx, yore.AuditRequest{
		Scopes: view.Scopes, Author: a.Author, Type: a.Type, After: a.After, Limit: a.Limit,
	})
}

type identity struct {
	Operator bool         `json:"operator"        jsonschema:"the caller may do everything, in every scope"`
	Token    *yore.Token  `json:"token,omitempty" jsonschema:"its holder and its grant; absent for the operator"`
	Scopes   []yore.Scope `json:"scopes"          jsonschema:"what a request reads if it names none; it writes the first"`
}

func (c *caller) whoami(context.Context, struct{}) (identity, error) {
	return identity{c.isOperator(), c.token, c.memory.ScopesIn(yore.View{Scopes: c.Scopes})}, nil
}
