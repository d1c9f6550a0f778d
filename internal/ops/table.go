package ops

import (
	"context"
	"fmt"
	"io"
	"iter"
	"reflect"
)

// A Table holds the methods of S that run operations.
type Table[S any] struct {
	call map[*Spec]func(s S, ctx context.Context, view View, in, out any) error
	each map[*Spec]func(s S, ctx context.Context, view View, in any) iter.Seq2[any, error]
}

// A Handler is one entry of a [Table].
type Handler[S any] func(Table[S])

// NewTable returns a table of handlers.
func NewTable[S any](handlers ...Handler[S]) Table[S] {
	t := Table[S]{
		map[*Spec]func(S, context.Context, View, any, any) error{},
		map[*Spec]func(S, context.Context, View, any) iter.Seq2[any, error]{},
	}
	for _, enter := range handlers {
		enter(t)
	}
	return t
}

// On has do run an operation.
func On[S, In, Out any](op Op[In, Out], do func(S, context.Context, View, In) (Out, error)) Handler[S] {
	return func(t Table[S]) {
		t.call[op.Spec] = func(s S, ctx context.Context, view View, in, out any) (err error) {
			*out.(*Out), err = do(s, ctx, view, in.(In))
			return err
		}
	}
}

// OnEach has do stream a list that is asked for item by item.
func OnEach[S, In, Item any](op List[In, Item], do func(S, context.Context, View, In) iter.Seq2[Item, error]) Handler[S] {
	return func(t Table[S]) {
		t.each[op.Spec] = func(s S, ctx context.Context, view View, in any) iter.Seq2[any, error] {
			return func(yield func(any, error) bool) {
				do(s, ctx, view, in.(In))(func(item Item, err error) bool { return yield(item, err) })
			}
		}
	}
}

// OnCopy has do write a download.
func OnCopy[S, In any](op Download[In], do func(S, context.Context, View, In, io.Writer) error) Handler[S] {
	return func(t Table[S]) {
		t.call[op.Spec] = func(s S, ctx context.Context, view View, in, out any) error {
			return do(s, ctx, view, in.(In), out.(io.Writer))
		}
	}
}

// Has reports whether op has a handler.
func (t Table[S]) Has(op *Spec) bool { return t.call[op] != nil }

// Call is that of a [Service].
func (t Table[S]) Call(ctx context.Context, s S, op *Spec, view View, in, out any) error {
	if !t.Has(op) {
		return fmt.Errorf("a bug in yore: the operation %s has no handler", op.Name)
	}
	return t.call[op](s, ctx, view, in, out)
}

// Each is that of a [Service]. A list that cannot be streamed is gathered first.
func (t Table[S]) Each(ctx context.Context, s S, op *Spec, view View, in any) iter.Seq2[any, error] {
	if stream := t.each[op]; stream != nil {
		return stream(s, ctx, view, in)
	}
	return func(yield func(any, error) bool) {
		items := reflect.New(op.Out)
		if err := t.Call(ctx, s, op, view, in, items.Interface()); err != nil {
			yield(nil, err)
			return
		}
		for _, item := range items.Elem().Seq2() {
			if !yield(item.Interface(), nil) {
				return
			}
		}
	}
}
