package server

import (
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

// components are the types that the description names, each with the type that gives its form.
var components = []struct {
	name      string
	typ, form reflect.Type
}{
	{"Fact", reflect.TypeFor[graph.Fact](), reflect.TypeFor[graph.FactJSON]()},
	{"Result", reflect.TypeFor[query.Result](), nil},
	{"Episode", reflect.TypeFor[graph.Episode](), nil},
	{"Claim", reflect.TypeFor[graph.Claim](), nil},
	{"Receipt", reflect.TypeFor[ops.Receipt](), nil},
	{"Error", reflect.TypeFor[failure](), nil},
}

func ref(name string) *jsonschema.Schema {
	return &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}

// schemaOf describes the JSON of t, and refers to the components by name.
func schemaOf(t reflect.Type) *jsonschema.Schema { return infer(t, nil) }

// infer is schemaOf, but spells out the component whose type is spelt.
func infer(t, spelt reflect.Type) *jsonschema.Schema {
	oneOrMany := []*jsonschema.Schema{ref("Episode"), {Type: "array", Items: ref("Episode")}}
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[temporal.Date](): {Type: "string", Description: "a year, a month, a day or a time"},
		reflect.TypeFor[ops.Episodes]():  {OneOf: oneOrMany},
		reflect.TypeFor[download]():      {Type: "string"},
		reflect.TypeFor[file]():          {Type: "string"},
	}
	for _, c := range components {
		if c.typ != spelt {
			known[c.typ] = ref(c.name)
		}
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		panic(err) // t is a type in the table of routes, which every test builds
	}
	tighten(schema)
	return schema
}

// tighten takes back the nulls that inference allows and the API never writes: for a list, and for a field that is
// left out when it is empty.
func tighten(schema *jsonschema.Schema) {
	if schema.Items != nil {
		dropNull(schema)
		tighten(schema.Items)
	}
	for name, property := range schema.Properties {
		if !slices.Contains(schema.Required, name) {
			dropNull(property)
		}
		tighten(property)
	}
}

func dropNull(schema *jsonschema.Schema) {
	for _, kind := range schema.Types {
		if kind != "null" {
			schema.Type = kind
		}
	}
	schema.Types = nil
}
