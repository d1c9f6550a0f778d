package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Store returns the path of the store: the DB setting, else a file in the user's data folder.
func (c *Config) Store() (string, error) {
	path, origin := c.Get(DB)
	if scheme, _, isURL := strings.Cut(path, "://"); isURL {
		return "", fmt.Errorf("%s is a %s URL, but a store is a file: give its path", origin, scheme)
	}
	if path != "" {
		return path, nil
	}
	dir, err := dataDir()
	if err != nil {
		return "", fmt.Errorf("there is no place for the store (%w): set --%s or %s", err, DB.Flag, DB.Env)
	}
	return filepath.Join(dir, "yore", "yore.db"), nil
}

// ModelDir returns the folder of models: the Models setting, else one in the user's data folder, if there is that.
func (c *Config) ModelDir() string {
	if path, _ := c.Get(Models); path != "" {
		return path
	}
	dir, err := dataDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "yore", "models")
}

func dataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%, which unlike %AppData% does not roam
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// resolvePath expands "~", as no shell has, and starts a relative path at dir.
func resolvePath(path, dir string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) || strings.Contains(path, "://") {
		return path
	}
	return filepath.Join(dir, path)
}
