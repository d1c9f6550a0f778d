package config

import (
	"fmt"
	"os"
	"strings"
)

// TokenFor returns what to send to the store, if that is a server: YORE_TOKEN, else what the token file holds.
func (c *Config) TokenFor(store string) (string, error) {
	if !IsServer(store) {
		return "", nil
	}
	if token := strings.TrimSpace(Token()); token != "" || !c.HasTokenFile(store) {
		return token, nil
	}
	token, err := os.ReadFile(c.inFile[TokenFile.Key])
	if err != nil {
		return "", fmt.Errorf("%s in %s: %w", TokenFile.Key, c.File, err)
	}
	return strings.TrimSpace(string(token)), nil
}

// HasTokenFile reports whether there is a token file for a server. It is for the server that the settings file names,
// or if that names none, the one given by the flag. The environment is not asked, since a repository can set it.
func (c *Config) HasTokenFile(server string) bool {
	meant := c.inFile[DB.Key]
	if !IsServer(meant) {
		meant = c.flag(DB.Flag)
	}
	return c.inFile[TokenFile.Key] != "" && strings.TrimRight(meant, "/") == strings.TrimRight(server, "/")
}
