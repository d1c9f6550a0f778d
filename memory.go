package yore

import (
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

// A Memory is one store of episodes and facts. It is safe for concurrent use.
type Memory struct{ m *memory.Memory }

// Open returns the memory at a location: the path of a file, a postgres:// URL, or a server's https:// URL. It touches
// nothing: the first write creates the file or the tables, and until then reads are empty.
func Open(at string, opts Options) *Memory { return &Memory{memory.Open(at, opts)} }

// Close ends the connections to a database or a server. For a file it may be left out.
func (m *Memory) Close() error { return m.m.Close() }

// Options set up a [Memory]: its default scope, its models, and the token for a server. The zero value is ready to use.
// [ops.Options] describes the fields.
type Options = ops.Options

// Values of the options Embedder and Reranker that name no model, and of SessionLife for sessions that never expire.
const (
	AutoModel = ops.AutoModel
	NoModel   = ops.NoModel
	NoExpiry  = ops.NoExpiry
)

// An Extractor names a way to read facts out of text.
type Extractor = ops.Extractor

// The extractors. Only Auto ever puts one in the place of another.
const (
	Auto    = ops.Auto    // a language model if one is ready, else Rules; it downloads nothing
	Ollama  = ops.Ollama  // a language model that Ollama serves
	OpenAI  = ops.OpenAI  // a language model behind an OpenAI-compatible API
	Claude  = ops.Claude  // the user's Claude Code, in print mode; the text leaves this machine
	Codex   = ops.Codex   // the user's Codex, likewise
	Command = ops.Command // a program that answers prompts
	Rules   = ops.Rules   // a built-in grammar, which needs no model
	None    = ops.None    // text stays pending, and is searchable all the same
)
