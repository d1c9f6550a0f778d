// Package viewer is the page on which a person reads and mends a memory. It is one file that loads nothing else: served,
// it asks the HTTP API, and as [Export] writes it, it carries its answers.
package viewer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"
)

//go:embed web third_party/*/*.js
var files embed.FS

// Served returns the page that talks to the HTTP API at its own origin.
func Served() []byte {
	before, after := page("'self'")
	return []byte(before + "null" + after)
}

// page returns what stands before and after the page's data. Its policy lets it connect only to connectSource.
func page(connectSource string) (before, after string) {
	code := script()
	digest := sha256.Sum256([]byte(code))
	fill := strings.NewReplacer(
		"{{connect}}", connectSource,
		"{{digest}}", base64.StdEncoding.EncodeToString(digest[:]),
		"{{style}}", file("web/theme.css")+file("web/layout.css")+file("web/parts.css"),
		"{{script}}", code,
	)
	before, after, _ = strings.Cut(file("web/page.html"), "{{data}}")
	return fill.Replace(before), fill.Replace(after)
}

// script joins the libraries and the page's modules, since a page that is one file has nowhere to import from.
var script = sync.OnceValue(func() string {
	b := bundle{added: map[string]bool{}}
	b.WriteString(file("third_party/d3/d3.min.js") + file("third_party/markdown-it/markdown-it.min.js"))
	b.WriteString("\n;const modules = {};\n")
	b.add("web/main.js")
	return b.String()
})

type bundle struct {
	strings.Builder
	added map[string]bool
}

// add writes a module as a block of its own, after those that it imports. They may not import each other in a ring.
func (b *bundle) add(name string) {
	if b.added[name] {
		return
	}
	b.added[name] = true
	imports := regexp.MustCompile(`(?m)^import (\{[^}]*\}) from "(.+)";$`)
	exports := regexp.MustCompile(`(?m)^export ((?:const|class|function|async function) (\w+))`)
	code := imports.ReplaceAllStringFunc(file(name), func(statement string) string {
		parts := imports.FindStringSubmatch(statement)
		needed := path.Join(path.Dir(name), parts[2])
		b.add(needed)
		return fmt.Sprintf("const %s = modules[%q];", parts[1], needed)
	})
	var exported []string
	for _, parts := range exports.FindAllStringSubmatch(code, -1) {
		exported = append(exported, parts[2])
	}
	fmt.Fprintf(b, "{\n%smodules[%q] = {%s};\n}\n", exports.ReplaceAllString(code, "$1"), name, strings.Join(exported, ", "))
}

// file returns an embedded file with the line ends that a browser sees when it checks the script's digest.
func file(name string) string {
	content, err := files.ReadFile(name)
	if err != nil {
		panic(err) // the names are constants
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}
