package exchange

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/atomicfile"
	"github.com/yore/yore/internal/lazy"
)

const (
	sealedPrefix = "encrypted-"
	sealedSuffix = ".age"

	// readme also makes a folder that has no records yet one that git carries.
	readme = "These files are yore's memory, encrypted with age. Do not change them.\n" +
		"To use them on another machine, run yore sync --all with the folder above this one.\n"
)

var (
	keyText    = lazy.Regexp(`AGE-SECRET-KEY-PQ-1[0-9A-Z]+`)
	sealedName = lazy.Regexp(`^` + sealedPrefix + `[0-9a-f]{32}$`)
)

// parseKey finds the key in a text, however an editor or a shell has saved that: UTF-16 only adds zeros to it.
func parseKey(text string) (*age.HybridIdentity, error) {
	key, err := age.ParseHybridIdentity(keyText().FindString(strings.ToUpper(strings.ReplaceAll(text, "\x00", ""))))
	if err != nil {
		return nil, graph.Invalidf("that is no key, or it is mistyped or cut short: " +
			"give the whole line that yore sync --show-key prints, which begins with AGE-SECRET-KEY-PQ-1")
	}
	return key, nil
}

// sealed is the format of a vault: age files with random names, all in one folder. The key's public half is as
// secret as the key, so only one who has the key can make a file that opens.
type sealed struct {
	root string
	key  *age.HybridIdentity
}

// dir is named after the key, which tells a wrong key from a damaged file, and keeps two keys' files apart.
func (s sealed) dir() string {
	return filepath.Join(s.root, sealedPrefix+hashOf([]byte(s.key.Recipient().String())))
}

// sealedDirs returns the folder of each key that is in use in root.
func sealedDirs(root string) (dirs []string) {
	entries, _ := os.ReadDir(root) // using root reports a fault
	for _, entry := range entries {
		if sealedName().MatchString(entry.Name()) {
			dirs = append(dirs, filepath.Join(root, entry.Name()))
		}
	}
	return dirs
}

func (s sealed) create() error {
	path := filepath.Join(s.dir(), "README.txt")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return writeAtomically(path, []byte(readme))
}

// isSealed also takes the copies that sync tools make, whatever they add to a name, so that purges reach those too.
func isSealed(name string) bool { return strings.Contains(name, sealedSuffix) && name[0] != '.' }

func (s sealed) decode(_ string, data []byte) (lines []byte, _ error) {
	opened, err := age.Decrypt(bytes.NewReader(data), s.key)
	if err == nil {
		lines, err = io.ReadAll(opened)
	}
	if err != nil {
		return nil, errDamaged
	}
	return lines, nil
}

func (s sealed) save(_ shelf, lines []byte) (file, error) {
	var data bytes.Buffer
	w, err := age.Encrypt(&data, s.key.Recipient())
	if err == nil {
		_, err = w.Write(lines)
		err = errors.Join(err, w.Close())
	}
	if err != nil {
		return file{}, fmt.Errorf("encrypt: %w", err)
	}
	f := file{format: s, path: filepath.Join(s.dir(), strings.ToLower(rand.Text())+sealedSuffix), size: int64(data.Len())}
	return f, writeAtomically(f.path, data.Bytes())
}

func (sealed) void(f file) ([]file, error) { return nil, atomicfile.UnlessMissing(os.Remove(f.path)) }
