package markdown

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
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

// seal begins a page with a checksum of its name and body, which shows later that nobody has made it their own.
func seal(name, body string) string {
	sum := sha256.Sum256([]byte(name + "\n" + body))
	return fmt.Sprintf("%s%x -->\n%s", graph.PageMark, sum[:8], body)
}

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
	for name, write := range s.pages(f.Index) {
		p := &page{Site: s, root: strings.Repeat("../", strings.Count(name, "/"))}
		write(p)
		if err := errors.Join(ctx.Err(), f.put(name, seal(name, p.String()))); err != nil {
			return f.Report, err
		}
	}
	err := errors.Join(f.sweep("."), f.sweep(entityFolder), f.sweep(dayFolder))
	slices.Sort(f.Kept)
	return f.Report, err
}

func (s *Site) pages(index string) map[string]func(*page) {
	pages := map[string]func(*page){
		index:      (*page).writeIndex,
		entityList: func(p *page) { p.section("Entities", each(s.entitiesByName(), p.entityLine)) },
		dayList:    func(p *page) { p.section("Days", each(s.dates(), p.dayLine)) },
	}
	for _, e := range s.entities {
		pages[e.file] = func(p *page) { p.writeEntity(e) }
	}
	for date := range s.days {
		pages[dayFile(date)] = func(p *page) { p.writeDay(date) }
	}
	return pages
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// read returns a file's content, and whether the name is free or holds an untouched page.
func (f *folder) read(name string) (content string, ours bool) {
	info, err := os.Lstat(f.path(name))
	if err != nil || !info.Mode().IsRegular() {
		return "", errors.Is(err, fs.ErrNotExist)
	}
	data, err := os.ReadFile(f.path(name))
	content = strings.ReplaceAll(string(data), "\r\n", "\n") // git may have changed the line ends
	_, body, _ := strings.Cut(content, "\n")
	return content, err == nil && content == seal(name, body)
}

func (f *folder) put(name, content string) error {
	f.wanted[name] = true
	switch old, ours := f.read(name); {
	case !ours:
		f.Kept = append(f.Kept, name)
	case old == content:
		f.Unchanged++
	default:
		// Half a page would pass for one that the user edited.
		if err := atomicfile.Jot(f.path(name), atomicfile.Bytes([]byte(content))); err != nil {
			return err
		}
		f.Written++
	}
	return nil
}

// sweep removes from a subfolder the pages of earlier exports that this one lacks.
func (f *folder) sweep(sub string) error {
	entries, err := os.ReadDir(f.path(sub))
	for _, entry := range entries {
		name := path.Join(sub, entry.Name())
		if f.wanted[name] || path.Ext(name) != ".md" {
			continue
		}
		if content, ours := f.read(name); ours {
			if err := os.Remove(f.path(name)); err != nil {
				return err
			}
			f.Removed++
		} else if strings.HasPrefix(content, graph.PageMark) {
			f.Kept = append(f.Kept, name)
		}
	}
	return err
}
