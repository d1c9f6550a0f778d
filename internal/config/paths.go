package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Store returns where the store is: the DB setting, a path or a URL, else a file in the user's data folder.
func (c *Config) Store() (string, error) {
	if location, _ := c.Get(DB); location != "" {
		return location, nil
	}
	path, err := DefaultStore()
	if err != nil {
		return "", fmt.Errorf("there is no place for the store (%w): set --%s or %s", err, DB.Flag, DB.Env)
	}
	return path, nil
}

// DefaultStore returns the path of the store that is used if none is set, or "" and why there is none.
func DefaultStore() (string, error) { return DataPath("yore.db") }

// ModelDir returns the folder of models: the Models setting, else one in the user's data folder, if there is that.
func (c *Config) ModelDir() string {
	if path, _ := c.Get(Models); path != "" {
		return path
	}
	path, _ := DataPath("models")
	return path
}

// CallsDir returns the folder where calls to coding agents are counted, and the routes to models are kept.
func CallsDir() (string, error) { return DataPath("calls") }

// DataPath returns the path of something in yore's part of the user's data folder, or "" and why there is none.
func DataPath(name string) (string, error) {
	dir, err := dataDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "yore", name), nil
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
