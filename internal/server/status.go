package server

import (
	"context"
	"sync"
)

type health struct {
	Status  string `json:"status"`
	Version string `json:"version"`
}

// allRoutes adds the routes about the server itself.
func (s *server) allRoutes() []route {
	var all []route
	description := sync.OnceValue(func() object { return describe(all) })
	all = append(routes(),
		get("/healthz", "Say that the server is up", (*caller).health).public(),
		get("/openapi.json", "Describe this API", func(*caller, context.Context, struct{}) (object, error) {
			return description(), nil
		}).public(),
	)
	return all
}

func (c *caller) health(context.Context, struct{}) (health, error) {
	return health{"ok", c.Version}, nil
}
