package server

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"
	"reflect"

	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/spill"
)

// operationRoute returns the route of an operation. It knows no server, so that it has only its caller's memory.
func operationRoute(op *ops.Spec) route {
	var extras []reflect.Type // the arguments beside those of the request itself
	switch {
	case op.Takes == ops.NoView:
	case op.Method == http.MethodGet:
		extras = append(extras, reflect.TypeFor[scopeParameter]())
	default:
		extras = append(extras, reflect.TypeFor[scopesField]())
	}
	if op.Takes == ops.WholeView {
		extras = append(extras, reflect.TypeFor[ops.Times]())
	}
	if op.Key != nil {
		extras = append(extras, reflect.TypeFor[ops.Page]())
	}
	o := operation{Spec: op, args: op.In, answer: answerType(op)}
	if len(extras) > 0 {
		o.args = joined(append([]reflect.Type{op.In}, extras...))
	}
	return route{
		method: op.Method, path: "/v1/" + op.Name, summary: op.Summary, lengthy: op.Lengthy,
		in: schemaOf(o.args), out: schemaOf(o.answer),
	}.serving(o.args, o.run)
}

// An operation is one of package ops, with the types that it has in JSON.
type operation struct {
	*ops.Spec
	args, answer reflect.Type
}

// A URL repeats scope, and a body lists scopes.
type (
	scopeParameter struct {
		Scope []string `json:"scope,omitempty" jsonschema:"exactly these scopes, such as user or project:NAME"`
	}
	scopesField struct {
		Scopes []string `json:"scopes,omitempty" jsonschema:"exactly these scopes, such as user or project:NAME"`
	}
)

// joined returns a struct with the fields of all the parts.
func joined(parts []reflect.Type) reflect.Type {
	var fields []reflect.StructField
	for _, part := range parts {
		for _, f := range ops.Fields(part) {
			fields = append(fields, reflect.StructField{Name: f.Name, Type: f.Type, Tag: f.Tag})
		}
	}
	return reflect.StructOf(fields)
}

// fill copies into part the fields that it has in common with args.
func fill(part any, args reflect.Value) {
	value := reflect.ValueOf(part).Elem()
	for _, f := range ops.Fields(value.Type()) {
		if given := args.FieldByName(f.Name); given.IsValid() {
			value.FieldByIndex(f.Index).Set(given)
		}
	}
}

func answerType(op *ops.Spec) reflect.Type {
	if op.IsDownload() {
		return reflect.TypeFor[download]()
	} else if op.Field == "" {
		return op.Out
	}
	fields := []reflect.StructField{{Name: "Out", Type: op.Out, Tag: reflect.StructTag(`json:"` + op.Field + `"`)}}
	if op.Key != nil {
		fields = append(fields, reflect.TypeFor[ops.Sequel]().Field(0))
	}
	return reflect.StructOf(fields)
}

func (o operation) run(ctx context.Context, c *caller, args reflect.Value) (any, error) {
	in := args
	if o.args != o.In {
		in = reflect.New(o.In).Elem()
		fill(in.Addr().Interface(), args)
	}
	view, err := o.view(args)
	if err != nil {
		return nil, err
	}
	if len(view.Scopes) == 0 {
		if purge, _ := in.Interface().(ops.PurgeIn); purge.All {
			return nil, invalidf("all erases whole scopes: name them in scopes")
		}
		view.Scopes = c.Scopes
	}
	ctx = ops.WithObserver(ctx, ops.Observer{Warn: c.Warn})
	if o.IsDownload() {
		return c.download(ctx, o.Spec, view, in.Interface())
	}
	if o.Key != nil {
		return o.page(c.memory.Each(ctx, o.Spec, view, in.Interface()), args)
	}
	out := reflect.New(o.Out)
	err = c.memory.Call(ctx, o.Spec, view, in.Interface(), out.Interface())
	if receipt, ok := out.Interface().(*ops.Receipt); ok && receipt.Episodes > 0 {
		c.startWorker()
	}
	if err != nil || o.Field == "" {
		return out.Interface(), err
	}
	return o.wrap(out.Elem()).Interface(), nil
}

func (o operation) view(args reflect.Value) (view ops.View, _ error) {
	var given struct {
		scopeParameter
		scopesField
	}
	var times ops.Times
	if o.Takes != ops.NoView {
		fill(&given, args)
	}
	if o.Takes == ops.WholeView {
		fill(&times, args)
	}
	if given.Scopes != nil && len(given.Scopes) == 0 {
		return view, invalidf("the list of scopes is empty: name one, or leave it out for the default scopes")
	}
	view, err := ops.ParseView(append(given.Scope, given.Scopes...), times.AsOf, times.KnownAt)
	if err != nil {
		return view, invalidf("%w", err)
	}
	view.All = times.All
	return view, nil
}

// page reads a list as far as the page that args ask for, and returns that.
func (o operation) page(items iter.Seq2[any, error], args reflect.Value) (any, error) {
	var page ops.Page
	fill(&page, args)
	list, enough := reflect.Zero(o.Out), page.Enough()
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		if list = reflect.Append(list, reflect.ValueOf(item)); enough(o.Key(item)) {
			break
		}
	}
	start, end, next, err := page.Cut(list.Len(), func(i int) string { return o.Key(list.Index(i).Interface()) })
	if err != nil {
		return nil, err
	}
	answer := o.wrap(list.Slice(start, end))
	answer.Field(1).SetString(next)
	return answer.Interface(), nil
}

// wrap puts an answer under its field.
func (o operation) wrap(out reflect.Value) reflect.Value {
	if out.Kind() == reflect.Slice && out.IsNil() {
		out = reflect.MakeSlice(out.Type(), 0, 0) // which is not written as null
	}
	answer := reflect.New(o.answer).Elem()
	answer.Field(0).Set(out)
	return answer
}

func (c *caller) startWorker() {
	if c.StartWorker == nil {
		return
	}
	if err := c.StartWorker(); err != nil {
		c.Warn(fmt.Errorf("the background worker did not start, so run yore extract: %w", err))
	}
}

// download gathers all before it sends any, so that a slow client holds up no one, and a fault gets its status.
func (c *caller) download(ctx context.Context, op *ops.Spec, view ops.View, in any) (download, error) {
	select {
	case c.exports <- struct{}{}:
		defer func() { <-c.exports }()
	case <-ctx.Done():
		return download{}, ctx.Err()
	}
	out := download{textType, &spill.Buffer{}}
	if export, ok := in.(ops.ExportIn); ok && cmp.Or(export.Format, "json") == "json" {
		out.mediaType = jsonType
	}
	err := c.memory.Call(ctx, op, view, in, out.content)
	if err != nil {
		out.content.Close()
	}
	return out, err
}
