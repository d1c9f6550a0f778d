package markdown

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/atomicfile"
)

// The layout of the folder.
const (
	indexFile    = "MEMORY.md"
	spareIndex   = "MEMORY-yore.md" // where indexFile is the user's
	entityList   = "entities.md"
	dayList      = "days.md"
	entityFolder = "entities"
	dayFolder    = "days"
)

// A Report says what an export did to a folder.
type Report struct {
	Index     string   `json:"index"`
	Written   int      `json:"written"`
	Unchanged int      `json:"unchanged"`
	Removed   int      `json:"removed"`
	Kept      []string `json:"kept,omitempty"` // the user's files in a page's place, and edited pages
}

// newSum starts the checksum of a page's name and body, which shows later that nobody has made it their own.
func newSum(name string) hash.Hash {
	sum := sha256.New()
	sum.Write([]byte(name + "\n"))
	return sum
}

// seal returns a page's first line.
func seal(sum hash.Hash) string { return fmt.Sprintf("%s%x -->\n", graph.PageMark, sum.Sum(nil)[:8]) }

type folder struct {
	dir    string
	wanted map[string]bool
	Report
}

// WriteFolder brings the pages in dir up to date. It replaces and removes only files that are as it wrote them.
func (s *Site) WriteFolder(ctx context.Context, dir string) (Report, error) {
	for _, sub := range []string{entityFolder, dayFolder} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o700); err != nil {
			return Report{}, fmt.Errorf("a Markdown export needs a folder: %w", err)
		}
	}
	f := &folder{dir: dir, wanted: map[string]bool{}, Report: Report{Index: indexFile}}
	if _, ours := f.read(indexFile); !ours {
		f.Index = spareIndex
	}
	if err := s.writePages(ctx, f); err != nil {
		return f.Report, err
	}
	err := errors.Join(f.sweep("."), f.sweep(entityFolder), f.sweep(dayFolder))
	slices.Sort(f.Kept)
	return f.Report, err
}

func (s *Site) writePages(ctx context.Context, f *folder) error {
	var top index
	entities, days, current := s.newPage(entityList), s.newPage(dayList), &page{}
	defer func() {
		for _, p := range []*page{entities, days, current} {
			p.body.Close()
		}
	}()
	if err := eachPage(ctx, &s.byEntity, func(key string) (func(item), func() error) {
		o := &outline{entity: s.entities[unpackKey(key)]}
		current = s.newPage(o.file)
		return current.beginEntity(o), func() error {
			entities.item("Entities", entities.entityLine(o))
			top.addEntity(o)
			return f.put(current)
		}
	}); err != nil {
		return err
	}
	if err := eachPage(ctx, &s.byDay, func(date string) (func(item), func() error) {
		d := day{date: date}
		current = s.newPage(dayFile(date))
		return current.beginDay(&d), func() error {
			days.item("Days", days.dayLine(d))
			top.addDay(d)
			return f.put(current)
		}
	}); err != nil {
		return err
	}
	current = s.newPage(f.Index)
	current.writeIndex(top)
	return errors.Join(f.put(entities), f.put(days), f.put(current))
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// read returns a page's first line, and whether the name is free or holds an untouched page.
func (f *folder) read(name string) (first string, ours bool) {
	info, err := os.Lstat(f.path(name))
	if err != nil || !info.Mode().IsRegular() {
		return "", errors.Is(err, fs.ErrNotExist)
	}
	file, err := os.Open(f.path(name))
	if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }()
	in, sum := bufio.NewReader(file), newSum(name)
	if start, _ := in.Peek(len(graph.PageMark)); string(start) != graph.PageMark {
		return "", false
	}
	for err == nil {
		var line string
		line, err = in.ReadString('\n')
		if line = strings.Replace(line, "\r\n", "\n", 1); first == "" { // git may have changed the line ends
			first = line
		} else {
			sum.Write([]byte(line))
		}
	}
	return first, errors.Is(err, io.EOF) && first == seal(sum)
}

// put saves and closes p.
func (f *folder) put(p *page) error {
	defer p.body.Close()
	f.wanted[p.name] = true
	switch old, ours := f.read(p.name); {
	case !ours:
		f.Kept = append(f.Kept, p.name)
	case old == seal(p.sum):
		f.Unchanged++
	default:
		// Half a page would pass for one that the user edited.
		if err := atomicfile.WriteUnsynced(f.path(p.name), func(file *os.File) error { return p.writeTo(file) }); err != nil {
			return err
		}
		f.Written++
	}
	return nil
}

// sweep removes from a subfolder the pages of earlier exports that this one lacks, and the drafts of killed ones.
func (f *folder) sweep(sub string) error {
	if err := atomicfile.RemoveDrafts(f.path(sub)); err != nil {
		return err
	}
	entries, err := os.ReadDir(f.path(sub))
	for _, entry := range entries {
		name := path.Join(sub, entry.Name())
		if f.wanted[name] || path.Ext(name) != ".md" {
			continue
		}
		if first, ours := f.read(name); ours {
			if err := os.Remove(f.path(name)); err != nil {
				return err
			}
			f.Removed++
		} else if first != "" {
			f.Kept = append(f.Kept, name)
		}
	}
	return err
}
