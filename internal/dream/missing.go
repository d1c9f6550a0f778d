package dream

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

const (
	maxMissingNotes = 50
	missingPrefix   = "dream-missing-" // of the ids of the notes
)

// A codeName is an entity that stands for a file or a symbol.
type codeName struct {
	text   string // a path with slashes, or an identifier
	symbol bool
}

// missing returns a note for each file or symbol that current facts name, and that the repository at root lacks.
func missing(root string, facts []graph.Fact) (notes []graph.Episode) {
	about := map[codeName][]*graph.Fact{}
	for i := range facts {
		for _, name := range codeNames(&facts[i]) {
			about[name] = append(about[name], &facts[i])
		}
	}
	if root == "" || len(about) == 0 {
		return nil
	}
	gone := absentFrom(root, slices.Collect(maps.Keys(about)))
	slices.SortFunc(gone, func(a, b codeName) int {
		return cmp.Or(len(about[b])-len(about[a]), cmp.Compare(a.text, b.text))
	})
	for _, name := range gone[:min(len(gone), maxMissingNotes)] {
		kind := "file"
		if name.symbol {
			kind = "symbol"
		}
		slices.SortFunc(about[name], byFactText)
		opening := fmt.Sprintf("The %s %s is no longer in the repository, so this may be out of date:", kind, name.text)
		note := citing(derivedID("missing", kind, name.text), opening, about[name])
		note.Title = "Missing: " + name.text
		notes = append(notes, note)
	}
	return notes
}

// These predicates do not imply that what they name is in the repository.
var aboutAbsence = lazy.Regexp(
	`^(avoid|reject|forbid|replace|remove|delete|rename|drop|plan|consider|want|need|ignore|generate)` +
		`|(^|_)not(_|$)`)

func codeNames(f *graph.Fact) (found []codeName) {
	if f.Status != graph.Current || len(f.Subject)+len(f.Object) > maxQuotedBytes {
		return nil
	}
	subject, ok := parseCodeName(f.Subject, f.SubjectType, f.Predicate == "defined_in")
	if ok {
		found = append(found, subject)
	}
	if object, ok := parseCodeName(f.Object, f.ObjectType, false); ok && object != subject {
		found = append(found, object)
	}
	if len(found) > 0 && aboutAbsence().MatchString(f.Predicate) {
		return nil
	}
	return found
}

var (
	// A first folder with a dot inside is a host, and ".." leads outside.
	relativeFile     = lazy.Regexp(`^(\.?[\w-]+/)*\.?[\w-][\w.-]*\.[a-z]+$`)
	qualifiedSymbol  = lazy.Regexp(`^(?:\w+(?:\.|::|#))*([A-Za-z_]\w{2,})(\(\))?$`)
	sourceExtensions = sync.OnceValue(func() []string {
		return strings.Fields(`.c .cc .cpp .cs .css .dart .ex .go .gradle .h .hpp .html .java .js .json .jsx .kt .lua
			.md .mjs .php .proto .py .rb .rs .scala .sh .sql .svelte .swift .tf .toml .ts .tsx .vue .xml .yaml .yml`)
	})
)

// parseCodeName takes a name for code only on good evidence: "Node.js" is no file, and "PayPal" no symbol.
func parseCodeName(name, kind string, defined bool) (codeName, bool) {
	name, kind = strings.TrimPrefix(strings.Trim(name, "`"), "./"), strings.ToLower(kind)
	if strings.Contains(name, ".") && relativeFile().MatchString(name) {
		extension := path.Ext(name)
		library := extension == ".js" && !strings.Contains(name, "/")
		if kind == "file" || !library && slices.Contains(sourceExtensions(), extension) {
			return codeName{text: name}, true
		}
	}
	typed := slices.Contains([]string{"function", "method", "symbol"}, kind)
	if typed || strings.HasSuffix(name, "()") || defined && name != "" && name[1:] != strings.ToLower(name[1:]) {
		if parts := qualifiedSymbol().FindStringSubmatch(name); parts != nil {
			return codeName{text: parts[1], symbol: true}, true
		}
	}
	return codeName{}, false
}
