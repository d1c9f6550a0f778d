// Package viewer is the page that shows a graph through time. The page is one file that loads nothing else: served, it
// asks the HTTP API for its facts, and as a [Document] it carries them.
package viewer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
)

//go:embed web third_party/cytoscape/cytoscape.min.js
var files embed.FS

// modules lists the page's scripts, each after those that it imports.
var modules = []string{
	"dom", "time", "state", "model", "api", "archive", "source", "canvas", "sliders", "actions", "rows", "panels", "main",
}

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
		"{{style}}", read("web/theme.css")+read("web/layout.css"),
		"{{script}}", code,
	)
	before, after, _ = strings.Cut(read("web/page.html"), "{{data}}")
	return fill.Replace(before), fill.Replace(after)
}

// script joins the modules into one scope, since a page that is one file has nowhere to import from.
var script = sync.OnceValue(func() string {
	linkage := regexp.MustCompile(`(?m)^(import .*\n|export )`)
	var own strings.Builder
	for _, name := range modules {
		own.WriteString(linkage.ReplaceAllString(read("web/"+name+".js"), ""))
	}
	return read("third_party/cytoscape/cytoscape.min.js") + "\n;{\n" + own.String() + "}\n"
})

// read returns an embedded file with the line ends that a browser sees when it checks the script's digest.
func read(name string) string {
	content, err := files.ReadFile(name)
	if err != nil {
		panic(err) // the names are constants
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}
