package ops

import (
	"fmt"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// Options set up a memory. The zero value is ready to use.
type Options struct {
	// Scope is where writes go unless they name a scope. Reads see it, User and Org. The default is User; see
	// [ScopeOf] for a project's.
	Scope graph.Scope

	// AlsoRead lists further scopes that reads see by default.
	AlsoRead []graph.Scope

	// SessionLife is how long after its last episode a session scope is still read: DefaultSessionLife by default, or
	// NoExpiry. Nothing in an expired one is erased, and a view with All sees it.
	SessionLife time.Duration

	// Stateless keeps nothing on this machine for a database, as befits a server: no counts of use, and no captures.
	Stateless bool

	// Token is sent to a server. AllowHTTP lets it and the text go unencrypted to another machine.
	Token     string
	AllowHTTP bool

	// ShareCaptures puts transcripts in their project's scope at a server, and not in the private one beside it.
	ShareCaptures bool

	// Author is recorded with every write, and shown by yore why.
	Author string

	// RedactPersonal redacts email addresses, phone numbers and card numbers. Secrets are always redacted.
	RedactPersonal bool

	// NoDream keeps the background worker from consolidating memory.
	NoDream bool

	// Extractor reads facts out of text. The default is Auto.
	Extractor Extractor

	// AgentExtractor is the agent that Auto has read when Ollama is not ready: "claude" or "codex", with ":MODEL" after
	// it or not. The text then leaves this machine. By default there is none.
	AgentExtractor string
	DailyCalls     int // the cap on calls to an agent; 200 by default
	// Unattended says that the environment is that of whichever session started this process, and not the user's choice.
	Unattended bool
	Unagreed   []string // the variables that are not as they were at setup, by which such a process sends no text

	Model            string        // the model's name; for Ollama, a small instruction model by default
	OllamaHost       string        // Ollama's address; its usual port on this machine by default
	OpenAIURL        string        // the base URL of an OpenAI-compatible API
	OpenAIKey        string        // its key, if it needs one
	ModelCommand     []string      // the program and arguments of the Command extractor
	ModelTimeout     time.Duration // the limit for one request to the model
	AllowRemoteModel bool          // text may be sent to a model that runs on another machine

	// Embedder lets recall search by meaning: AutoModel (the default), NoModel, the name of a local model,
	// "ollama:MODEL" or "openai:MODEL".
	Embedder string
	// Reranker reorders the best results: AutoModel (the default, and none if Embedder is NoModel), NoModel, or the
	// name of a local model.
	Reranker string
	ModelDir string      // the folder of local models; without it there are none
	ModelHub string      // the URL of a mirror of Hugging Face
	Warn     func(error) // hears of a model that failed a recall, which goes on without it
}

// An Extractor names a way to read facts out of text.
type Extractor string

// The extractors. Only Auto ever puts one in the place of another.
const (
	Auto    Extractor = "auto"    // Ollama if it is running and has the model, else the AgentExtractor or Rules; it downloads nothing
	Ollama  Extractor = "ollama"  // a language model that Ollama serves
	OpenAI  Extractor = "openai"  // a language model behind an OpenAI-compatible API
	Claude  Extractor = "claude"  // the user's Claude Code, in print mode
	Codex   Extractor = "codex"   // the user's Codex, likewise
	Command Extractor = "command" // a program that answers prompts
	Rules   Extractor = "rules"   // a built-in grammar, which needs no model
	None    Extractor = "none"    // text stays pending, and is searchable all the same
)

// The choices of embedder and reranker that name no model.
const (
	AutoModel = "auto" // the first of its kind that is installed, if any; it downloads nothing
	NoModel   = "none"
)

// Values of [Options.SessionLife].
const (
	DefaultSessionLife               = 30 * 24 * time.Hour
	NoExpiry           time.Duration = -1
)

// ParseSessionLife reads a length of time such as "12h" or "30d", or "never".
func ParseSessionLife(text string) (time.Duration, error) {
	if text == "never" {
		return NoExpiry, nil
	}
	life, err := temporal.ParseDuration(text)
	if err != nil || life <= 0 {
		return 0, fmt.Errorf("%w: a session cannot last %.40q: give a time like 12h or 30d, or never",
			graph.ErrInvalid, text)
	}
	return life, nil
}
