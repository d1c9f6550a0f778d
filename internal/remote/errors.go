package remote

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

const maxErrorBytes = 16 << 10

// kinds maps the statuses of a server's errors back to what they stand for.
var kinds = map[int]error{
	http.StatusBadRequest:            graph.ErrInvalid,
	http.StatusRequestEntityTooLarge: graph.ErrInvalid,
	http.StatusUnauthorized:          graph.ErrUnauthorized,
	http.StatusForbidden:             graph.ErrForbidden,
	http.StatusNotFound:              graph.ErrNotFound,
	http.StatusTooManyRequests:       graph.ErrBusy,
	http.StatusInternalServerError:   ops.ErrServerFailed,
	http.StatusBadGateway:            graph.ErrUnreachable,
	http.StatusServiceUnavailable:    graph.ErrUnreachable,
	http.StatusGatewayTimeout:        graph.ErrUnreachable,
}

// A failure is of a kind without naming it, since its own words say more.
type failure struct {
	kind    error
	message string
}

func (f failure) Error() string { return f.message }
func (f failure) Unwrap() error { return f.kind }

func failf(kind error, format string, args ...any) error {
	return failure{kind, fmt.Sprintf(format, args...)}
}

func (c *Client) unreachable(cause error) error {
	if errors.Is(cause, context.Canceled) {
		return context.Canceled
	}
	if wrapped, ok := errors.AsType[*url.Error](cause); ok {
		cause = wrapped.Err // its URL holds what was asked
	}
	advice := "check the URL and the network"
	if errors.As(cause, new(x509.UnknownAuthorityError)) {
		advice = "add the authority that signed its certificate to those that this machine trusts"
	}
	if slow, ok := errors.AsType[net.Error](cause); ok && slow.Timeout() {
		cause = errors.New("no answer in time")
	}
	return failf(graph.ErrUnreachable, "the server %s cannot be reached (%v): %s", c.base, cause, advice)
}

func (c *Client) refusal(response *http.Response) error {
	var body struct{ Error struct{ Message string } }
	_ = json.NewDecoder(io.LimitReader(response.Body, maxErrorBytes)).Decode(&body) // a proxy's page leaves it empty
	status, message := response.StatusCode, body.Error.Message
	switch kind := kinds[status]; {
	case status == http.StatusUnauthorized && c.token == "":
		return failf(kind, "%s needs a token: set YORE_TOKEN, or in the settings file token_file with this URL as db", c.base)
	case status == http.StatusUnauthorized:
		return failf(kind, "%s does not accept the token, which is unknown or revoked: ask for a new one", c.base)
	case errors.Is(kind, graph.ErrUnreachable), errors.Is(kind, graph.ErrBusy):
		return failf(kind, "the server %s cannot answer now (%s): try again", c.base, cmp.Or(message, response.Status))
	case errors.Is(kind, ops.ErrServerFailed):
		return failf(kind, "%s: %s", c.base, cmp.Or(message, response.Status))
	case status/100 == 3:
		return fmt.Errorf("%s redirects to %.200s, and a token follows no redirect: give the server's own URL",
			c.base, response.Header.Get("Location"))
	case message == "":
		return fmt.Errorf("%s answered %s, and not as a yore server does: check the URL", c.base, response.Status)
	case kind == nil:
		return fmt.Errorf("the server %s failed: %s", c.base, message)
	default:
		return failure{kind, message}
	}
}
