package setup

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/yore/yore/internal/setup/jsonedit"
)

// A hookFormat is how a host's settings list the commands to run on its events.
type hookFormat struct {
	file       string
	dialect    dialect
	events     []string
	fields     map[string]any // of a hook, beside its command
	timeouts   map[string]int // for the events that allow less than fields asks for
	flat       bool           // the file has a version, and lists hooks without groups around them
	powerShell bool           // runs them on Windows
}

// hooks is the part that runs yore on each of the host's events.
func (w wiring) hooks() part {
	f := w.hookFormat
	add := func(doc *jsonedit.Document) {
		if f.flat && doc.Get("version") == "" {
			doc.Set(1, "version")
		}
		for _, event := range f.events {
			if found := w.findHook(doc, event); found != nil {
				doc.Set(w.hookLine(w.command), append(found, "command")...)
			} else {
				doc.Append(f.entry(event, w.hookLine(w.command)), "hooks", event)
			}
		}
	}
	remove := func(doc *jsonedit.Document) {
		for _, event := range f.events {
			for found := w.findHook(doc, event); found != nil; found = w.findHook(doc, event) {
				if group := found[:3]; !f.flat && len(doc.Keys(found[:4]...)) == 1 {
					found = group
				}
				if doc.Delete(found...); f.flat && slices.Equal(doc.Keys(), []string{"version"}) {
					doc.Delete("version")
				}
			}
		}
	}
	return f.dialect.part(w.path(f.file), "the hooks", add, remove)
}

func (f hookFormat) entry(event, line string) map[string]any {
	hook := map[string]any{"command": line}
	maps.Copy(hook, f.fields)
	if timeout, ok := f.timeouts[event]; ok {
		hook["timeout"] = timeout
	}
	if f.flat {
		return hook
	}
	return map[string]any{"hooks": []any{hook}}
}

const (
	neverFail      = " || true" // keeps a crash, whose exit status 2 would erase the user's prompt, from the host
	powerShellCall = "& "       // without which a quoted path is only a string
)

func (w wiring) hookLine(command []string) string {
	line := ShellLine(command...) + " hook " + w.Name
	switch {
	case runtime.GOOS != "windows":
		return line + neverFail
	case w.hookFormat.powerShell:
		return powerShellCall + line
	}
	return line
}

// findHook returns the path of yore's hook for an event, or nil.
func (w wiring) findHook(doc *jsonedit.Document, event string) []string {
	lists := [][]string{{"hooks", event}}
	if !w.hookFormat.flat {
		lists = nil
		for _, group := range doc.Keys("hooks", event) {
			lists = append(lists, []string{"hooks", event, group, "hooks"})
		}
	}
	for _, list := range lists {
		for _, hook := range doc.Keys(list...) {
			if path := append(list, hook); w.isHook(doc.Get(append(path, "command")...)) {
				return path
			}
		}
	}
	return nil
}

// isHook reports whether setup wrote line, for this binary or one that has moved.
func (w wiring) isHook(line string) bool {
	program, isHook := strings.CutSuffix(strings.TrimSuffix(line, neverFail), " hook "+w.Name)
	program, _, _ = strings.Cut(strings.TrimPrefix(program, powerShellCall), " --db ")
	return line == w.hookLine(w.command) || line == w.hookLine(w.previous) ||
		isHook && strings.TrimSuffix(filepath.Base(strings.Trim(program, `'"`)), ".exe") == name
}
