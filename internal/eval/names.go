package eval

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/yore/yore/internal/lazy"
)

// The rules for names here are apart from the store's own, so that a change there cannot move the yardstick.

// fold removes case, quotes, the difference between spaces, hyphens and underscores, and a leading "the".
func fold(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("_-\"'`", r)
	})
	return strings.TrimPrefix(strings.Join(words, " "), "the ")
}

// mention matches folded text that has name as a whole: "C" is not in "C++", nor "Python 3" in "Python 3.9".
func mention(name string) *regexp.Regexp {
	const before, after = `(?:^|[^\pL\pN.])`, `(?:$|[^\pL\pN+#.]|\.(?:$|\D))`
	return regexp.MustCompile(before + regexp.QuoteMeta(fold(name)) + after)
}

var qualifier = lazy.Regexp(`[ _]\([^()]*\)$`)

// entityKey is the folded name without a closing qualifier, as in "Mercury (planet)".
func entityKey(name string) string { return fold(qualifier().ReplaceAllString(name, "")) }

// predicateKey is the same for "birthPlace", "birth_place" and "birth place".
func predicateKey(name string) string { return strings.ReplaceAll(fold(name), " ", "") }
