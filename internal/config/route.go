package config

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/yore/yore/internal/statedir"
)

// The background worker reads the text of all projects, in the environment of one session, which may be meant for one.
// So setup records the variables that decide who gets text, and the worker goes by no others.

// The variables that are no Setting.
const (
	FileEnv      = "YORE_CONFIG"
	OpenAIKeyEnv = "OPENAI_API_KEY"
)

const routeName = "route"

// addresses are recorded as they are, and the worker uses them whatever its session sets. The file wins over them.
var addresses = []Setting{OllamaHost, OpenAIURL, AllowRemote}

// RemoteEnv lists the further variables that bear on where text goes once it may leave the machine.
func RemoteEnv() []string {
	return []string{
		AllowRemote.Env, Extractor.Env, Model.Env, Embedder.Env,
		"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
	}
}

// route returns the variables that are set. All but the addresses are hashed, since yore stores no key.
func (c *Config) route() map[string]string {
	route := map[string]string{}
	for _, name := range append(RemoteEnv(), FileEnv, OpenAIKeyEnv) {
		if value := os.Getenv(name); value != "" {
			route[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(value)))
		}
	}
	for _, s := range addresses {
		if route[s.Env] = c.variable(s); route[s.Env] == "" || c.inFile[s.Key] != "" {
			delete(route, s.Env)
		}
	}
	return route
}

// variable returns what the environment gives s or, for the worker, what takes the place of that.
func (c *Config) variable(s Setting) string {
	if c.Unattended && slices.Contains(addresses, s) {
		if c.inFile[s.Key] != "" {
			return ""
		} else if agreed := agreedRoute(); agreed != nil {
			return agreed[s.Env]
		}
	}
	return os.Getenv(s.Env)
}

// agreedRoute returns nil if setup has recorded none that can be read, and then no variable is agreed.
func agreedRoute() (route map[string]string) {
	if dir, err := CallsDir(); err != nil || statedir.Folder(dir).Read(routeName, &route) != nil {
		return nil
	}
	return route
}

// Agree records this environment for the worker, and returns the addresses in it, as NAME=VALUE.
func (c *Config) Agree() (set []string, _ error) {
	dir, err := CallsDir()
	if err != nil {
		return nil, err
	}
	route := c.route()
	for _, s := range addresses {
		if value := route[s.Env]; value != "" {
			set = append(set, s.Env+"="+value)
		}
	}
	return set, statedir.Folder(dir).Write(routeName, route)
}

// Unagreed lists the variables that bear on who gets text, and are not as they were at setup.
func (c *Config) Unagreed() (names []string) {
	agreed := agreedRoute()
	for name, value := range c.route() {
		if value != agreed[name] {
			names = append(names, name)
		}
	}
	return names
}
