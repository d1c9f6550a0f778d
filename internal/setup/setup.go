// Package setup wires yore into the settings of coding agents, and takes it out again.
//
// A host is a list of parts, each an edit of one file and its inverse. A [Plan] makes every edit in memory first, so a
// file that cannot be parsed stops it before anything is written.
package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/yore/yore/internal/setup/jsonedit"
)

const (
	name       = "yore" // of the server, the plugin and the skill
	recordName = "yore-setup.json"
)

// A part is what yore adds to one file. Both edits take the file's text, which is empty if there is no file.
type part struct {
	path, what  string
	shared      bool // the file holds the user's settings too
	add, remove func(text string, record *fileRecord) (string, error)
}

// A record is what setup must know to undo its work. It lies in the host's folder, and holds none of the settings.
type record struct {
	Command []string               `json:"command"`
	Folders []string               `json:"folders,omitempty"` // that setup made
	Files   map[string]*fileRecord `json:"files"`
}

type fileRecord struct {
	Created bool            `json:"created,omitempty"`
	Blanks  jsonedit.Blanks `json:"blanks,omitempty"`
}

func readRecord(path string) (*record, error) {
	r := &record{}
	text, exists, err := readFile(path)
	if err == nil && exists {
		err = json.Unmarshal([]byte(text), r)
	}
	if err != nil {
		return nil, refusal(path, err)
	}
	if r.Files == nil {
		r.Files = map[string]*fileRecord{}
	}
	return r, nil
}

func (r *record) file(path string) *fileRecord {
	if r.Files[path] == nil {
		r.Files[path] = &fileRecord{}
	}
	if r.Files[path].Blanks == nil {
		r.Files[path].Blanks = jsonedit.Blanks{}
	}
	return r.Files[path]
}

// An Action is what happens to a file.
type Action string

// The actions.
const (
	Create Action = "create"
	Edit   Action = "edit"
	Delete Action = "delete"
)

// A Change is an action on one file.
type Change struct {
	Action Action `json:"action"`
	Path   string `json:"path"`
	What   string `json:"what"`
	Before string `json:"-"`
	After  string `json:"-"`

	shared bool // with the user's settings
}

// A Plan is the changes that wire a host, or that undo it.
type Plan struct {
	Changes []Change
	folders []string // to remove afterwards, if they are empty
}

// Install plans to make the host run command, which is the path of yore and the flags that it always takes.
func (h Host) Install(command []string) (*Plan, error) {
	r, parts, err := h.load(command)
	if err != nil {
		return nil, err
	}
	plan := &Plan{}
	for _, p := range parts {
		if err := plan.edit(p, p.add, r.file(p.path)); err != nil {
			return nil, err
		}
		r.Folders = append(r.Folders, missingFolders(p.path)...)
	}
	if len(plan.Changes) == 0 {
		return plan, nil
	}
	slices.Sort(r.Folders)
	r.Command, r.Folders = command, slices.Compact(r.Folders)
	err = plan.edit(h.recordPart(), func(string, *fileRecord) (string, error) { return marshal(r) }, &fileRecord{})
	if err != nil {
		return nil, err
	}
	// The record goes first, so that a run that is cut short can be undone.
	last := len(plan.Changes) - 1
	if plan.Changes[last].Path == h.recordPart().path {
		plan.Changes = slices.Concat(plan.Changes[last:], plan.Changes[:last])
	}
	return plan, nil
}

// Remove plans to take yore out of the host.
func (h Host) Remove() (*Plan, error) {
	r, parts, err := h.load(nil)
	if err != nil {
		return nil, err
	}
	plan := &Plan{folders: r.Folders}
	for _, p := range parts {
		if err := plan.edit(p, p.remove, r.file(p.path)); err != nil {
			return nil, err
		}
	}
	discard := func(string, *fileRecord) (string, error) { return "", nil }
	return plan, plan.edit(h.recordPart(), discard, &fileRecord{Created: true})
}

