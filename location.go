package yore

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/postgres"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/remote"
	"github.com/yore/yore/internal/sidecar"
)

var errNoState = errors.New("a capture needs a folder on this machine: set HOME, and do not open the memory as stateless")

// A location is where a memory's store is.
type location struct {
	store     graph.Store
	name      string // with no secret in it
	statePath string // what this machine's own files about the store begin with; empty if it keeps none

	server *remote.Client // nil unless it is a server
	sender string         // a hash of the token for it
}

func locationOf(at string, opts Options) location {
	scheme, _, isURL := strings.Cut(at, "://")
	if !isURL {
		return location{store: bolt.New(at), name: at, statePath: at}
	}
	found := location{name: strings.TrimRight(withoutSecrets(at), "/")}
	if !opts.Stateless {
		found.statePath, _ = config.DataPath("remote/" + sidecar.Key(found.name))
	}
	switch scheme {
	case "postgres", "postgresql":
		found.store = postgres.New(at)
	case "https", "http":
		found.server, found.sender = remote.New(at, opts.Token, opts.AllowHTTP), sidecar.Key(opts.Token)
		found.store = graph.Absent(needsStore("this", found.name))
	default:
		found.store = graph.Absent(fmt.Errorf("%w: a store cannot be at a %.20s URL: "+
			"give a path, a postgres URL, or a server's https URL", ErrInvalid, scheme))
	}
	return found
}

// withoutSecrets drops a URL's password and its query, which may hold another.
func withoutSecrets(address string) string {
	u, err := url.Parse(address)
	// An @ after the host may end a password with a bare / or #, which the parser took for a port and a path.
	if err != nil || strings.Contains(u.Path+u.Fragment, "@") {
		scheme, _, _ := strings.Cut(address, "://")
		return scheme + "://…"
	}
	if u.RawQuery, u.Fragment = "", ""; u.User != nil {
		u.User = url.User(u.User.Username())
	}
	return u.String()
}

// Location returns the path or the URL that m was opened with, without any password.
func (m *Memory) Location() string { return m.name }

// File returns the path of m's store, or "" if that is no file.
func (m *Memory) File() string {
	if _, ok := m.store.(*bolt.Store); ok {
		return m.name
	}
	return ""
}

func (m *Memory) sidecar() sidecar.Folder { return sidecar.Dir(m.statePath) }

// inFile returns the store for an action that only a file needs.
func (m *Memory) inFile(action string) (*bolt.Store, error) {
	if file, ok := m.store.(*bolt.Store); ok {
		return file, nil
	} else if m.server != nil {
		return nil, needsStore(action, m.name)
	}
	return nil, fmt.Errorf("%w: %s is for a store in a file: for %s use the database's own tools, or yore export --format log",
		ErrInvalid, action, m.name)
}
