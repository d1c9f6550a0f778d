package source

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
)

// maxTitleBytes is the length past which a line is prose, whatever its markup.
const maxTitleBytes = 200

var errLongNote = fmt.Errorf("the note is over the limit of %d MiB; split it into smaller files",
	graph.MaxEpisodeBytes>>20)

// readNote reads Markdown or plain text as one episode, or one for each entry of a journal.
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
		for _, item := range parseNote(in.file, string(data)) {
			if !yield(item) {
				return
			}
		}
	}
}

func parseNote(f file, content string) []Item {
	front, body := cutFrontMatter(strings.TrimSpace(content))
	// A private span may hold a heading, so it has to go before one becomes a title or the start of an episode.
	body = dropLines(redact.Policy{}.Text(body), anchorComment())
	note := graph.Episode{ID: f.id, Kind: front.kind, Paths: front.paths}
	note.Title = cmp.Or(front.title, firstHeading(body))
	switch name := strings.ToLower(f.stem()); {
	case name == "memory" && f.found && indexEntry().MatchString(body): // the notes that it lists are read themselves
		if body = dropLines(body, indexEntry()); !hasProse(body) {
			return nil
		}
	case slices.Contains(instructionFiles, name) || len(front.paths) > 0:
		note.Kind = cmp.Or(note.Kind, "procedure")
	}
	note.Text = body
	return splitNote(f, note, front)
}

// instructionFiles tell an agent how to work in a project.
var instructionFiles = []string{"claude", "claude.local", "agents", "agents.override", "gemini"}

var (
	// anchorComment matches a line by which a tool finds its place, such as "<!-- session:abc turn:3 -->".
	anchorComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*<!--\s*[\w-]+:\S[^>]*-->\s*$`)
	})
	// indexEntry matches a line of MEMORY.md that points to a note beside it.
	indexEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[-*] +\[[^]\n]*]\((?:\./)?[^/):\n]+\.md\)`)
	})
)

func (f file) stem() string { return strings.TrimSuffix(filepath.Base(f.name), filepath.Ext(f.name)) }

// dropLines removes the lines outside code blocks that match.
func dropLines(body string, unwanted *regexp.Regexp) string {
	var kept strings.Builder
	for line := range noteLines(body) {
		if line.fenced || !unwanted.MatchString(line.text) {
			kept.WriteString(line.text)
		}
	}
	return strings.TrimSpace(kept.String())
}

// firstHeading returns the first heading outside code blocks, without its markup.
func firstHeading(body string) string {
	if title := titleLine(body); title != "" {
		return title
	}
	for line := range noteLines(body) {
		if line.level > 0 && line.level != dateLineLevel {
			return line.heading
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
