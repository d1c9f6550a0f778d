package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/spill"
)

// A route is one path of the API. Its handler and its description both come from the types of its request and answer.
type route struct {
	method, path, summary string
	access                access
	lengthy               bool
	in, out               *jsonschema.Schema
	serve                 handler
}

// A file is an answer that is sent as it is.
type file struct {
	mediaType string
	content   []byte
}

// A download is an answer of any size, to be saved.
type download struct {
	mediaType string
	content   *spill.Buffer
}

func (d download) send(w http.ResponseWriter) {
	defer d.content.Close()
	allowWriting(w, requestTimeout+time.Duration(d.content.Size()>>20)*time.Second) // a client must take 1 MiB a second
	w.Header().Set("Content-Disposition", "attachment")
	w.Header().Set("Content-Type", d.mediaType)
	w.Header().Set("Content-Length", strconv.FormatInt(d.content.Size(), 10))
	_, _ = d.content.WriteTo(w) // the client can tell by the length that it was cut short
}

// get returns a route about the server itself, which takes no arguments.
func get[Out any](path, summary string, do func(*caller, context.Context) (Out, error)) route {
	nothing := reflect.TypeFor[ops.Nothing]()
	return route{
		method: http.MethodGet, path: path, summary: summary, in: schemaOf(nothing), out: schemaOf(reflect.TypeFor[Out]()),
	}.serving(nothing, func(ctx context.Context, c *caller, _ reflect.Value) (any, error) { return do(c, ctx) })
}

func (r route) public() route {
	r.access = public
	return r
}

// timeout is how long the server works on one request.
func (r route) timeout() time.Duration {
	if r.lengthy {
		return ops.LengthyTimeout
	}
	return requestTimeout
}

// serving gives r the handler that decodes arguments of a type, and writes what do makes of them.
func (r route) serving(argsType reflect.Type, do func(context.Context, *caller, reflect.Value) (any, error)) route {
	in, read := r.in, fromQuery
	if r.method == http.MethodPost {
		read = fromBody
	}
	r.serve = func(c *caller, w http.ResponseWriter, r *http.Request) error {
		data, err := read(r, in)
		if err != nil {
			return err
		}
		args := reflect.New(argsType)
		if err := decode(data, in, args.Interface()); err != nil {
			return err
		}
		answer, err := do(r.Context(), c, args.Elem())
		if err != nil {
			return err
		}
		switch answer := answer.(type) {
		case download:
			answer.send(w)
		case file:
			write(w, http.StatusOK, answer)
		default:
			return writeJSON(w, http.StatusOK, answer)
		}
		return nil
	}
	return r
}

func fromBody(r *http.Request, _ *jsonschema.Schema) ([]byte, error) {
	if r.URL.RawQuery != "" { // a scope there that went unheeded would send a write astray
		return nil, invalidf("%s takes its arguments in the body, and none in the URL", r.URL.Path)
	}
	data, err := io.ReadAll(r.Body)
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, errTooLarge
	}
	return data, err
}

func fromQuery(r *http.Request, schema *jsonschema.Schema) ([]byte, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, invalidf("the URL's query is malformed: %w", err)
	}
	args := map[string]any{}
	for name, values := range query {
		property := schema.Properties[name]
		if property == nil {
			return nil, invalidf("there is no parameter %.100q: %s takes %q", name, r.URL.Path, schema.PropertyOrder)
		}
		if args[name], err = parameter(property.Type, values); err != nil {
			return nil, invalidf("%s must be one %s, and is %.100q", name, property.Type, strings.Join(values, ", "))
		}
	}
	return json.Marshal(args)
}

// parameter reads the values of a query parameter. A bare name switches a flag on, and is otherwise as if left out.
func parameter(kind string, values []string) (any, error) {
	switch {
	case kind == "array":
		return values, nil
	case len(values) > 1:
		return nil, errors.New("repeated")
	case kind == "boolean" && values[0] == "":
		return true, nil
	case kind == "boolean":
		return strconv.ParseBool(values[0])
	case values[0] == "":
		return nil, nil
	case kind == "integer":
		return strconv.Atoi(values[0])
	}
	return values[0], nil
}

// decode refuses unknown fields, since a misspelt as_of or dry_run would otherwise do something else in silence.
func decode(data []byte, schema *jsonschema.Schema, args any) error {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return invalidf("the body is not JSON: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(args)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return invalidf("%s cannot be a JSON %s: see /openapi.json", cmp.Or(field, "the body"), mismatch.Value)
	} else if err != nil {
		return invalidf("%.200s: the fields are %q", strings.TrimPrefix(err.Error(), "json: "), schema.PropertyOrder)
	}
	return checkRequired(data, schema.Required)
}

func checkRequired(data []byte, required []string) error {
	if len(required) == 0 {
		return nil
	}
	var given map[string]any
	if err := json.Unmarshal(data, &given); err != nil {
		return err
	}
	absent := func(name string) bool { return given[name] == nil || given[name] == "" }
	if i := slices.IndexFunc(required, absent); i >= 0 {
		return invalidf("%s is required", required[i])
	}
	return nil
}

func writeJSON(w http.ResponseWriter, status int, body any) error {
	data, err := json.Marshal(body)
	if err == nil {
		write(w, status, file{jsonType, append(data, '\n')})
	}
	return err
}

func write(w http.ResponseWriter, status int, f file) {
	w.Header().Set("Content-Type", f.mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(f.content)))
	w.WriteHeader(status)
	_, _ = w.Write(f.content) // if the client has gone, there is no one to tell
}
