package jsonedit

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/yore/yore/internal/lazy"
)

const maxDepth = 200

// A node is a value, and where it stands in the text.
type node struct {
	key        string // in an object; the index, in an array
	lead       int    // where its key starts, or the value if it has none
	start, end int
	comma      int // the one that follows it; 0 if none does
	children   []*node
}

const numberForm = `[+-]?(Infinity|NaN|0[xX][\da-fA-F]+|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)`

var (
	literal    = lazy.Regexp(`^(true|false|null|` + numberForm + `)$`)
	identifier = lazy.Regexp(`^[\pL_$][\pL\pN_$]*$`)
)

// A parser reads JSON5, of which JSON and JSONC are subsets.
type parser struct {
	text string
	at   int
}

func parse(text string) (*node, error) {
	p := &parser{text: text, at: len(text) - len(strings.TrimPrefix(text, byteOrderMark))}
	if p.peek() != '{' {
		return nil, p.expected("an object")
	}
	root, err := p.value(0)
	if p.peek(); err == nil && p.at < len(text) {
		err = p.expected("the end of the file")
	}
	return root, err
}

func (p *parser) expected(what string) error {
	return fmt.Errorf("line %d: expected %s", 1+strings.Count(p.text[:p.at], "\n"), what)
}

// peek passes over space and comments, and returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	for p.at < len(p.text) {
		switch rest := p.text[p.at:]; {
		case strings.IndexByte(space, rest[0]) >= 0:
			p.at++
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			p.at += len(line)
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			p.at += strings.Index(rest[2:], "*/") + len("/**/")
		default:
			return rest[0]
		}
	}
	return 0
}

func (p *parser) value(depth int) (*node, error) {
	first := p.peek()
	n := &node{lead: p.at, start: p.at}
	var err error
	switch {
	case depth > maxDepth:
		err = p.expected(fmt.Sprintf("at most %d levels of nesting", maxDepth))
	case first == '{':
		err = p.children(n, '}', depth)
	case first == '[':
		err = p.children(n, ']', depth)
	case !p.token(literal()):
		err = p.expected("a value")
	}
	n.end = p.at
	return n, err
}

func (p *parser) children(parent *node, closer byte, depth int) error {
	for p.at++; p.peek() != closer; {
		lead, key := p.at, fmt.Sprint(len(parent.children))
		if closer == '}' {
			if !p.token(identifier()) {
				return p.expected("a key")
			}
			if key = unquote(p.text[lead:p.at]); p.peek() != ':' {
				return p.expected("a colon")
			}
			p.at++
		}
		child, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		child.lead, child.key = lead, key
		parent.children = append(parent.children, child)
		if next := p.peek(); next == ',' {
			child.comma = p.at
			p.at++
		} else if next != closer {
			return p.expected("a comma or " + string(closer))
		}
	}
	p.at++
	return nil
}

// token passes over a string, or a word that matches bare, and reports whether there was one.
func (p *parser) token(bare *regexp.Regexp) bool {
	quote, rest := p.peek(), p.text[p.at:]
	if quote != '"' && quote != '\'' {
		if end := strings.IndexAny(rest, space+",:]}/"); end >= 0 {
			rest = rest[:end]
		}
		p.at += len(rest)
		return bare.MatchString(rest)
	}
	for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case quote:
			p.at += i + 1
			return true
		}
	}
	return false
}

// unquote returns the text of a string or a bare word. Escapes that only JSON5 has stay as they are written.
func unquote(token string) string {
	if token[0] != '"' && token[0] != '\'' {
		return token
	}
	text := token[1 : len(token)-1]
	if strings.Contains(text, `\`) {
		_ = json.Unmarshal([]byte(`"`+text+`"`), &text) // which leaves text alone if it fails
	}
	return text
}

// child returns the last child with that key, which is the one that counts, or nil.
func (n *node) child(key string) (found *node) {
	for _, child := range n.children {
		if child.key == key {
			found = child
		}
	}
	return found
}
