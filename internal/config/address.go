package config

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// IsServer reports whether a store's location is a server's.
func IsServer(location string) bool {
	return strings.HasPrefix(location, "https://") || strings.HasPrefix(location, "http://")
}

// IsLoopback reports whether a host, with or without a port, is this machine. It asks no name server, since a foreign
// name can be pointed here.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	ip, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && ip.IsLoopback()
}

// Proxy is [http.ProxyFromEnvironment], but keeps every host that passes as this machine away from the proxy. The
// standard one exempts fewer spellings.
func Proxy(req *http.Request) (*url.URL, error) {
	if IsLoopback(req.URL.Host) {
		return nil, nil
	}
	return http.ProxyFromEnvironment(req)
}
