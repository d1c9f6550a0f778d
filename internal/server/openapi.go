package server

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	jsonType = "application/json"
	textType = "text/plain; charset=utf-8"
)

type object = map[string]any

// describe returns the API in OpenAPI 3.1.
func describe(routes []route) object {
	paths, schemas := object{}, object{}
	for _, r := range routes {
		paths[r.path] = object{strings.ToLower(r.method): r.operation()}
	}
	for _, c := range components {
		schemas[c.name] = infer(cmp.Or(c.form, c.typ), c.typ)
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "yore", "version": "1", "summary": "Memory that knows when things were true"},
		"paths":    paths,
		"security": []object{{"token": []string{}}, {}}, // a server for one person may ask for none
		"components": object{
			"schemas":         schemas,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
		},
	}
}

func (r route) operation() object {
	answer := content(jsonType, r.out)
	if r.out.Type == "string" { // a file
		answer = content(textType, r.out)
		answer[jsonType] = object{"schema": object{}}
	}
	op := object{
		"operationId": strings.NewReplacer("/", "_", ".", "_").Replace(strings.TrimPrefix(r.path, "/v1")[1:]),
		"summary":     r.summary,
		"responses": object{
			"200":     object{"description": "The answer", "content": answer},
			"default": object{"description": "An error", "content": content(jsonType, ref("Error"))},
		},
	}
	if r.access == public {
		op["security"] = []object{}
	}
	if r.method == http.MethodPost {
		op["requestBody"] = object{"required": true, "content": content(jsonType, r.in)}
	} else {
		op["parameters"] = parameters(r.in)
	}
	return op
}

func content(mediaType string, schema *jsonschema.Schema) object {
	return object{mediaType: object{"schema": schema}}
}

func parameters(args *jsonschema.Schema) []object {
	list := []object{}
	for _, name := range args.PropertyOrder {
		list = append(list, object{
			"name": name, "in": "query", "schema": args.Properties[name],
			"required": slices.Contains(args.Required, name),
		})
	}
	return list
}
