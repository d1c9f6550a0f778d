package exchange

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/atomicfile"
)

const (
	fullFileBytes = 4 << 20 // a file takes no further record once it is this large
	maxFileBytes  = 256 << 20
	draftLife     = time.Hour // an older draft was left by a crash
	voidContent   = "purged"
)

// Anything may follow the hash, so the copies that some sync tools make are read, and purged, too.
var fileName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{32}.*\.jsonl$`) })

func hashOf(data []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(data)) }

// A shelf is a folder for the records of one scope: those that come of transcripts, or the others.
type shelf struct {
	scope       graph.Scope
	transcripts bool
}

// path names a scope by its hash, which every file system can spell and tell from another.
func (s shelf) path(root string) string {
	dir := filepath.Join(root, hashOf([]byte(s.scope)))
	if s.transcripts {
		return filepath.Join(dir, "transcripts")
	}
	return dir
}

// A file holds records, one on a line, and is named by its hash.
type file struct {
	shelf
	path string
	size int64
}

// list returns the files of some scopes, and the drafts that were abandoned among them.
func list(root string, scopes []graph.Scope) (files []file, abandoned []string, _ error) {
	for _, scope := range scopes {
		for _, s := range []shelf{{scope, false}, {scope, true}} {
			entries, err := os.ReadDir(s.path(root))
			if unlessMissing(err) != nil {
				return nil, nil, err
			}
			for _, entry := range entries {
				path := filepath.Join(s.path(root), entry.Name())
				switch info, err := entry.Info(); {
				case unlessMissing(err) != nil:
					return nil, nil, err
				case err != nil || !info.Mode().IsRegular():
				case fileName().MatchString(entry.Name()):
					files = append(files, file{s, path, info.Size()})
				case atomicfile.IsDraft(entry.Name()) && time.Since(info.ModTime()) > draftLife:
					abandoned = append(abandoned, path)
				}
			}
		}
	}
	return files, abandoned, nil
}

// read returns all of f's records or none.
func (f file) read() ([]graph.Record, error) {
	if f.size > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	data, err := os.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	if string(data) == voidContent {
		return nil, nil
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // git may have converted it
	if !strings.HasPrefix(filepath.Base(f.path), hashOf(data)) {
		return nil, errors.New("it is incomplete or damaged")
	}
	var records []graph.Record
	for line := range bytes.Lines(data) {
		record, err := graph.ParseRecord(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", len(records)+1, err)
		}
		if record.Scope != f.scope {
			return nil, fmt.Errorf("line %d is not of the scope %s", len(records)+1, f.scope)
		}
		record.Known = 0 // so that even an empty store learns of it now
		records = append(records, record)
	}
	return records, nil
}

// void erases f's content, alike in every store. Were f removed, git would take its replacement for a renaming, which
// conflicts with another store's.
func (f file) void() (file, error) {
	f.size = int64(len(voidContent))
	return f, writeAtomically(f.path, []byte(voidContent))
}

// put writes records to new files on s. Their names end at random, so as never to be one that a store has voided.
func (s shelf) put(root string, records []graph.Record) (files []file, _ error) {
	var data []byte
	for i, record := range records {
		record.Known = 0
		line, err := record.Line()
		if err != nil {
			return nil, err
		}
		if data = append(append(data, line...), '\n'); len(data) < fullFileBytes && i < len(records)-1 {
			continue
		}
		name := fmt.Sprintf("%s-%08x.jsonl", hashOf(data), rand.Uint32())
		f := file{s, filepath.Join(s.path(root), name), int64(len(data))}
		if err := writeAtomically(f.path, data); err != nil {
			return nil, err
		}
		files, data = append(files, f), data[:0]
	}
	return files, nil
}

func writeAtomically(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, atomicfile.Bytes(data))
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
