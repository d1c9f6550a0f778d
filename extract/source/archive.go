package source

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

const zipMagic = "PK\x03\x04"

// isExportPart knows the files of a chat site's export that hold conversations, memories or projects. A large export
// has several of each, as in "conversations-001.json", or "memories-000.zip" with "memories/ID.json" in it.
func isExportPart(name string) bool {
	dir, base := path.Split(name)
	kind, ext := strings.TrimRight(strings.TrimSuffix(base, path.Ext(base)), "-0123456789"), path.Ext(base)
	return (ext == ".json" || ext == ".zip") && slices.Contains([]string{"conversations", "memories", "projects"}, kind) ||
		ext == ".json" && slices.Contains([]string{"memories", "projects"}, path.Base(dir))
}

// readArchive reads a zip file as a folder. Of a chat site's export it leaves out the attachments, which are other
// people's words as often as not.
func (s *scan) readArchive(e entry, r io.ReaderAt, f file) error {
	archive, err := zip.NewReader(r, e.info.Size())
	if err != nil {
		return fmt.Errorf("the zip file is damaged or incomplete; download or make it again (%w)", err)
	}
	isChats := slices.ContainsFunc(archive.File, func(z *zip.File) bool {
		return isExportPart(z.Name) && strings.HasPrefix(path.Base(z.Name), "conversations")
	})
	if isChats || f.found {
		archive.File = slices.DeleteFunc(archive.File, func(z *zip.File) bool { return !isExportPart(z.Name) })
	}
	var unpacked float64
	for _, z := range archive.File {
		unpacked += float64(z.UncompressedSize64)
	}
	start, read := s.offset, false
	inner := &scan{ctx: s.ctx, yield: func(item Item) bool {
		item.Offset = start + int64(float64(e.info.Size())*min(1, float64(item.Offset)/max(1, unpacked)))
		if e := &item.Episode; e.Dating == graph.DateOfFile && e.At.Year() <= 1980 { // as programs stamp what they stream
			e.At = f.modified
		}
		read, s.stopped = true, !s.yield(item)
		return !s.stopped
	}}
	inner.walk(tree{fsys: archive, describe: func(p string) file {
		return file{name: filepath.Join(f.name, p), id: noteID(filepath.Join(cmp.Or(f.path, f.name), p))}
	}}, ".")
	if !read && !isChats && !f.found {
		return errors.New("the archive holds no notes and no conversations; if it holds other archives, unpack it")
	}
	return nil
}
