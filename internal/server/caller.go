package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/mcp"
	"github.com/yore/yore/internal/memory"
)

// A caller is whoever sent one request, and all that a handler has to work with.
type caller struct {
	memory *memory.Memory // as they may see it; nil until they are admitted, and on a public route
	token  *graph.Token   // nil for the operator
	mcp.Options
	Warn func(error)

	*common
	failure atomic.Pointer[error] // the last that was explained, which a tool does in a goroutine of its own
}

func (c *caller) isOperator() bool { return c.memory != nil && c.token == nil }

// A gate is the only holder of the operator's memory, and decides who gets what of it.
type gate struct {
	memory  *memory.Memory
	secret  string      // the operator's, if there is one
	closed  atomic.Bool // a token is needed, now and from now on
	limiter *limiter
}

var errNoToken = refuse(http.StatusUnauthorized,
	`send a token as "Authorization: Bearer TOKEN"; yore serve prints its own at the start`)

// admit gives c its memory. A token is looked up for every request, so that a revocation holds at once.
func (g *gate) admit(c *caller, r *http.Request) error {
	// A caller who hangs up must not escape the count of failures.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), requestTimeout)
	defer cancel()
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case !strings.EqualFold(scheme, "Bearer") || secret == "":
		if err := g.checkOpen(ctx); err != nil {
			return err
		} else if err := checkHost(r); err != nil {
			return err
		}
		c.memory = g.memory
	case g.isOperators(secret):
		c.memory = g.memory
	default:
		return g.admitHolder(ctx, c, secret, r.RemoteAddr)
	}
	return nil
}

func (g *gate) admitHolder(ctx context.Context, c *caller, secret, address string) (err error) {
	if c.token, err = g.limiter.allow(secret, address, time.Now()); err != nil {
		return err
	}
	memory, token, err := g.memory.As(ctx, secret)
	if err == nil {
		c.memory, c.token = memory, &token
		g.limiter.passed(secret, c.token, time.Now())
	} else if errors.Is(err, graph.ErrUnauthorized) {
		g.limiter.failed(secret, address, time.Now())
	}
	return err
}

func (g *gate) probe(ctx context.Context) error {
	_, err := g.memory.IsTeam(ctx)
	return err
}

// checkOpen refuses unless it is certain that no token is needed.
func (g *gate) checkOpen(ctx context.Context) error {
	if !g.closed.Load() {
		if team, err := g.memory.IsTeam(ctx); !team {
			return err
		}
		g.closed.Store(true)
	}
	return errNoToken
}

func (g *gate) isOperators(secret string) bool {
	given, wanted := sha256.Sum256([]byte(secret)), sha256.Sum256([]byte(g.secret)) // which hides the length too
	return g.secret != "" && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// takesTokens reports whether callers may come through a proxy, by names that we cannot know.
func (g *gate) takesTokens() bool { return g.secret != "" || g.memory.IsDatabase() }

// explain notes an error, and returns what c may know of it. A fault's words may hold the database's address or SQL.
func (c *caller) explain(err error) error {
	c.failure.Store(&err)
	status := statusOf(err)
	if _, ours := errors.AsType[refusal](err); ours || c.isOperator() || status < statusHungUp {
		return err
	}
	return refuse(status, "%s", faults[codeOf(err)])
}
