package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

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

// decode reads a tool's arguments. Unlike the SDK's check, it takes null for an argument left out, as models often
// write it, and its error shows the right form.
func decode[Args any](raw json.RawMessage, schema *jsonschema.Schema) (args Args, project string, err error) {
	if len(raw) == 0 {
		return args, "", nil
	}
	var given any
	if json.Unmarshal(raw, &given) == nil {
		given = asMeant(given, schema)
		if fields, ok := given.(map[string]any); ok && schema.Properties[projectArgument] != nil {
			if project, ok = fields[projectArgument].(string); ok || fields[projectArgument] == nil {
				delete(fields, projectArgument)
			}
		}
		raw, _ = json.Marshal(given) // what was decoded encodes
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&args); err == nil {
		return args, project, nil
	}
	cause := strings.TrimPrefix(err.Error(), "json: ")
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		cause = strings.TrimSpace(mismatch.Field + " cannot be a JSON " + mismatch.Value)
	}
	return args, "", fmt.Errorf("%.200s: the arguments are %s", cause, form(schema))
}

// hostsArgument is one that Gemini CLI adds to every tool, to order its own calls, and passes on.
const hostsArgument = "wait_for_previous"

// asMeant unwraps the numbers, booleans, lists and objects that a host or a model has sent as JSON in a string.
func asMeant(value any, schema *jsonschema.Schema) any {
	if schema == nil || schema.Type == "string" {
		return value
	}
	if text, ok := value.(string); ok && text == "" {
		return nil
	} else if ok && json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = asMeant(value[i], schema.Items)
		}
	case map[string]any:
		delete(value, hostsArgument)
		for name := range value {
			value[name] = asMeant(value[name], schema.Properties[name])
		}
	}
	return value
}

// form writes a schema as, for one, {query: string, limit?: integer}.
func form(schema *jsonschema.Schema) string {
	if schema.Items != nil {
		return "[" + form(schema.Items) + "]"
	} else if schema.Properties == nil {
		return schema.Type
	}
	fields := make([]string, len(schema.PropertyOrder))
	for i, name := range schema.PropertyOrder {
		colon := "?: "
		if slices.Contains(schema.Required, name) {
			colon = ": "
		}
		fields[i] = name + colon + form(schema.Properties[name])
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
