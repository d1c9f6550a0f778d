package yore

import (
	"cmp"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/project"
)

// Options set up a [Memory]. The zero value is ready to use.
type Options struct {
	// Scope is where writes go unless they name a scope. Reads see it, User and Org. The default is User; see
	// [ScopeOf] for a project's.
	Scope Scope

	// AlsoRead lists further scopes that reads see by default.
	AlsoRead []Scope

	// SessionLife is how long after its last episode a session scope is still read: DefaultSessionLife by default, or
	// NoExpiry. See [Memory.ExpiredScopes].
	SessionLife time.Duration

	// Stateless keeps nothing on this machine for a database, as befits a server: no counts of use, and no captures.
	Stateless bool

	// Token is sent to a server. AllowHTTP lets it and the text go unencrypted to another machine.
	Token     string
	AllowHTTP bool

	// ShareCaptures puts transcripts in their project's scope at a server, and not in the private one beside it.
	ShareCaptures bool

	// Author is recorded with every write, and shown by [Memory.Why].
	Author string

	// RedactPersonal redacts email addresses, phone numbers and card numbers. Secrets are always redacted.
	RedactPersonal bool

	// NoDream keeps [Memory.Work] from consolidating memory.
	NoDream bool

	// Extractor reads facts out of text. The default is Auto.
	Extractor Extractor

	Model            string        // the model's name; for Ollama, a small instruction model by default
	OllamaHost       string        // Ollama's address; its usual port on this machine by default
	OpenAIURL        string        // the base URL of an OpenAI-compatible API
	OpenAIKey        string        // its key, if it needs one
	ModelCommand     []string      // the program and arguments of the Command extractor
	ModelTimeout     time.Duration // the limit for one request to the model
	AllowRemoteModel bool          // text may be sent to a model that runs on another machine

	// Embedder lets recall search by meaning: AutoModel (the default), NoModel, the name of a [LocalModel],
	// "ollama:MODEL" or "openai:MODEL".
	Embedder string
	// Reranker reorders the best results: AutoModel (the default, and none if Embedder is NoModel), NoModel, or the
	// name of a [LocalModel].
	Reranker string
	ModelDir string      // the folder of local models; without it there are none
	ModelHub string      // the URL of a mirror of Hugging Face
	Warn     func(error) // hears of a model that failed a recall, which goes on without it
}

// A Memory is one store of episodes and facts. It is safe for concurrent use.
type Memory struct {
	location
	opts  Options
	graph *write.Graph
}

// Open returns the memory at a location: the path of a file, a postgres:// URL, or a server's https:// URL. It touches
// nothing: the first write creates the file or the tables, and until then reads are empty.
func Open(at string, opts Options) *Memory { return open(locationOf(at, opts), opts) }

func open(at location, opts Options) *Memory {
	opts.Scope = cmp.Or(opts.Scope, User)
	opts.SessionLife = cmp.Or(opts.SessionLife, DefaultSessionLife)
	opts.Extractor = cmp.Or(opts.Extractor, Auto)
	opts.Embedder, opts.Reranker = cmp.Or(opts.Embedder, AutoModel), cmp.Or(opts.Reranker, AutoModel)
	m := &Memory{location: at, opts: opts, graph: write.New(at.store)}
	m.graph.Author, m.graph.Uses, m.graph.Erased = opts.Author, m.uses, m.afterErasing
	return m
}

// Close ends the connections to a database or a server. For a file it may be left out.
func (m *Memory) Close() error {
	if m.server != nil {
		m.server.Close()
	}
	return m.graph.Close()
}

// ScopeOf returns the scope of work done in dir: its project's inside a git repository, else User. Clones, worktrees
// and subfolders of one repository have the same scope.
func ScopeOf(dir string) (Scope, error) {
	name, err := project.Name(dir)
	if err != nil {
		return "", err
	}
	if name == "" {
		return User, nil
	}
	return graph.ParseScope("project:" + name)
}
