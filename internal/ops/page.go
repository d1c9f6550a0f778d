package ops

import (
	"cmp"
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/yore/yore/graph"
)

// The default and the most items on a page.
const (
	DefaultPage = 1000
	MaxPage     = 10_000
)

// A Page asks for a part of a list.
type Page struct {
	Limit  int    `json:"limit,omitempty"  jsonschema:"the most items; 1000 by default, and 10000 at most"`
	Cursor string `json:"cursor,omitempty" jsonschema:"the next of the page before"`
}

// A Sequel says where the next page begins.
type Sequel struct {
	Next string `json:"next,omitempty" jsonschema:"the cursor of the next page; absent on the last"`
}

// Cut returns the bounds of the page in a list of n items. A cursor names the item that comes next, so that writes
// between two pages shift nothing, and also its place, in case that item is gone.
func (p Page) Cut(n int, id func(int) string) (start, end int, next string, _ error) {
	if p.Limit < 0 || p.Limit > MaxPage {
		return 0, 0, "", graph.Invalidf("limit is %d, and must be from 1 to %d", p.Limit, MaxPage)
	}
	start, first, err := parseCursor(p.Cursor)
	if err != nil {
		return 0, 0, "", err
	}
	if start = min(start, n); p.Cursor != "" && (start == n || id(start) != first) {
		for i := range n {
			if id(i) == first {
				start = i
				break
			}
		}
	}
	if end = min(start+cmp.Or(p.Limit, DefaultPage), n); end < n {
		next = base64.RawURLEncoding.EncodeToString([]byte(strconv.Itoa(end) + " " + id(end)))
	}
	return start, end, next, nil
}

// Enough returns a test that is given the id of each item of a list in turn, and passes once [Page.Cut] needs no more.
func (p Page) Enough() func(id string) bool {
	_, first, _ := parseCursor(p.Cursor) // Cut reports a bad one
	begun, wanted := first == "", cmp.Or(p.Limit, DefaultPage)+1
	return func(id string) bool {
		if begun = begun || id == first; begun {
			wanted--
		}
		return wanted <= 0
	}
}

func parseCursor(cursor string) (place int, id string, _ error) {
	if cursor == "" {
		return 0, "", nil
	}
	text, notBase64 := base64.RawURLEncoding.DecodeString(cursor)
	number, id, _ := strings.Cut(string(text), " ")
	place, err := strconv.Atoi(number)
	if notBase64 != nil || err != nil || place < 0 {
		return 0, "", graph.Invalidf("the cursor is not the next of any page: leave it out to start again")
	}
	return place, id, nil
}

// OrEmpty keeps an empty list from being written as null.
func OrEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
