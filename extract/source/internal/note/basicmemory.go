package note

import (
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

var (
	// relation matches an item such as `- depends_on [[Ledger]] (since the split)`.
	relation = lazy.Regexp(
		`(?m)^[ \t]*[-*+] +(?:(\pL[\pL\d_-]*)|"([^"\n]+)") +\[\[([^\[\]|#\n]+)[^\[\]\n]*]](?: +\(.*\))? *$`)
	// category matches the start of an item such as `- [decision] Keep one queue`.
	category = markup{"[", lazy.Regexp(
		`(?m)^[ \t]*[-*+] +(\[(\pL[\pL _-]+)]) `), func(name string) string { return name + ":" }}
	// tags matches the tags at the end of such an item, which are no part of its last word.
	tags = markup{" #", lazy.Regexp(`(?m)^[ \t]*[-*+] +\[\pL[\pL _-]+] .*?[\pL\d](((?: +#\pL\S*)+))(?: +\(.*\))? *$`),
		func(tags string) string { return "." + tags }}
)

// basicMemory reads the items that Basic Memory gives a meaning. A relation is a claim whose subject is the note. An
// observation stays text, with its category as people write one.
func basicMemory(body string) (_ string, relations []graph.Claim) {
	masked := maskCode(body)
	for _, m := range relation().FindAllStringSubmatch(masked, -1) {
		if !strings.ContainsRune(m[0], hidden) {
			relations = append(relations, graph.Claim{Predicate: m[1] + m[2], Object: linkText(m[3])})
		}
	}
	body = tags.replace(body, masked)
	return category.replace(body, maskCode(body)), relations
}
