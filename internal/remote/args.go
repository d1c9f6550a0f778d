package remote

import (
	"fmt"
	"maps"
	"net/url"
	"reflect"
)

// Args are the arguments of a route. One that has its zero value is left out, unless it is given by a pointer.
type Args map[string]any

// With returns the arguments of both.
func (a Args) With(more Args) Args {
	all := Args{}
	maps.Copy(all, a)
	maps.Copy(all, more)
	return all
}

func (a Args) given() Args {
	given := a.With(nil)
	maps.DeleteFunc(given, func(_ string, value any) bool { return reflect.ValueOf(value).IsZero() })
	return given
}

func (a Args) query() string {
	query := url.Values{}
	for name, given := range a.given() {
		value := reflect.Indirect(reflect.ValueOf(given))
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
