package ollama

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
)

const defaultPort = "11434"

// parseHost reads the spellings that Ollama takes in OLLAMA_HOST. Where Ollama would fall back to its default port,
// this refuses, so that text never goes to a server that the user did not name.
func parseHost(given string) (*url.URL, error) {
	s := strings.TrimSpace(strings.Trim(strings.TrimSpace(given), `"'`))
	scheme, rest, explicit := strings.Cut(s, "://")
	port := map[string]string{"http": "80", "https": "443"}[scheme]
	if !explicit {
		scheme, rest, port = "http", s, defaultPort
	}
	address, path, _ := strings.Cut(rest, "/")
	host, written, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	port = cmp.Or(written, port)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || scheme != "http" && scheme != "https" {
		return nil, fmt.Errorf("cannot read the Ollama address %q: set OLLAMA_HOST to HOST:PORT or a URL", given)
	}
	// A server's OLLAMA_HOST is often the address that it binds, which cannot be dialled everywhere.
	switch host {
	case "", "0.0.0.0":
		host = "127.0.0.1"
	case "::":
		host = "::1"
	}
	return &url.URL{Scheme: scheme, Host: net.JoinHostPort(host, port), Path: path}, nil
}
