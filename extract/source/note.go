package source

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/yore/yore/graph"
)

// maxTitleBytes is the length past which a line is prose, whatever its markup.
const maxTitleBytes = 200

var errLongNote = fmt.Errorf("the note is over the limit of %d MiB; split it into smaller files",
	graph.MaxEpisodeBytes>>20)

// readNote reads Markdown or plain text as one episode, or none if it is blank.
func readNote(in *input) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		data, err := io.ReadAll(io.LimitReader(in, graph.MaxEpisodeBytes+1))
		if len(data) > graph.MaxEpisodeBytes {
			err = errLongNote
		}
		if err != nil {
			yield(Item{Err: err})
			return
		}
		if e, err := parseNote(in.file, string(data)); e.Text != "" {
			yield(Item{Episode: e, Err: err})
		}
	}
}

func parseNote(f file, content string) (graph.Episode, error) {
	front, body := cutFrontMatter(strings.TrimSpace(content))
	heading := firstHeading(body)
	stem := strings.TrimSuffix(filepath.Base(f.name), filepath.Ext(f.name))
	e := graph.Episode{
		ID:    f.id,
		Title: cmp.Or(front.title, heading),
		Text:  front.around(body),
		Kind:  front.kind,
		Paths: front.paths,
	}
	var err error
	e.At, err = noteDate(front, stem, heading)
	return e, err
}

// firstHeading returns the first heading outside code blocks, without its markup.
func firstHeading(body string) string {
	if title := titleLine(body); title != "" {
		return title
	}
	fenced := false
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		text := strings.TrimLeft(line, "#")
		if !fenced && text != line && strings.HasPrefix(text, " ") && len(text) <= maxTitleBytes {
			if open := strings.TrimRight(text, "#"); strings.HasSuffix(open, " ") { // but "C#" keeps its sign
				text = open
			}
			return strings.TrimSpace(text)
		}
	}
	return ""
}

// titleLine returns the first line if it is a heading as plain text has them: underlined, only a date, or set apart
// and no sentence.
func titleLine(body string) string {
	first, rest, more := strings.Cut(body, "\n")
	second, _, _ := strings.Cut(rest, "\n")
	first = strings.TrimSpace(first)
	if !more || first == "" || len(first) > maxTitleBytes || strings.ContainsAny(first[:1], "#-*<>|`~![{") {
		return ""
	}
	setApart := strings.Trim(second, "=- \t") == "" && !strings.ContainsAny(first[len(first)-1:], ".!?")
	if setApart || dateShape().FindString(first) == strings.TrimSuffix(first, ":") {
		return first
	}
	return ""
}
