package server

import (
	"context"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/yore/yore/internal/mcp"
)

// serveTools returns the handler of MCP. One server of tools answers everyone, each from their own memory.
func serveTools(opts mcp.Options) handler {
	type key struct{}
	tools := mcp.NewSharedServer(opts, func(ctx context.Context) mcp.Call { return ctx.Value(key{}).(mcp.Call) })
	streamable := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools },
		&sdk.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true,
			DisableLocalhostProtection: true, // the gate has checked the Host of a request that has no token
		})
	return func(c *caller, w http.ResponseWriter, r *http.Request) error {
		call := mcp.Call{Context: r.Context(), Memory: c.memory, Explain: c.explain}
		streamable.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), key{}, call)))
		return nil
	}
}
