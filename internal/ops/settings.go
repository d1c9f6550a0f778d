package ops

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/temporal"
)

// Settings are the options of an open memory, with their defaults filled in.
type Settings struct {
	Options
	AtServer bool // the store is a server's, where each person has private scopes
}

// NewSettings fills in the defaults.
func NewSettings(opts Options, atServer bool) Settings {
	opts.Scope = cmp.Or(opts.Scope, graph.User)
	opts.SessionLife = cmp.Or(opts.SessionLife, DefaultSessionLife)
	opts.Extractor = cmp.Or(opts.Extractor, Auto)
	opts.Embedder, opts.Reranker = cmp.Or(opts.Embedder, AutoModel), cmp.Or(opts.Reranker, AutoModel)
	return Settings{opts, atServer}
}

// ScopesIn returns the scopes that a read with view sees.
func (s Settings) ScopesIn(view View) []graph.Scope {
	named := view.Scopes
	if len(named) == 0 {
		named = append([]graph.Scope{s.Scope, graph.User, graph.Org}, s.AlsoRead...)
		if s.AtServer {
			named = slices.Insert(named, 1, s.Scope.Private())
		}
	}
	var scopes []graph.Scope
	for _, scope := range named {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// Resolve fills in the defaults of view.
func (s Settings) Resolve(view View) graph.View {
	v := graph.View{Scopes: s.ScopesIn(view), AsOf: temporal.At(time.Now()), KnownAt: temporal.Forever, All: view.All}
	v.Zone, v.SessionsSince = time.Local, s.sessionCutoff(view)
	if !view.KnownAt.IsZero() {
		v.KnownAt = view.KnownAt.Last()
		v.AsOf = v.KnownAt
	}
	if !view.AsOf.IsZero() {
		v.AsOf = view.AsOf.LastIn(v.Zone)
	}
	return v
}

// sessionCutoff returns the time since which a session must have been written to, for view to see it.
func (s Settings) sessionCutoff(view View) temporal.Instant {
	if view.All || s.SessionLife < 0 {
		return temporal.Dawn
	}
	then := temporal.At(time.Now())
	if !view.KnownAt.IsZero() {
		then = min(then, view.KnownAt.Last())
	}
	return temporal.At(then.Time().Add(-s.SessionLife))
}

// OneScope returns the scope that a view names for a write, or else the memory's own.
func (s Settings) OneScope(view View) (graph.Scope, error) {
	if len(view.Scopes) > 1 {
		return "", graph.Invalidf("a write goes to one scope: name one of %q in scopes", view.Scopes)
	}
	return cmp.Or(cmp.Or(view.Scopes...), s.Scope), nil
}

// CaptureScope returns where a transcript of work in scope goes. At a server, that is its author's alone, unless
// they share their captures. A mere folder is no project of the team's, and is never shared.
func (s Settings) CaptureScope(scope graph.Scope) graph.Scope {
	shared := s.ShareCaptures && !project.IsMachineBound(strings.TrimPrefix(string(scope), "project:"))
	if !s.AtServer || shared || strings.HasPrefix(string(scope), "agent:") {
		return scope
	}
	return scope.Private()
}

// Redaction returns what is taken out of text before it is saved or sent.
func (s Settings) Redaction() redact.Policy { return redact.Policy{Personal: s.RedactPersonal} }

// NeedsStore is the error for something that cannot be done through a server.
func NeedsStore(what, server string) error {
	return fmt.Errorf("%w: %s needs the database itself, and %s is a server: give --db its postgres:// URL or its file",
		graph.ErrInvalid, what, server)
}
