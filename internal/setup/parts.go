package setup

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yore/yore/integrations"
	"github.com/yore/yore/internal/setup/jsonedit"
)

// A wiring is a host, and how it is to run yore.
type wiring struct {
	Host
	command  []string
	previous []string // the command of the last setup
}

func (w wiring) path(elem ...string) string { return filepath.Join(w.dir, filepath.Join(elem...)) }

// server returns the command line of the MCP server.
func (w wiring) server() []string { return append(slices.Clone(w.command), "mcp") }

// A dialect is what a host accepts in a JSON file.
type dialect bool

const (
	strict  dialect = true
	lenient dialect = false // comments and the like
)

func (d dialect) part(path, what string, add, remove func(*jsonedit.Document)) part {
	editor := func(edit func(*jsonedit.Document)) func(string, *fileRecord) (string, error) {
		return func(text string, r *fileRecord) (string, error) {
			doc := jsonedit.Open(text, r.Blanks)
			edit(doc)
			edited, err := doc.Text()
			if text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF")); err == nil && d == strict && text != "" {
				err = json.Unmarshal([]byte(text), new(json.RawMessage))
			}
			return edited, err
		}
	}
	return part{path: path, what: what, shared: true, add: editor(add), remove: editor(remove)}
}

// setServer writes the program and arguments of the MCP server at path, and keeps what else the user has put there.
func (w wiring) setServer(doc *jsonedit.Document, path ...string) {
	doc.Set(w.server()[0], append(path, "command")...)
	doc.Set(w.server()[1:], append(path, "args")...)
}

// mcpServer is the part that lists yore under mcpServers. The defaults are fields that the user may then change.
func (w wiring) mcpServer(d dialect, path string, defaults map[string]any) part {
	add := func(doc *jsonedit.Document) {
		w.setServer(doc, "mcpServers", name)
		for _, field := range slices.Sorted(maps.Keys(defaults)) {
			if doc.Get("mcpServers", name, field) == "" {
				doc.Set(defaults[field], "mcpServers", name, field)
			}
		}
	}
	return d.part(path, "the MCP server", add, func(doc *jsonedit.Document) { doc.Delete("mcpServers", name) })
}

// ownFile is the part for a file that is yore's alone. One of the user's by that name is never touched.
func ownFile(path, what string, content func() (string, error)) part {
	return part{
		path: path, what: what,
		add: func(text string, r *fileRecord) (string, error) {
			want, err := content()
			if r.Created = r.Created || text == want; err == nil && !r.Created {
				err = errors.New("setup did not write it")
			}
			return want, err
		},
		remove: func(text string, r *fileRecord) (string, error) {
			if r.Created {
				return "", nil
			}
			return text, nil
		},
	}
}

// shipped is the part that copies a file of package integrations.
func shipped(path, what, source string) part {
	return ownFile(path, what, func() (string, error) {
		content, err := fs.ReadFile(integrations.FS, source)
		return string(content), err
	})
}

func (w wiring) skill() part {
	return shipped(w.path("skills", name, "SKILL.md"), "the recall skill", "claude-code/skills/yore/SKILL.md")
}

// locator is the part that tells the plugin in dir how to run yore.
func (w wiring) locator(dir string) part {
	return ownFile(filepath.Join(dir, "yore.json"), "the path of yore", func() (string, error) {
		return marshal(map[string]any{"command": w.command})
	})
}
