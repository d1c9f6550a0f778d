package exchange

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/atomicfile"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/spill"
)

const (
	fullFileBytes = 4 << 20 // a file takes no further record once it is this large
	maxFileBytes  = 256 << 20
	draftLife     = time.Hour // an older draft was left by a crash
	voidContent   = "purged"
)

// Anything may follow the hash, so the copies that some sync tools make are read, and purged, too.
var fileName = lazy.Regexp(`^[0-9a-f]{32}.*\.jsonl$`)

func hashOf(data []byte) string { return fmt.Sprintf("%.16x", sha256.Sum256(data)) }

// A shelf is a folder for the records of one scope: those that come of transcripts, or the others. The zero shelf is
// a vault's only one, and takes all.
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

// A file holds records, one on a line.
type file struct {
	shelf
	format
	path string
	size int64
}

// A format is how a folder keeps lines.
type format interface {
	// decode returns the lines of the file at path, if they are whole.
	decode(path string, data []byte) ([]byte, error)
	// save puts lines in a new file.
	save(s shelf, lines []byte) (file, error)
	// void erases a file's content, and returns what is left of it.
	void(f file) ([]file, error)
}

// plain is the format of the folder with this path, for named scopes. It names a file by its hash.
type plain string

func (plain) decode(path string, data []byte) ([]byte, error) {
	if string(data) == voidContent {
		return nil, nil
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // git may have converted it
	if !strings.HasPrefix(filepath.Base(path), hashOf(data)) {
		return nil, errDamaged
	}
	return data, nil
}

// save ends a name at random, so as never to be one that a store has voided.
func (root plain) save(s shelf, lines []byte) (file, error) {
	name := fmt.Sprintf("%s-%08x.jsonl", hashOf(lines), rand.Uint32())
	f := file{s, root, filepath.Join(s.path(string(root)), name), int64(len(lines))}
	return f, writeAtomically(f.path, lines)
}

// void does alike in every store. Were f removed, git would take its replacement for a renaming, which conflicts with
// another store's.
func (plain) void(f file) ([]file, error) {
	f.size = int64(len(voidContent))
	return []file{f}, writeAtomically(f.path, []byte(voidContent))
}

var errDamaged = errors.New("it is incomplete or damaged")

// A draft is a file that is being written, or was when its process died.
type draft struct {
	path    string
	changed time.Time
}

func (d draft) abandoned() bool { return time.Since(d.changed) > draftLife }

// sweep removes the abandoned drafts. A purge takes all, as any may hold its text: a sync that is writing one fails.
func sweep(drafts []draft, purge bool) (err error) {
	for _, d := range drafts {
		if purge || d.abandoned() {
			err = errors.Join(err, atomicfile.UnlessMissing(os.Remove(d.path)))
		}
	}
	return err
}

// list returns the files of some scopes, and the drafts among them.
func list(root string, scopes []graph.Scope) (files []file, drafts []draft, _ error) {
	for _, scope := range scopes {
		for _, s := range []shelf{{scope, false}, {scope, true}} {
			infos, unfinished, err := readDir(s.path(root), fileName().MatchString)
			if atomicfile.UnlessMissing(err) != nil {
				return nil, nil, err
			}
			for _, info := range infos {
				files = append(files, file{s, plain(root), filepath.Join(s.path(root), info.Name()), info.Size()})
			}
			drafts = append(drafts, unfinished...)
		}
	}
	return files, drafts, nil
}

// hasPlainFiles reports whether root has files of any named scope.
func hasPlainFiles(root string) bool {
	paths, _ := fs.Glob(os.DirFS(root), "*/*.jsonl") // the pattern is sound
	return slices.ContainsFunc(paths, func(path string) bool { return fileName().MatchString(filepath.Base(path)) })
}

// readDir returns the files of dir whose names are wanted, and its drafts.
func readDir(dir string, wanted func(name string) bool) (files []fs.FileInfo, drafts []draft, _ error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case atomicfile.UnlessMissing(err) != nil:
			return nil, nil, err
		case err != nil || !info.Mode().IsRegular():
		case wanted(entry.Name()):
			files = append(files, info)
		case atomicfile.IsDraft(entry.Name()):
			drafts = append(drafts, draft{filepath.Join(dir, entry.Name()), info.ModTime()})
		}
	}
	return files, drafts, err
}

// content returns f's lines, if they are whole.
func (f file) content() ([]byte, error) {
	if f.size > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	data, err := os.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	return f.decode(f.path, data)
}

// purges returns f's tombstones, and none if it cannot be read.
func (f file) purges() []graph.Record {
	if data, _ := f.content(); !bytes.Contains(data, []byte(`"`+graph.TypePurge+`"`)) {
		return nil // which spares most files a second parsing
	}
	records, _ := f.read()
	return slices.DeleteFunc(records, func(r graph.Record) bool { return r.Type != graph.TypePurge })
}

// read returns all of f's records or none.
func (f file) read() (records []graph.Record, _ error) {
	data, err := f.content()
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(data) {
		record, err := derive.ParseRecord(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", len(records)+1, err)
		}
		if f.scope != "" && record.Scope != f.scope {
			return nil, fmt.Errorf("line %d is not of the scope %s", len(records)+1, f.scope)
		}
		record.Known = 0 // so that even an empty store learns of it now
		records = append(records, record)
	}
	return records, nil
}

func writeLines(w io.Writer, records []graph.Record) error {
	for _, record := range records {
		record.Known = 0
		line, err := record.Line()
		if err == nil {
			_, err = w.Write(append(line, '\n'))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// putSpared writes what the tombstones leave of f to new files.
func (f file) putSpared(ctx context.Context, tombs write.Tombstones) ([]file, error) {
	records, err := f.read()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	if records, _, err = tombs.Spare(records); err != nil {
		return nil, err
	}
	var lines spill.Buffer
	defer lines.Close()
	if err := writeLines(&lines, records); err != nil {
		return nil, err
	}
	return f.put(ctx, f.format, &lines)
}

// put writes lines to new files on s.
func (s shelf) put(ctx context.Context, into format, lines *spill.Buffer) (files []file, _ error) {
	all, err := lines.Reader()
	if err != nil {
		return nil, err
	}
	var data []byte
	for in, left := bufio.NewReader(all), lines.Size(); left > 0; {
		line, err := in.ReadBytes('\n')
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		if data, left = append(data, line...), left-int64(len(line)); len(data) < fullFileBytes && left > 0 {
			continue
		}
		f, err := into.save(s, data)
		if err != nil {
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
	if err := atomicfile.Write(path, atomicfile.Bytes(data)); err != nil {
		return fmt.Errorf("cannot write to the folder; check its space and permissions, and sync again: %w", err)
	}
	return nil
}
