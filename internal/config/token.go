package config

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/yore/yore/internal/atomicfile"
)

// TokenFor returns what to send to the store, if that is a server: YORE_TOKEN, else what the token file holds, else for
// a server on this machine [OwnToken].
func (c *Config) TokenFor(store string) (string, error) {
	if !IsServer(store) {
		return "", nil
	}
	if token := strings.TrimSpace(Token()); token != "" {
		return token, nil
	}
	if c.HasTokenFile(store) {
		token, err := readToken(c.inFile[TokenFile.Key])
		if err != nil {
			return "", fmt.Errorf("%s in %s: %w", TokenFile.Key, c.File, err)
		}
		return token, nil
	}
	var token string
	if address, err := url.Parse(store); err == nil && IsLoopback(address.Host) {
		path, _ := OwnTokenFile()
		token, _ = readToken(path) // if there is none, the server says what it needs
	}
	return token, nil
}

func readToken(path string) (string, error) {
	token, err := os.ReadFile(path)
	return strings.TrimSpace(string(token)), err
}

// OwnTokenFile returns where [OwnToken] is kept. The Python and TypeScript clients look there too.
func OwnTokenFile() (string, error) { return DataPath("server-token") }

// OwnToken returns the secret that guards this user's servers unless they set another, and the file that keeps it.
func OwnToken() (token, path string, err error) {
	if path, err = OwnTokenFile(); err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err == nil {
		err = atomicfile.Create(path, func(draft string) error { return os.WriteFile(draft, []byte(rand.Text()+"\n"), 0o600) })
	}
	if errors.Is(err, fs.ErrExist) {
		err = os.Chmod(path, 0o600)
	}
	if err == nil {
		token, err = readToken(path)
	}
	if err == nil && token == "" {
		err = fmt.Errorf("%s is empty, and can be deleted", path)
	}
	if err != nil {
		return "", "", fmt.Errorf("cannot keep a token for the server (%w): or set YORE_TOKEN to a long secret", err)
	}
	return token, path, nil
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
