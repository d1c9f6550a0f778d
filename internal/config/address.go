package config

import (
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
