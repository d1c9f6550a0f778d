// Package memory opens a store or a server, and puts in order the work that takes more than one package: a write, for
// one, first takes in the captures that wait. Front ends call the operations of package ops on a [Memory].
package memory

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/postgres"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/doctor"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/notes"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/remote"
	"github.com/yore/yore/internal/statedir"
)

// A Memory is an open store or server, and this machine's state about it. It is safe for concurrent use.
type Memory struct {
	ops.Settings
	*capture.Recorder
	Here project.Project // of the folder that it was entered for, if any

	service interface {
		ops.Service
		io.Closer
	}
	store     *local.Store // the same as service, or nil at a server
	newSink   func() ingest.Sink
	with      func(ops.Options) *Memory // the same store or server under other options
	outside   *Memory                   // what it was entered from
	name      string                    // with no secret in it
	statePath string                    // what this machine's own files about the store begin with; empty if it keeps none
}

// Open returns the memory at a location: the path of a file, a postgres:// URL, or a server's https:// URL. It touches
// nothing: the first write creates the file or the tables, and until then reads are empty.
func Open(at string, opts ops.Options) *Memory {
	scheme, _, isURL := strings.Cut(at, "://")
	if !isURL {
		return inStore(local.New(bolt.New(at), at, statedir.Dir(at), ops.NewSettings(opts, false)), at, at)
	}
	name, statePath := strings.TrimRight(withoutSecrets(at), "/"), ""
	if !opts.Stateless {
		statePath, _ = config.DataPath("remote/" + statedir.Key(name))
	}
	if scheme == "postgres" || scheme == "postgresql" {
		store := local.New(postgres.New(at), name, statedir.Dir(statePath), ops.NewSettings(opts, false))
		return inStore(store, name, statePath)
	}
	m := &Memory{Settings: ops.NewSettings(opts, true), name: name, statePath: statePath}
	m.with = func(opts ops.Options) *Memory { return Open(at, opts) }
	m.service = remote.New(at, m.Settings)
	m.newSink = func() ingest.Sink { return ingest.Server{Service: m.service, URL: name} }
	m.Recorder = capture.New(m.Settings, m.service, m.newWrite, statedir.Dir(statePath))
	return m
}

func inStore(store *local.Store, name, statePath string) *Memory {
	m := &Memory{
		Settings: store.Settings, service: store, store: store, newSink: store.NewSink, name: name, statePath: statePath,
	}
	m.Recorder = capture.New(m.Settings, store, m.newWrite, statedir.Dir(statePath))
	m.Book.InUse, m.Book.Begun, m.Enclosed = m.projectNames, m.projectBegun, store.Enclosure
	m.with = func(opts ops.Options) *Memory { return inStore(store.With(opts), name, statePath) }
	store.Graph.Erased = func(ctx context.Context, erased []graph.Purged) error {
		return errors.Join(store.ForgetUses(ctx, erased), m.watched().DropLedgers(),
			notes.Forget(ctx, statedir.Dir(statePath), store.Graph.EpisodeIDs))
	}
	return m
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
	if m.store == nil {
		return ""
	}
	return m.store.File()
}

// Store returns the store itself, for an action that cannot be done through a server.
func (m *Memory) Store(action string) (*local.Store, error) {
	if m.store == nil {
		return nil, cmp.Or(remote.CheckScheme(m.name), ops.NeedsStore(action, m.name))
	}
	return m.store, nil
}

// IsDatabase reports whether m's store is in PostgreSQL.
func (m *Memory) IsDatabase() bool { return m.store != nil && m.store.Graph.IsShared() }

// IsTeam reports whether a token was ever issued for m's store.
func (m *Memory) IsTeam(ctx context.Context) (bool, error) {
	if m.store == nil {
		return false, nil
	}
	return m.store.IsTeam(ctx)
}

// As is [local.Store.As] for a whole memory.
func (m *Memory) As(ctx context.Context, secret string) (*Memory, graph.Token, error) {
	if m.store == nil {
		return nil, graph.Token{}, graph.ErrUnauthorized
	}
	theirs, token, err := m.store.As(ctx, secret)
	if err != nil {
		return nil, graph.Token{}, err
	}
	return inStore(theirs, "the team's database", ""), token, nil
}

// Close ends the connections to a database or a server. For a file it may be left out.
func (m *Memory) Close() error { return m.service.Close() }

// Models returns the models that m's options choose.
func (m *Memory) Models() models.Choice { return models.Choice(m.Options) }

// Doctor returns m as package doctor examines it.
func (m *Memory) Doctor() doctor.Patient {
	return doctor.Patient{
		Settings: m.Settings, Location: m.name, Service: m, Store: m.store, Recorder: m.Recorder, Here: m.Here, Vault: m.Vault(),
	}
}
