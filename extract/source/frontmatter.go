package source

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxFrontMatterBytes bounds the YAML parser's work. A longer block is read as text.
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

// frontMatter is the YAML block at the top of a note. It cannot set an id or a scope: a file that came with a
// repository must not replace another note or write outside the scope that it is read into.
type frontMatter struct {
	title, description, kind string
	date, modified           string
	paths                    []string
	others                   []string // "key: value" lines
}

// cutFrontMatter separates front matter from the body. A block that is not a YAML mapping stays in the body.
func cutFrontMatter(content string) (front frontMatter, body string) {
	first, rest, _ := strings.Cut(content, "\n")
	if strings.TrimSpace(first) != "---" {
		return front, content
	}
	size := 0
	for line := range strings.Lines(rest[:min(len(rest), maxFrontMatterBytes)]) {
		if fence := strings.TrimRight(line, " \t\n"); fence == "---" || fence == "..." {
			mapping := parseMapping(rest[:size])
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
		for _, s := range []string{key, strings.Trim(value, ` "'`)} {
			mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: s})
		}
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
	switch key {
	case "title", "name":
		return len(value) <= maxTitleBytes && fill(&f.title)
	case "description":
		return fill(&f.description)
	case "at", "date", "created":
		return fill(&f.date)
	case "modified", "updated":
		return fill(&f.modified)
	case "kind", "type":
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
		return []string{value}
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
