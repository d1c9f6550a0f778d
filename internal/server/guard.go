package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/yore/yore"
)

// An access says who may call a route.
type access int

const (
	private access = iota
	public         // it holds nothing of the memory, so it needs no token, and a link may lead to it
)

func checkAddress(addr, token string) error {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return fmt.Errorf("%w: %q is not HOST:PORT, such as 127.0.0.1:8080", yore.ErrInvalid, addr)
	}
	if token == "" && !isLoopback(addr) {
		return fmt.Errorf("%w: other machines could reach %s: listen on 127.0.0.1, or set YORE_TOKEN to a long secret",
			yore.ErrInvalid, addr)
	}
	return nil
}

// isLoopback reports whether a host, with or without a port, is this machine. It asks no name server, since a foreign
// name can be pointed here.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	ip, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && ip.IsLoopback()
}

// checkSite keeps out the pages of other sites that are open in the user's browser.
func (s *server) checkSite(r *http.Request, level access) error {
	if !s.anyHost && !isLoopback(r.Host) {
		return refuse(http.StatusForbidden, "the Host %.100q is not this machine: call 127.0.0.1 or localhost", r.Host)
	}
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

func (s *server) checkToken(r *http.Request, level access) error {
	if s.Token == "" || level == public {
		return nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.Token)) // which hides the length too
	if subtle.ConstantTimeCompare(given[:], wanted[:]) == 1 && strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	return refuse(http.StatusUnauthorized, `send the server's YORE_TOKEN as "Authorization: Bearer TOKEN"`)
}

var errTooLarge = refuse(http.StatusRequestEntityTooLarge,
	"the body is over the limit of %d MiB: send it in parts", maxBodyBytes>>20)

func checkSize(r *http.Request) error {
	if r.ContentLength > maxBodyBytes {
		return errTooLarge
	}
	return nil
}
