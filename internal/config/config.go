// Package config finds the value of each setting: a flag wins over the environment, and that over the settings file.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// A Setting is one thing that the user can choose.
type Setting struct {
	Key  string // in the settings file
	Flag string // on the commands that have it
	Env  string
	List bool // a list of strings, in the file only
	Path bool // in the file, "~" is the home folder and a relative path starts beside the file
}

// The settings. A new one also goes into All.
var (
	DB             = Setting{Key: "db", Flag: "db", Env: "YORE_DB", Path: true}
	TokenFile      = Setting{Key: "token_file", Path: true}
	AllowHTTP      = Setting{Key: "allow_http", Env: "YORE_ALLOW_HTTP"}
	ShareCaptures  = Setting{Key: "share_captures"} // no variable, by which a repository could share for the user
	Extractor      = Setting{Key: "extractor", Flag: "extractor", Env: "YORE_EXTRACTOR"}
	Model          = Setting{Key: "model", Flag: "model", Env: "YORE_MODEL"}
	ModelTimeout   = Setting{Key: "model_timeout", Env: "YORE_MODEL_TIMEOUT"}
	OllamaHost     = Setting{Key: "ollama_host", Env: "OLLAMA_HOST"}
	OpenAIURL      = Setting{Key: "openai_base_url", Env: "OPENAI_BASE_URL"}
	ModelCommand   = Setting{Key: "model_command", List: true} // no variable, which a repository's files could set
	AgentExtractor = Setting{Key: "agent_extractor"}           // likewise
	DailyCalls     = Setting{Key: "daily_calls", Env: "YORE_DAILY_CALLS"}
	AllowRemote    = Setting{Key: "allow_remote_model", Env: "YORE_ALLOW_REMOTE_MODEL"}
	Embedder       = Setting{Key: "embedder", Env: "YORE_EMBEDDER"}
	Reranker       = Setting{Key: "reranker", Env: "YORE_RERANKER"}
	Models         = Setting{Key: "models", Env: "YORE_MODELS", Path: true}
	ModelHub       = Setting{Key: "hf_endpoint", Env: "HF_ENDPOINT"}
	AlsoRead       = Setting{Key: "also_read", List: true}
	SessionLife    = Setting{Key: "session_life", Env: "YORE_SESSION_LIFE"}
	NoDream        = Setting{Key: "no_dream", Env: "YORE_NO_DREAM"}
	RedactPersonal = Setting{Key: "redact_personal", Env: "YORE_REDACT_PERSONAL"}
)

// All lists the settings.
func All() []Setting {
	return []Setting{
		DB, Extractor, Model, ModelTimeout, OllamaHost, OpenAIURL, ModelCommand, AllowRemote, RedactPersonal,
		Embedder, Reranker, Models, ModelHub, AlsoRead, SessionLife, NoDream, TokenFile, AllowHTTP, ShareCaptures,
		AgentExtractor, DailyCalls,
	}
}

// A Config holds the user's choices.
type Config struct {
	File  string // the settings file, or where it would be; "" if the user has no home
	Found bool   // whether File exists

	// Unattended says that the environment is some session's, and may be meant for one project.
	Unattended bool

	flag   func(name string) string
	inFile map[string]string
	lists  map[string][]string
}

// Load reads the settings file, if there is one. The function flag returns a flag's value, or "".
func Load(flag func(name string) string) (*Config, error) {
	c := &Config{flag: flag, inFile: map[string]string{}, lists: map[string][]string{}}
	named := os.Getenv(FileEnv)
	if c.File = named; named == "" {
		dir, err := os.UserConfigDir()
		if err != nil {
			return c, nil // with no home there is no file, and flags and the environment may be enough
		}
		c.File = filepath.Join(dir, "yore", "config.toml")
	}
	var values map[string]any
	_, err := toml.DecodeFile(c.File, &values)
	if errors.Is(err, fs.ErrNotExist) && named == "" {
		return c, nil
	}
	if err == nil {
		err = c.adopt(values)
	}
	if err != nil {
		return nil, fmt.Errorf("settings file %s: %w", c.File, err)
	}
	c.Found = true
	return c, nil
}

func (c *Config) adopt(values map[string]any) error {
	var keys []string
	for _, s := range All() {
		keys = append(keys, s.Key)
		if s.List {
			if err := c.adoptList(s.Key, values[s.Key]); err != nil {
				return err
			}
			continue
		}
		switch value := values[s.Key].(type) {
		case nil:
		case string, bool, int64:
			c.inFile[s.Key] = fmt.Sprint(value)
		default:
			return fmt.Errorf("%s must be one value, such as a string in quotes", s.Key)
		}
		if s.Path && c.inFile[s.Key] != "" {
			c.inFile[s.Key] = resolvePath(c.inFile[s.Key], filepath.Dir(c.File))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(keys, key) {
			return fmt.Errorf("there is no setting %q: the settings are %s", key, strings.Join(keys, ", "))
		}
	}
	return nil
}

func (c *Config) adoptList(key string, value any) error {
	items, ok := value.([]any)
	for _, item := range items {
		text, isText := item.(string)
		c.lists[key], ok = append(c.lists[key], text), ok && isText
	}
	if !ok && value != nil {
		return fmt.Errorf(`%s must be a list of strings, such as ["one", "two"]`, key)
	}
	return nil
}

// List returns the value of a setting that is a list.
func (c *Config) List(s Setting) []string { return c.lists[s.Key] }

// OpenAIKey returns the key of an OpenAI-compatible API. It is no Setting, so that nothing lists or stores it.
func OpenAIKey() string { return os.Getenv(OpenAIKeyEnv) }

// Token returns the secret that yore serve asks of its clients, or that a client sends. It is no Setting either.
func Token() string { return os.Getenv("YORE_TOKEN") }

// Get returns the value of s and where it was set, or two empty strings.
func (c *Config) Get(s Setting) (value, origin string) {
	if value := c.flag(s.Flag); value != "" {
		return value, "--" + s.Flag
	}
	if value := c.variable(s); value != "" {
		return value, s.Env
	}
	if value := c.inFile[s.Key]; value != "" {
		return value, s.Key + " in " + c.File
	}
	return "", ""
}

// Parse returns the value of s as parse reads it, or the zero value if s is not set. An error says where it was set.
func Parse[T any](c *Config, s Setting, parse func(string) (T, error)) (value T, err error) {
	text, origin := c.Get(s)
	if text == "" {
		return value, nil
	}
	if value, err = parse(text); err != nil {
		err = fmt.Errorf("%s: %w", origin, err)
	}
	return value, err
}
