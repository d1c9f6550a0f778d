package server

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/yore/yore"
)

const (
	defaultPage = 1000
	maxPage     = 10_000
)

type pageArgs struct {
	Limit  int    `json:"limit,omitempty"  jsonschema:"the most items; 1000 by default, and 10000 at most"`
	Cursor string `json:"cursor,omitempty" jsonschema:"the next of the page before"`
}

type sequel struct {
	Next string `json:"next,omitempty" jsonschema:"the cursor of the next page; absent on the last"`
}

type factPage struct {
	Facts []yore.Fact `json:"facts"`
	sequel
}

func (a pageArgs) pageOf(facts []yore.Fact, err error) (page factPage, _ error) {
	if err == nil {
		page.Facts, page.Next, err = cut(facts, a, func(f yore.Fact) string { return f.ID })
	}
	return page, err
}

// cut returns one page of items. A cursor names the item that comes next, so that writes between two pages shift
// nothing, and also its place, in case that item is gone.
func cut[T any](items []T, args pageArgs, id func(T) string) (page []T, next string, err error) {
	if args.Limit < 0 || args.Limit > maxPage {
		return nil, "", invalidf("limit is %d, and must be from 1 to %d", args.Limit, maxPage)
	}
	start, first, err := parseCursor(args.Cursor)
	if err != nil {
		return nil, "", err
	}
	start = min(start, len(items))
	if start == len(items) || id(items[start]) != first {
		if moved := slices.IndexFunc(items, func(item T) bool { return id(item) == first }); moved >= 0 {
			start = moved
		}
	}
	end := min(start+cmp.Or(args.Limit, defaultPage), len(items))
	if end < len(items) {
		next = base64.RawURLEncoding.EncodeToString([]byte(strconv.Itoa(end) + " " + id(items[end])))
	}
	return orEmpty(items[start:end]), next, nil
}

func parseCursor(cursor string) (place int, id string, _ error) {
	if cursor == "" {
		return 0, "", nil
	}
	text, notBase64 := base64.RawURLEncoding.DecodeString(cursor)
	number, id, _ := strings.Cut(string(text), " ")
	place, err := strconv.Atoi(number)
	if notBase64 != nil || err != nil || place < 0 {
		return 0, "", invalidf("the cursor is not the next of any page: leave it out to start again")
	}
	return place, id, nil
}

// orEmpty keeps an empty list from being written as null.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
