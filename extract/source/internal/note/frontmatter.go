package note

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
)

// maxFrontMatterBytes bounds the parsers' work. A longer block is read as text.
const maxFrontMatterBytes = 64 << 10

// noteKind returns the kind that a value of "kind" or "type" stands for, if any. Other tools use those keys too.
func noteKind(value string) string {
	switch value = strings.ToLower(value); value {
	case "preference", "feedback", "decision", "lesson", "procedure", "reference":
		return value
	case "user": // this and the next are Claude Code's
		return "preference"
	case "project":
		return "decision"
	}
	return ""
}

// frontMatter is the YAML or TOML block at the top of a note. It cannot set an id or a scope: a file that came with a
// repository must not replace another note or write outside the scope that it is read into.
type frontMatter struct {
	title, description, kind string
	date, created, modified  string
	paths                    []string
	permalink                bool     // it has one, as every note of Basic Memory does
	others                   []string // "key: value" lines
}

// cutFrontMatter separates front matter from the body. A block that is not a mapping stays in the body.
func cutFrontMatter(content string) (front frontMatter, body string) {
	first, rest, _ := strings.Cut(content, "\n")
	parse, fences := parseMapping, []string{"---", "..."}
	if first = strings.TrimSpace(first); first == "+++" {
		parse, fences = parseTOML, []string{first}
	} else if first != "---" {
		return front, content
	}
	size := 0
	for line := range strings.Lines(rest[:min(len(rest), maxFrontMatterBytes)]) {
		if slices.Contains(fences, strings.TrimRight(line, " \t\n")) {
			mapping := parse(rest[:size])
			if mapping == nil {
				break
			}
			front.read(mapping)
			return front, strings.TrimSpace(rest[size+len(line):])
		}
		size += len(line)
	}
	return front, content
}

// parseMapping returns nodes, which keep dates as they were written and leave aliases unexpanded.
func parseMapping(block string) *yaml.Node {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(block), &doc) != nil {
		return parseLoosely(block)
	}
	if len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil
	}
	return doc.Content[0]
}

// parseTOML gives Hugo's and Zola's front matter the shape of the usual kind.
func parseTOML(block string) *yaml.Node {
	var values map[string]any
	meta, err := toml.Decode(block, &values)
	if err != nil {
		return nil
	}
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range meta.Keys() {
		var value any = values
		for _, name := range key {
			table, _ := value.(map[string]any) // nil within an array of tables
			value = table[name]
		}
		if _, isTable := value.(map[string]any); !isTable && value != nil {
			mapping.Content = append(mapping.Content, scalar(key.String()), scalar(tomlText(value)))
		}
	}
	return mapping
}

func tomlText(value any) string {
	switch v := value.(type) {
	case time.Time:
		if strings.HasSuffix(v.Location().String(), "-local") { // as the parser marks a date that names no zone
			return v.Format(time.DateTime)
		}
		return v.Format(time.RFC3339Nano)
	case []any:
		words := make([]string, len(v))
		for i := range v {
			words[i] = tomlText(v[i])
		}
		return strings.Join(words, ", ")
	}
	return fmt.Sprint(value)
}

func scalar(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }

// parseLoosely reads "key: value" lines that are not quite YAML, such as "title: Fix: the build" or "globs: *.go".
func parseLoosely(block string) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for line := range strings.Lines(strings.TrimSpace(block)) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		key, value, ok := strings.Cut(line, ":")
		if item, listed := strings.CutPrefix(line, "- "); listed && len(mapping.Content) > 0 {
			key, value, ok = mapping.Content[len(mapping.Content)-2].Value, item, true
		}
		if !ok || strings.Contains(key, " ") {
			return nil
		}
		mapping.Content = append(mapping.Content, scalar(key), scalar(strings.Trim(value, ` "'`)))
	}
	return mapping
}

func (f *frontMatter) read(mapping *yaml.Node) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if key, value := pair[0].Value, pair[1]; key == "metadata" && value.Kind == yaml.MappingNode {
			f.read(value)
		} else if values := scalars(value); len(values) > 0 && !f.set(strings.ToLower(key), values) {
			f.others = append(f.others, key+": "+strings.Join(values, ", "))
		}
	}
}

// set fills the field that key names, and reports whether there was one to fill.
func (f *frontMatter) set(key string, values []string) bool {
	value := strings.Join(values, ", ")
	fill := func(field *string) bool {
		*field = cmp.Or(*field, value)
		return *field == value
	}
	switch strings.NewReplacer("_", "", "-", "", " ", "").Replace(key) {
	case "title", "name":
		return len(value) <= maxTitleBytes && fill(&f.title)
	case "description":
		return fill(&f.description)
	case "at", "date", "timestamp":
		return fill(&f.date)
	case "created", "createdat", "createdon", "datecreated", "creationdate":
		return fill(&f.created)
	case "modified", "modifiedat", "updated", "updatedat", "datemodified", "dateupdated", "lastmod", "lastmodified",
		"lastupdated", "modificationdate":
		return fill(&f.modified)
	case "permalink":
		f.permalink = true
		return true
	case "kind", "type":
		if value == "note" {
			return true
		}
		value = noteKind(value)
		return value != "" && fill(&f.kind)
	case "paths", "globs", "applyto":
		f.paths = append(f.paths, splitGlobs(value)...)
		return true
	}
	return false
}

// splitGlobs splits a list at its commas, except those of a glob such as "*.{ts,tsx}".
func splitGlobs(list string) []string {
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	var globs []string
	depth, start := 0, 0
	for i, c := range list + "," {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && (depth <= 0 || i == len(list)):
			if glob := strings.Trim(list[start:i], ` "'`); glob != "" {
				globs = append(globs, glob)
			}
			start = i + 1
		}
	}
	return globs
}

// scalars lists the words in a node, at any depth.
func scalars(n *yaml.Node) []string {
	if value := strings.TrimSpace(n.Value); n.Kind == yaml.ScalarNode && n.Tag != "!!null" && value != "" {
		return []string{unlink(value)}
	}
	if n.Kind == yaml.MappingNode && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode {
		return nil // a template's {{placeholder}}
	}
	var values []string
	for _, child := range n.Content {
		values = append(values, scalars(child)...)
	}
	return values
}

// around returns the body with what the front matter says and no field of an episode holds, so that none is lost.
func (f *frontMatter) around(body string) string {
	parts := []string{f.description, body, strings.Join(f.others, "\n")}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n\n")
}
