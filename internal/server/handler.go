package server

import (
	"cmp"
	"context"
	"net/http"
	"time"
)

const (
	maxBodyBytes   = 32 << 20
	requestTimeout = time.Minute // to send a request, again to work on it, and again to take the answer
)

// A handler leaves the writing of its error to the server.
type handler func(*caller, http.ResponseWriter, *http.Request) error

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, r := range append(s.allRoutes(),
		route{method: http.MethodPost, path: "/mcp", serve: serveTools(s.Options.Options)},
		route{method: http.MethodGet, path: "/{$}", serve: serveViewer, access: public},
		route{path: "/", serve: noRoute, access: public},
	) {
		mux.Handle(r.path, s.handle(r))
	}
	return mux
}

func noRoute(_ *caller, _ http.ResponseWriter, r *http.Request) error {
	return refuse(http.StatusNotFound, "there is no route %.100q: /openapi.json lists them", r.URL.Path)
}

// handle answers a request within the limits of size and time, and tells the monitor.
func (s *server) handle(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")

		s.Monitor.inFlight.Inc()
		defer s.Monitor.inFlight.Dec()
		began, answer := time.Now(), &recorder{w, http.StatusOK}
		c := &caller{Options: s.Options.Options, Warn: s.Monitor.Warn, common: s.common}
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		err := s.admit(c, route, r)
		if err == nil {
			limit := route.timeout()
			allowWriting(w, limit+requestTimeout)
			ctx, cancel := context.WithTimeout(r.Context(), limit)
			defer cancel()
			err = route.only(c, answer, r.WithContext(ctx))
		}
		if err != nil {
			c.writeError(answer, err)
		}
		s.Monitor.answered(series{route.path, answer.status}, c, time.Since(began))
	}
}

func (s *server) admit(c *caller, route route, r *http.Request) error {
	switch err := cmp.Or(checkSite(r, route.access), checkSize(r)); {
	case err != nil:
		return err
	case route.access == private:
		return s.gate.admit(c, r)
	case s.gate.takesTokens():
		return nil
	}
	return checkHost(r)
}

// only serves the route's own method, if it has one.
func (r route) only(c *caller, w http.ResponseWriter, req *http.Request) error {
	if r.method == "" || r.method == req.Method || r.method == http.MethodGet && req.Method == http.MethodHead {
		return r.serve(c, w, req)
	}
	w.Header().Set("Allow", r.method)
	return refuse(http.StatusMethodNotAllowed, "%s takes %s only", req.URL.Path, r.method)
}

func allowWriting(w http.ResponseWriter, within time.Duration) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(within)) // a connection that is gone needs none
}
