package yore_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/yore/yore"

// layers lists the packages from the bottom up. A package imports only from its own layer and from those below. A name
// that ends in /... also stands for the packages below it, unless they are listed by a longer name.
var layers = []struct{ name, packages string }{
	{"helpers", `temporal fixtures integrations graph/names graph/vocab internal/atomicfile internal/config
		internal/embed/... internal/filelock internal/lazy internal/project internal/spawn internal/spill
		internal/statedir internal/testenv internal/text`},
	{"types", "graph"},
	{"stores", "graph/bolt graph/postgres graph/internal/..."},
	{"deriving", "graph/derive"},
	{"reading", "graph/read"},
	{"writing", "graph/write"},
	{"engine", "graph/... extract/... query/... internal/batch internal/dream"},
	{"operations", "internal/ops"},
	{"jobs", "internal/..."},
	{"memory", "internal/memory"},
	{"front ends", ". packaging cmd/... bench/... internal/cli/... internal/hook internal/mcp internal/server"},
}

// keptApart lists what the layers would allow, and a package must not import all the same.
var keptApart = map[string]string{
	"extract/...":       "graph/read graph/write query/...",
	"query/...":         "graph/write extract/...",
	"internal/ingest":   "internal/local internal/remote",
	"internal/capture":  "internal/local internal/remote",
	"internal/local":    "internal/remote internal/capture",
	"internal/remote":   "internal/local internal/capture",
	"internal/briefing": "graph/write",
}

// backEndUsers may name a back end. All others go through graph.Store.
const backEndUsers = "internal/local internal/memory internal/cli"

// match returns the length of the longest of some names that stands for a package, or 0 if none does.
func match(names, pkg string) (longest int) {
	for name := range strings.FieldsSeq(names) {
		if tree, wide := strings.CutSuffix(name, "/..."); pkg == tree || wide && strings.HasPrefix(pkg, tree+"/") {
			if longest = max(longest, len(tree)); !wide {
				return len(name) + 1
			}
		}
	}
	return longest
}

func layerOf(t *testing.T, pkg string) (found int) {
	for i, layer := range layers {
		if match(layer.packages, pkg) > match(layers[found].packages, pkg) {
			found = i
		}
	}
	if match(layers[found].packages, pkg) == 0 {
		t.Fatalf("%s is in no layer", pkg)
	}
	return found
}

func TestImportsGoOneWay(t *testing.T) {
	for pkg, imports := range importsByPackage(t) {
		for _, imported := range imports {
			if from, to := layerOf(t, pkg), layerOf(t, imported); to > from {
				t.Errorf("%s (%s) imports %s (%s)", pkg, layers[from].name, imported, layers[to].name)
			}
			for these, those := range keptApart {
				if match(these, pkg) > 0 && match(those, imported) > 0 {
					t.Errorf("%s must not import %s", pkg, imported)
				}
			}
			if match("graph/bolt graph/postgres", imported) > 0 && match(backEndUsers, pkg) == 0 {
				t.Errorf("%s imports the back end %s", pkg, imported)
			}
		}
	}
}

func TestThePictureShowsTheImports(t *testing.T) {
	page, err := os.ReadFile("docs/design.md")
	if err != nil {
		t.Fatal(err)
	}
	if want := picture(t); !strings.Contains(strings.ReplaceAll(string(page), "\r\n", "\n"), want) {
		t.Errorf("the picture in docs/design.md should be\n%s", want)
	}
}

// picture draws the layers in Mermaid. It has an arrow where one imports from another, unless other arrows lead there.
func picture(t *testing.T) string {
	members, uses := make([][]string, len(layers)), make([][]int, len(layers))
	for pkg, imports := range importsByPackage(t) {
		from := layerOf(t, pkg)
		if strings.Count(pkg, "/") <= 1 { // the deeper ones go with their parents
			members[from] = append(members[from], pkg)
		}
		for _, imported := range imports {
			if to := layerOf(t, imported); to < from {
				uses[from] = append(uses[from], to)
			}
		}
	}
	var lines []string
	reached := make([]map[int]bool, len(layers))
	for from, layer := range layers {
		reached[from] = map[int]bool{}
		var below []string
		for to := from - 1; to >= 0; to-- {
			if slices.Contains(uses[from], to) && !reached[from][to] {
				below, reached[from][to] = append(below, fmt.Sprint("L", to)), true
				maps.Copy(reached[from], reached[to])
			}
		}
		label := "<b>" + layer.name + "</b>"
		for row := range slices.Chunk(slices.Sorted(slices.Values(members[from])), 4) {
			label += "<br>" + strings.Join(row, ", ")
		}
		line := fmt.Sprintf("  L%d[%q]", from, strings.Replace(label, ">.,", ">the root,", 1))
		if below != nil {
			line += " --> " + strings.Join(below, " & ")
		}
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	return "```mermaid\nflowchart TD\n" + strings.Join(lines, "\n") + "\n```\n"
}

// importsByPackage returns what each package imports from this module, on any system, its tests aside.
func importsByPackage(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	err := filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		pkg := path.Dir(filepath.ToSlash(name))
		if imports[pkg] == nil {
			imports[pkg] = []string{}
		}
		for _, spec := range file.Imports {
			rest, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if imported := path.Clean("." + rest); ours && !slices.Contains(imports[pkg], imported) {
				imports[pkg] = append(imports[pkg], imported)
			}
		}
		return nil
	})
	if err != nil || len(imports["."]) == 0 {
		t.Fatalf("the root's imports were not found: %v", err)
	}
	return imports
}
