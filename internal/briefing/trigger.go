package briefing

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
)

const (
	dueFor = 30 * 24 * time.Hour // after a reminder's date has passed

	maxFiles     = 64
	maxPathBytes = 512
	maxBranches  = 4 // the braces and double stars of a glob, each of which multiplies the work of matching
)

// An occasion is what is going on, which may call a memory up whatever its relevance.
type occasion struct {
	Prompt string
	Files  []string
}

// triggered returns the reminders that are due or cued, and the notes that are bound to the files in play.
func triggered(ctx context.Context, g *read.Graph, view graph.View, o occasion) (due, bound []query.Result, err error) {
	view.All = false
	err = g.Read(ctx, view, func(s *read.Snapshot) error {
		b := newBriefer(s, notesOpened)
		err := b.fileTriggered(o)
		due, bound = b.Reminders, b.Bound
		return err
	})
	return due, bound, err
}

// fileTriggered tells what the occasion calls for. Nothing that waits for one fades.
func (b *briefer) fileTriggered(o occasion) error {
	marks := []graph.Note{graph.NoteReminder}
	if len(o.Files) > 0 {
		marks = append(marks, graph.NotePaths)
	}
	notes, err := noted(b.snapshot, notesTriggered, marks...)
	for _, n := range notes {
		if r := n.episode.Remind; r != nil && (isDue(b.snapshot.View(), r) || o.cued(r.Cue)) && !b.told[n.key()] {
			b.tell(&b.Reminders, n, nil)
		} else if o.touches(n.episode.Paths) {
			err = cmp.Or(err, b.fileNote(&b.Bound, n))
		}
	}
	return err
}

// cued reports whether the prompt has every word of a cue, in any order and inflection.
func (o occasion) cued(cue string) bool {
	if cue = strings.TrimSpace(cue); cue == "" {
		return false
	}
	prompt := text.Ends(o.Prompt)
	if terms := text.Terms(cue); len(terms) > 0 {
		return allAmong(terms, text.Terms(prompt))
	}
	return strings.Contains(" "+query.WordingOf(prompt)+" ", " "+query.WordingOf(cue)+" ") // it has only small words
}

func isDue(view graph.View, r *graph.Trigger) bool {
	return !r.On.IsZero() && r.On.Start() <= view.AsOf && age(view, r.On.Last()) < dueFor
}

func (o occasion) touches(globs []string) bool {
	for _, file := range o.Files[:min(len(o.Files), maxFiles)] {
		if slices.ContainsFunc(globs, func(glob string) bool { return covers(glob, file) }) {
			return true
		}
	}
	return false
}

// covers reports whether a glob names a file or a folder above it. Either may start at any depth, since a tool gives
// a whole path and a person often only its end.
func covers(glob, file string) bool {
	if len(glob) > maxPathBytes || len(file) > maxPathBytes ||
		strings.Count(glob, "{")+strings.Count(glob, "**") > maxBranches {
		return false
	}
	glob = strings.TrimPrefix(path.Clean(glob), "/")
	file = strings.TrimPrefix(path.Clean(strings.ReplaceAll(file, `\`, "/")), "/")
	return strings.HasSuffix(glob, "/"+file) ||
		doublestar.MatchUnvalidated("**/"+glob, file) || doublestar.MatchUnvalidated("**/"+glob+"/**", file)
}

// filesIn returns the words of a prompt, or of a tool call, that look like paths.
func filesIn(s string) (files []string) {
	apart := func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;:=()<>|@#?!“”‘’", r)
	}
	for word := range strings.FieldsFuncSeq(text.Ends(s), apart) {
		word = strings.TrimRight(word, ".")
		likeMakefile := strings.HasSuffix(word, "file") && unicode.IsUpper(rune(word[0]))
		if (strings.ContainsAny(word, `./\`) || likeMakefile) && !slices.Contains(files, word) {
			files = append(files, word)
		}
	}
	return files
}
