package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

// args are the arguments of a route, by their names in JSON.
type args map[string]any

// argsOf spells a request for the server. Scopes and dates are settled here, and text is redacted.
func (c *Client) argsOf(ctx context.Context, op *ops.Spec, view ops.View, in any) (args, error) {
	in, err := c.redacted(ctx, view, in)
	if err != nil {
		return nil, err
	}
	all := fieldsOf(in)
	scopes := c.settings.ScopesIn(view)
	switch export, _ := in.(ops.ExportIn); {
	case op.Takes == ops.NoView:
		return all, nil
	case op.Takes == ops.OneScope:
		scope, err := c.settings.OneScope(view)
		if scopes = []graph.Scope{scope}; err != nil {
			return nil, err
		}
	case export.Format == ops.LogFormat:
		scopes = view.Scopes // all by default
	}
	if op.Method == http.MethodGet {
		all["scope"] = scopes
	} else {
		all["scopes"] = scopes
	}
	if op.Takes == ops.WholeView {
		maps.Copy(all, fieldsOf(ops.Times{AsOf: view.AsOf.String(), KnownAt: view.KnownAt.String(), All: view.All}))
	}
	return all, nil
}

func (c *Client) redacted(ctx context.Context, view ops.View, in any) (any, error) {
	switch in := in.(type) {
	case ops.Redactor:
		return in.Redacted(c.settings.Redaction()), nil
	case ops.CorrectIn: // the fact's predicate may show the value to be a secret
		found, err := ops.Why.Call(ctx, c, view, ops.ID{ID: in.ID})
		if err != nil && !errors.Is(err, graph.ErrNotFound) { // the server says best what is wrong with such an id
			return nil, err
		}
		in.Value = c.settings.Redaction().Object(found.Fact.Subject, found.Fact.Predicate, in.Value)
		return in, nil
	}
	return in, nil
}

// fieldsOf returns the fields of a request, without the optional ones that are not set.
func fieldsOf(request any) args {
	all, value := args{}, reflect.ValueOf(request)
	for _, field := range ops.Fields(value.Type()) {
		name, optional, _ := strings.Cut(field.Tag.Get("json"), ",")
		if v := value.FieldByIndex(field.Index); optional == "" || !v.IsZero() {
			all[name] = reflect.Indirect(v).Interface()
		}
	}
	return all
}

func (a args) query() string {
	query := url.Values{}
	for name, given := range a {
		value := reflect.ValueOf(given)
		if value.Kind() != reflect.Slice {
			query.Set(name, fmt.Sprint(value))
			continue
		}
		for _, item := range value.Seq2() {
			query.Add(name, fmt.Sprint(item))
		}
	}
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}
