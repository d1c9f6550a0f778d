// Package ops declares each operation on a memory once, with its request and its answer. Package local runs them on a
// store and package remote at a server, whose routes and OpenAPI description also derive from [All].
package ops

import (
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/yore/yore/extract/redact"
)

// A Service runs operations. Call them through an [Op], a [List] or a [Download], which have their types.
type Service interface {
	// Call stores the answer in out: a pointer to an op.Out, or for a download an [io.Writer].
	Call(ctx context.Context, op *Spec, view View, in, out any) error
	// Each yields the items of a list, in bounded memory where it can.
	Each(ctx context.Context, op *Spec, view View, in any) iter.Seq2[any, error]
}

// All lists the operations.
var All []*Spec

// A Spec describes an operation.
type Spec struct {
	Method, Name string // its route is /v1/NAME
	Summary      string
	Takes        Takes
	In, Out      reflect.Type
	Field        string           // if set, the JSON answer is an object that holds Out under this name
	Key          func(any) string // if set, Out is a list that is sent in pages, and this names an item
	Lengthy      bool             // its cost grows with a whole scope
}

// LengthyTimeout is how long a server works on a lengthy operation.
const LengthyTimeout = time.Hour

// IsDownload reports whether the answer is a file.
func (op *Spec) IsDownload() bool { return op.Out == reflect.TypeFor[io.Writer]() }

// Takes says how much of a [View] an operation heeds.
type Takes int

// The parts of a view.
const (
	NoView Takes = iota
	OneScope
	SomeScopes
	WholeView
)

// An Op is an operation with one answer.
type Op[In, Out any] struct{ *Spec }

// Call runs the operation.
func (op Op[In, Out]) Call(ctx context.Context, s Service, view View, in In) (out Out, _ error) {
	err := s.Call(ctx, op.Spec, view, in, &out)
	return out, err
}

// A List is an operation whose answer may be long.
type List[In, Item any] struct{ Op[In, []Item] }

// Each yields what Call returns, and does not hold the store meanwhile.
func (op List[In, Item]) Each(ctx context.Context, s Service, view View, in In) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		for found, err := range s.Each(ctx, op.Spec, view, in) {
			if item, _ := found.(Item); !yield(item, err) {
				return
			}
		}
	}
}

// A Download is an operation that writes a file.
type Download[In any] struct{ *Spec }

// Copy runs the operation, and does not hold the store while it writes to w.
func (op Download[In]) Copy(ctx context.Context, s Service, view View, in In, w io.Writer) error {
	return s.Call(ctx, op.Spec, view, in, w)
}

// Nothing is the request of an operation that needs no more than a view.
type Nothing struct{}

// A Redactor is a request that carries text. A client sends what Redacted returns in its place.
type Redactor interface{ Redacted(redact.Policy) any }

// Fields returns the fields that a request has in JSON.
func Fields(request reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(request), func(f reflect.StructField) bool {
		return f.Anonymous || !f.IsExported()
	})
}

// ErrServerFailed is a server's own fault. It may pass, or may come of one request alone.
var ErrServerFailed = errors.New("the server failed")

type option func(*Spec)

func takes(part Takes) option   { return func(op *Spec) { op.Takes = part } }
func under(field string) option { return func(op *Spec) { op.Field = field } }
func lengthy(op *Spec)          { op.Lengthy = true }

// get declares a read, which takes a whole view.
func get[In, Out any](name, summary string, options ...option) Op[In, Out] {
	return declare[In, Out](&Spec{Method: http.MethodGet, Name: name, Summary: summary, Takes: WholeView}, options)
}

// post declares a change, which takes scopes, or a read whose words must stay out of the URL.
func post[In, Out any](name, summary string, options ...option) Op[In, Out] {
	return declare[In, Out](&Spec{Method: http.MethodPost, Name: name, Summary: summary, Takes: SomeScopes}, options)
}

// list declares a read that is sent in pages.
func list[In, Item any](name, summary, field string, key func(Item) string) List[In, Item] {
	op := get[In, []Item](name, summary, under(field))
	op.Key = func(item any) string { return key(item.(Item)) }
	return List[In, Item]{op}
}

func declare[In, Out any](op *Spec, options []option) Op[In, Out] {
	op.In, op.Out = reflect.TypeFor[In](), reflect.TypeFor[Out]()
	for _, set := range options {
		set(op)
	}
	All = append(All, op)
	return Op[In, Out]{op}
}
