package setup

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/yore/yore/internal/config"
)

// Command returns how a host is to run this program: its absolute path, and the store unless that is "".
func Command(store string) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := checkLasting(self); err != nil {
		return nil, err
	}
	// A package manager's link on PATH outlasts the versioned file behind it.
	if link, err := exec.LookPath(name); err == nil && filepath.IsAbs(link) && sameFile(link, self) {
		self = link
	}
	if store == "" {
		return []string{self}, nil
	}
	if strings.Contains(store, "://") {
		err = checkNoSecret(store)
	} else {
		store, err = filepath.Abs(store)
	}
	return []string{self, "--db", store}, err
}

// checkLasting refuses a binary in a runner's cache: once that is cleared, every hook that names it fails.
func checkLasting(binary string) error {
	for _, runner := range []struct{ name, cache, install string }{
		{"go run", "/go-build", "go install"},
		{"npx", "/_npx/", "npm install --global"},
		{"uvx", "/archive-v0/", "uv tool install"},
	} {
		if strings.Contains(filepath.ToSlash(binary), runner.cache) {
			return fmt.Errorf("this binary is a temporary one of %s: install yore with %s, and run setup with that",
				runner.name, runner.install)
		}
	}
	return nil
}

// checkNoSecret keeps passwords out of a host's settings, which are often shared, and out of lists of processes.
func checkNoSecret(address string) error {
	if u, err := url.Parse(address); err == nil && !strings.Contains(strings.ToLower(u.RawQuery), "password") {
		if _, has := u.User.Password(); !has && (!config.IsServer(address) || u.User == nil && u.RawQuery == "") {
			return nil
		}
	}
	return errors.New("the store's URL may hold a secret, which does not belong in an agent's settings: " +
		"put it in yore's settings file as db, and run setup without --db and YORE_DB")
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// ShellLine spells words as a command for this system's shell.
func ShellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

func quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:"
	switch word = filepath.ToSlash(word); {
	case word != "" && strings.Trim(word, plain) == "":
		return word
	case runtime.GOOS == "windows":
		return `"` + word + `"` // which no path there can hold
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
