package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
)

// statusHungUp is for the log and the metrics, where a caller who left is no fault of the server's.
const statusHungUp = 499

// codes names each status that an error can have.
var codes = map[int]string{
	http.StatusBadRequest:            "invalid",
	http.StatusUnauthorized:          "unauthorized",
	http.StatusForbidden:             "forbidden",
	http.StatusNotFound:              "not_found",
	http.StatusMethodNotAllowed:      "method_not_allowed",
	http.StatusRequestEntityTooLarge: "too_large",
	http.StatusTooManyRequests:       "rate_limited",
	statusHungUp:                     "hung_up",
	http.StatusInternalServerError:   "internal",
	http.StatusServiceUnavailable:    "busy",
	http.StatusGatewayTimeout:        "timeout",
}

// unreachable is the other code of a 503.
const unreachable = "unreachable"

// faults has the words for each code of a fault, for those who may not see the cause.
var faults = map[string]string{
	"internal":  "the server failed: tell whoever runs it",
	"busy":      "the store is busy: try again",
	"hung_up":   "the request was cancelled",
	"timeout":   "the request took too long: ask for less",
	unreachable: "the server cannot reach its database, and a write may or may not be in: try again",
}

// A failure is the body of every error.
type failure struct {
	Error struct {
		Code    string `json:"code"    jsonschema:"for programs, such as invalid, not_found or busy"`
		Message string `json:"message" jsonschema:"for people"`
	} `json:"error"`
}

// A refusal is an error that knows its status.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func invalidf(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

func statusOf(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	} else if _, ok := errors.AsType[excess](err); ok {
		return http.StatusTooManyRequests
	}
	switch {
	case errors.Is(err, context.Canceled):
		return statusHungUp
	case errors.Is(err, graph.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, graph.ErrInvalid):
		return http.StatusBadRequest
	case errors.Is(err, graph.ErrUnauthorized):
		return http.StatusUnauthorized
	case errors.Is(err, graph.ErrForbidden):
		return http.StatusForbidden
	case errors.Is(err, graph.ErrBusy), errors.Is(err, graph.ErrUnreachable):
		return http.StatusServiceUnavailable
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, os.ErrDeadlineExceeded):
		return http.StatusGatewayTimeout
	}
	return http.StatusInternalServerError
}

func codeOf(err error) string {
	if errors.Is(err, graph.ErrUnreachable) {
		return unreachable
	}
	return codes[statusOf(err)]
}

func (c *caller) writeError(w http.ResponseWriter, err error) {
	status := statusOf(err)
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	if e, ok := errors.AsType[excess](err); ok {
		w.Header().Set("Retry-After", fmt.Sprint(e.seconds))
	}
	var body failure
	body.Error.Code, body.Error.Message = codeOf(err), fmt.Sprintf("%.1000s", redact.Error(c.explain(err)))
	_ = writeJSON(w, status, body) // two strings always encode
}
