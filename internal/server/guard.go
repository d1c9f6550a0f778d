package server

import (
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
)

// An access says who may call a route.
type access int

const (
	private access = iota
	public         // it holds nothing of the memory, so it needs no token, and a link may lead to it
)

func checkAddress(addr string, guarded bool) error {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return fmt.Errorf("%w: %q is not HOST:PORT, such as 127.0.0.1:8080", graph.ErrInvalid, addr)
	}
	if !guarded && !config.IsLoopback(addr) {
		return fmt.Errorf("%w: other machines could reach %s: listen on 127.0.0.1, set YORE_TOKEN to a long secret, "+
			"or issue a token for the database with yore token", graph.ErrInvalid, addr)
	}
	return nil
}

// checkHost keeps out a page whose own name was pointed at this machine. Such a page has no token.
func checkHost(r *http.Request) error {
	if !config.IsLoopback(r.Host) {
		return refuse(http.StatusForbidden, "the Host %.100q is not this machine: call 127.0.0.1 or localhost", r.Host)
	}
	return nil
}

// checkSite keeps out the pages of other sites that are open in the user's browser.
func checkSite(r *http.Request, level access) error {
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host) {
			return refuse(http.StatusForbidden, "pages from the Origin %.100q may not call this server", origin)
		}
	}
	if site := r.Header.Get("Sec-Fetch-Site"); level == private && (site == "cross-site" || site == "same-site") {
		return refuse(http.StatusForbidden, "pages of other sites may not call this server")
	}
	return nil
}

var errTooLarge = refuse(http.StatusRequestEntityTooLarge,
	"the body is over the limit of %d MiB: send it in parts", maxBodyBytes>>20)

func checkSize(r *http.Request) error {
	if r.ContentLength > maxBodyBytes {
		return errTooLarge
	}
	return nil
}
