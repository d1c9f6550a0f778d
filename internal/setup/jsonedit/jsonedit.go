// Package jsonedit changes single values in JSON, JSONC and JSON5 text, and leaves every other byte as it is.
//
// A path is the keys that lead to a value; in an array, the key is the index. Deleting what was added restores the
// text exactly.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

const (
	space         = " \t\r\n"
	byteOrderMark = "\uFEFF"
	wholeText     = "text" // the key in Blanks of a text that had no value
)

// Blanks holds the spelling of the objects and arrays that were empty before something was added to them. When one
// is emptied again it is restored, whereas any other that is emptied is deleted.
type Blanks map[string]string

// A Document is a text that holds an object. After an edit has failed, further edits do nothing.
type Document struct {
	text   string
	root   *node
	blanks Blanks
	err    error
}

// Open starts to edit text, and keeps blanks up to date. An empty text stands for an empty object.
func Open(text string, blanks Blanks) *Document {
	d := &Document{blanks: blanks}
	if strings.Trim(text, space) == "" {
		blanks[wholeText], text = text, "{}\n"
	}
	d.splice(0, 0, text)
	return d
}

// Text returns the edited text, or the first error.
func (d *Document) Text() (string, error) {
	if blank, was := d.blanks[wholeText]; was && strings.Trim(d.text, space) == "{}" {
		return blank, d.err
	}
	return d.text, d.err
}

// Keys lists the keys of the object or array at path.
func (d *Document) Keys(path ...string) (keys []string) {
	if n := d.find(path); n != nil {
		for _, child := range n.children {
			keys = append(keys, child.key)
		}
	}
	return keys
}

// Get returns the text of the string at path, the spelling of any other value, or "".
func (d *Document) Get(path ...string) string {
	if n := d.find(path); n != nil {
		return unquote(d.text[n.start:n.end])
	}
	return ""
}

// Set puts value at path, making the objects that lead there.
func (d *Document) Set(value any, path ...string) {
	last := len(path) - 1
	switch n := d.find(path); {
	case d.err != nil:
	case n != nil:
		if !d.holds(n, value) {
			d.splice(n.start, n.end, d.encode(value, d.margin(n.lead)))
		}
	case d.find(path[:last]) == nil:
		d.Set(map[string]any{path[last]: value}, path[:last]...)
	default:
		d.insert(path[:last], "an object", d.encode(path[last], "")+": ", value)
	}
}

// Append adds value to the array at path, making it if there is none.
func (d *Document) Append(value any, path ...string) {
	if d.find(path) == nil {
		d.Set([]any{value}, path...)
	} else {
		d.insert(path, "an array", "", value)
	}
}

// Delete takes out the value at path, if there is one.
func (d *Document) Delete(path ...string) {
	n := d.find(path)
	if n == nil {
		return
	}
	path = path[:len(path)-1]
	siblings := d.find(path).children
	from, before := len(strings.TrimRight(d.text[:n.lead], space)), ""
	to, after := n.end, ""
	gap := d.text[from:n.lead]
	if n.comma > 0 {
		to, after = n.comma+1, d.text[n.end:n.comma]
	} else if len(siblings) > 1 {
		comma := siblings[len(siblings)-2].comma
		from, before = comma, d.text[comma+1:from]
	}
	rest := strings.TrimLeft(after+d.text[to:], " \t\r")
	if rest[0] != '\n' && d.afterComment(n.lead, gap) {
		before += gap // or the comment would swallow the rest of this line
	}
	d.splice(from, to, before+after)
	d.tidy(path)
}

// afterComment reports whether the gap that ends at an offset may be what ends a line comment.
func (d *Document) afterComment(at int, gap string) bool {
	above := d.text[:at-len(gap)]
	return strings.Contains(gap, "\n") && strings.Contains(above[strings.LastIndexByte(above, '\n')+1:], "//")
}

// tidy restores or deletes the object or array at path, if it is empty.
func (d *Document) tidy(path []string) {
	n := d.find(path)
	if n == nil || !d.blank(n) {
		return
	}
	if blank, was := d.blanks[pointer(path)]; was {
		d.splice(n.start, n.end, blank)
	} else if len(path) > 0 {
		d.Delete(path...)
	}
}

// insert adds a last child in the manner of the others: on a line of its own or not, with a final comma or not.
func (d *Document) insert(path []string, kind, label string, value any) {
	parent := d.find(path)
	if opener := d.text[parent.start]; opener != '{' && opener != '[' || (opener == '[') != (label == "") {
		d.err = fmt.Errorf("%s is not %s", strings.Join(path, "."), kind)
		return
	}
	outer := d.margin(parent.start)
	margin := outer + d.indent()
	if d.blank(parent) {
		d.blanks[pointer(path)] = d.text[parent.start:parent.end]
		d.splice(parent.start+1, parent.end-1, d.newline()+margin+label+d.encode(value, margin)+d.newline()+outer)
		return
	}
	end := len(strings.TrimRight(d.text[:parent.end-1], space))
	child := d.newline() + margin + label + d.encode(value, margin)
	if !strings.Contains(d.text[parent.start:parent.end], "\n") {
		child = " " + label + d.marshal(value).String()
	}
	if len(parent.children) == 0 {
		d.splice(end, end, child)
	} else if last := parent.children[len(parent.children)-1]; last.comma > 0 {
		d.splice(end, end, child+",")
	} else {
		d.splice(last.end, end, ","+d.text[last.end:end]+child)
	}
}

func (d *Document) splice(from, to int, text string) {
	if d.err == nil {
		d.text = d.text[:from] + text + d.text[to:]
		d.root, d.err = parse(d.text)
	}
}

func (d *Document) find(path []string) *node {
	if d.err != nil {
		return nil
	}
	n := d.root
	for _, key := range path {
		if n = n.child(key); n == nil {
			break
		}
	}
	return n
}

func (d *Document) blank(n *node) bool { return strings.Trim(d.text[n.start+1:n.end-1], space) == "" }

func (d *Document) holds(n *node, value any) bool {
	var have, want any
	return json.Unmarshal([]byte(d.text[n.start:n.end]), &have) == nil &&
		json.Unmarshal(d.marshal(value).Bytes(), &want) == nil && reflect.DeepEqual(have, want)
}

// margin returns the indentation of the line that has an offset.
func (d *Document) margin(at int) string {
	line := d.text[strings.LastIndexByte(d.text[:at], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indent returns one level of the text's indentation.
func (d *Document) indent() string {
	if i := slices.IndexFunc(d.root.children, func(n *node) bool { return d.margin(n.lead) != "" }); i >= 0 {
		return d.margin(d.root.children[i].lead)
	}
	return "  "
}

func (d *Document) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d *Document) marshal(value any) *bytes.Buffer {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		d.err = err
	}
	return bytes.NewBuffer(bytes.TrimSpace(out.Bytes()))
}

func (d *Document) encode(value any, margin string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, d.marshal(value).Bytes(), margin, d.indent()) // it fails only if marshal did
	return strings.ReplaceAll(out.String(), "\n", d.newline())
}

func pointer(path []string) string { return "/" + strings.Join(path, "/") }
