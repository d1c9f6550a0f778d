package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
)

// LargestPage is the most items that a server puts on a page.
const LargestPage = 10_000

// Each yields the items in one field of a route's answer, page after page.
func Each[T any](ctx context.Context, c *Client, route, field string, args Args) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for cursor, more := "", true; more; more = cursor != "" {
			items, next, err := page[T](ctx, c, route, field, args.With(Args{"limit": LargestPage, "cursor": cursor}))
			if cursor = next; err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}

// All returns what [Each] yields.
func All[T any](ctx context.Context, c *Client, route, field string, args Args) (all []T, _ error) {
	for item, err := range Each[T](ctx, c, route, field, args) {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

func page[T any](ctx context.Context, c *Client, route, field string, args Args) (items []T, next string, _ error) {
	answer, err := Get[map[string]json.RawMessage](ctx, c, route, args)
	if err != nil {
		return nil, "", err
	}
	if err = json.Unmarshal(answer[field], &items); err == nil && answer["next"] != nil {
		err = json.Unmarshal(answer["next"], &next)
	}
	if err != nil {
		return nil, "", fmt.Errorf("the answer is not that of a yore server: check the URL (%w)", err)
	}
	return items, next, nil
}
