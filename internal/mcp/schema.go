package mcp

import "github.com/google/jsonschema-go/jsonschema"

// schemaOf describes a tool's arguments. It gives each one type, where the SDK would let a list be null as well: some
// models' APIs refuse a union of types.
func schemaOf[Args any]() *jsonschema.Schema {
	schema, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // Args is one of this package's structs
	}
	for _, property := range schema.Properties {
		if property.Items != nil {
			property.Type, property.Types = "array", nil
		}
	}
	return schema
}
