package source

import (
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/extract/source/internal/note"
	"github.com/yore/yore/graph"
)

var errLongNote = fmt.Errorf("the note is over the limit of %d MiB; split it into smaller files",
	graph.MaxEpisodeBytes>>20)

// readNote reads Markdown or plain text as one episode, or one for each entry of a journal.
func readNote(in *input) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		data, err := io.ReadAll(io.LimitReader(in, graph.MaxEpisodeBytes+1))
		if len(data) > graph.MaxEpisodeBytes {
			err = errLongNote
		} else if err == nil {
			err = checkEncoding(data)
		}
		if err != nil {
			yield(Item{Err: err})
			return
		}
		f := note.File{ID: in.id, Name: in.name, Modified: in.modified, Zone: time.Local, InFolder: in.found}
		var whole *Note
		if in.id != "" {
			whole = &Note{ID: in.id, Path: in.path, Stamp: Stamp{in.size, in.modified.UTC()}}
		}
		f.Redacted = new(redact.Tally)
		parts := note.Parse(f, string(data))
		if len(parts) == 0 && whole != nil {
			yield(Item{Note: whole})
		}
		for _, part := range parts {
			if !yield(Item{Episode: part.Episode, Err: part.Err, Note: whole, Edited: part.Edited, Redacted: *f.Redacted}) {
				return
			}
			*f.Redacted = redact.Tally{}
		}
	}
}

// partID names a part of a file. The parts of a stream have no id.
func partID(fileID, part string) string {
	if fileID == "" {
		return ""
	}
	return fileID + "#" + part
}
