package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"reflect"

	"github.com/yore/yore/internal/ops"
)

// Call implements [ops.Service].
func (c *Client) Call(ctx context.Context, op *ops.Spec, view ops.View, in, out any) error {
	args, err := c.argsOf(ctx, op, view, in)
	switch {
	case err != nil:
		return err
	case op.IsDownload():
		return c.send(ctx, op, args, func(body io.Reader) error {
			_, err := io.Copy(out.(io.Writer), body)
			return err
		})
	case op.Key == nil:
		_, err := c.answer(ctx, op, args, out)
		return err
	}
	all := reflect.ValueOf(out).Elem()
	return c.eachPage(ctx, op, args, func(page reflect.Value) bool {
		all.Set(reflect.AppendSlice(all, page))
		return true
	})
}

// Each implements [ops.Service].
func (c *Client) Each(ctx context.Context, op *ops.Spec, view ops.View, in any) iter.Seq2[any, error] {
	return func(yield func(any, error) bool) {
		args, err := c.argsOf(ctx, op, view, in)
		if err == nil {
			err = c.eachPage(ctx, op, args, func(page reflect.Value) bool {
				for _, item := range page.Seq2() {
					if !yield(item.Interface(), nil) {
						return false
					}
				}
				return true
			})
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (c *Client) eachPage(ctx context.Context, op *ops.Spec, args args, visit func(reflect.Value) bool) error {
	for args["limit"] = ops.MaxPage; ; {
		page := reflect.New(op.Out)
		next, err := c.answer(ctx, op, args, page.Interface())
		if err != nil || !visit(page.Elem()) || next == "" {
			return err
		}
		args["cursor"] = next
	}
}

// answer decodes the answer to one request into out, and returns the cursor of the next page if there is one.
func (c *Client) answer(ctx context.Context, op *ops.Spec, args args, out any) (next string, _ error) {
	err := c.send(ctx, op, args, func(body io.Reader) error {
		data, err := io.ReadAll(body)
		if err != nil {
			return err
		}
		if next, err = decode(data, op.Field, out); err != nil {
			return fmt.Errorf("the answer is not that of a yore server: check the URL (%w)", err)
		}
		return nil
	})
	return next, err
}

func decode(data []byte, field string, out any) (next string, err error) {
	if field == "" {
		return "", json.Unmarshal(data, out)
	}
	var fields map[string]json.RawMessage
	if err = json.Unmarshal(data, &fields); err == nil && fields["next"] != nil {
		err = json.Unmarshal(fields["next"], &next)
	}
	return next, cmp.Or(err, json.Unmarshal(fields[field], out))
}