// Wired returns the command that setup gave the host, or nil if it gave none. It is an error if that command or some
// of the wiring is gone.
func (h Host) Wired() ([]string, error) {
	r, err := readRecord(h.recordPart().path)
	if err != nil || len(r.Command) == 0 {
		return nil, err
	}
	if _, err := os.Stat(r.Command[0]); errors.Is(err, fs.ErrNotExist) {
		return r.Command, fmt.Errorf("it runs %s, which is gone", r.Command[0])
	}
	plan, err := h.Install(r.Command)
	if err == nil && len(plan.Changes) > 0 {
		last := plan.Changes[len(plan.Changes)-1]
		err = fmt.Errorf("missing or out of date in %s: %s", last.Path, last.What)
	}
	return r.Command, err
}

func (h Host) recordPart() part {
	return part{path: filepath.Join(h.dir, recordName), what: "the record for --remove"}
}

// load returns the record, and the parts for command; if that is nil, for the recorded one.
func (h Host) load(command []string) (*record, []part, error) {
	r, err := readRecord(h.recordPart().path)
	if err != nil {
		return nil, nil, err
	}
	if len(r.Command) == 0 {
		r.Command = []string{name}
	}
	if command == nil {
		command = r.Command
	}
	return r, wiring{Host: h, command: command, previous: r.Command}.allParts(), nil
}

func (p *Plan) edit(target part, edit func(string, *fileRecord) (string, error), r *fileRecord) error {
	if i := slices.IndexFunc(p.Changes, func(c Change) bool { return c.Path == target.path }); i >= 0 {
		return p.Changes[i].extend(target, edit, r)
	}
	before, exists, err := readFile(target.path)
	if err != nil {
		return refusal(target.path, err)
	}
	r.Created = r.Created || !exists
	after, err := edit(before, r)
	if err != nil {
		return refusal(target.path, err)
	}
	change := Change{Action: Edit, Path: target.path, What: target.what, Before: before, After: after}
	change.shared = target.shared
	switch {
	case after == before:
		return nil
	case !exists:
		change.Action = Create
	case after == "" && r.Created:
		change.Action = Delete
	}
	if err := checkWritable(target.path); err != nil {
		return refusal(target.path, err)
	}
	p.Changes = append(p.Changes, change)
	return nil
}

// extend adds the edit of a second part of the same file.
func (c *Change) extend(target part, edit func(string, *fileRecord) (string, error), r *fileRecord) error {
	after, err := edit(c.After, r)
	if err != nil {
		return refusal(target.path, err)
	}
	if after != c.After {
		c.After, c.What = after, c.What+" and "+target.what
	}
	if after == "" && r.Created {
		c.Action = Delete
	}
	return nil
}

func refusal(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w. Nothing was changed: fix or move that file, and run this again", path, err)
}

// Apply makes the changes. If one fails, it takes back those before it.
func (p *Plan) Apply() error {
	for i, change := range p.Changes {
		if err := change.apply(); err != nil {
			for _, done := range slices.Backward(p.Changes[:i]) {
				err = errors.Join(err, done.inverse().apply())
			}
			return fmt.Errorf("cannot %s %s: %w", change.Action, change.Path, err)
		}
	}
	for _, folder := range slices.Backward(p.folders) {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			_ = os.Remove(folder) // it stays if something else is in it by now
		}
	}
	return nil
}

func (c Change) apply() error {
	now, _, err := readFile(c.Path)
	switch {
	case err != nil:
		return err
	case now != c.Before:
		return errors.New("another program has just changed it; run this again")
	case c.Action == Delete:
		return os.Remove(resolve(c.Path))
	}
	return writeFile(c.Path, c.After)
}

func (c Change) inverse() Change {
	c.Action = map[Action]Action{Create: Delete, Edit: Edit, Delete: Create}[c.Action]
	c.Before, c.After = c.After, c.Before
	return c
}

func marshal(value any) (string, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return string(text) + "\n", err
}
