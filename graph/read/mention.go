package read

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/internal/lazy"
)

// Spellings are the folded names of one entity.
type Spellings []string

// Spellings returns an entity's names in each of the scopes.
func (g *Graph) Spellings(ctx context.Context, scopes []graph.Scope, entity string) (map[graph.Scope]Spellings, error) {
	spellings := map[graph.Scope]Spellings{}
	return spellings, g.Read(ctx, Everything(scopes, 0), func(s *Snapshot) error {
		for _, scope := range s.Scopes {
			spellings[scope.Scope] = scope.NamesOf(entity)
		}
		return nil
	})
}

// Mentioning returns a purge's test for episodes that are in no store. It knows the built-in aliases, and the given ones.
func Mentioning(entity string, aliases ...string) func(graph.Episode) bool {
	spellings := append(new(ScopeInView).NamesOf(entity), aliases...)
	return func(episode graph.Episode) bool {
		episode.Scope = "" // as in a record's body
		body, _ := json.Marshal(episode)
		found, _ := spellings.InBody(body)
		return found
	}
}

// InBody is [Spellings.InText] for all that a record's body says.
func (s Spellings) InBody(body []byte) (found bool, longer []string) {
	var value any
	found = json.Unmarshal(body, &value) == nil && anyString(value, func(text string) bool {
		found, more := s.InText(text)
		longer = append(longer, more...)
		return found
	})
	return found, longer
}

var compound = lazy.Regexp(`[\pL\pN]+(?:[-_][\pL\pN]+)+`)

// InText reports whether one of the names stands in text by itself. It also returns the longer names that hold one, as
// billing-api holds billing. Those are other things.
func (s Spellings) InText(text string) (found bool, longer []string) {
	in := func(text string) bool {
		folded := names.Fold(text)
		return slices.ContainsFunc(s, func(name string) bool { return hasWord(folded, name) })
	}
	if !in(text) {
		return false, nil
	}
	return in(compound().ReplaceAllStringFunc(text, func(word string) string {
		folded := names.Fold(word)
		if !in(word) || slices.ContainsFunc(s, func(name string) bool { return hasWord(name, folded) }) {
			return word
		}
		longer = append(longer, word)
		return "…"
	})), longer
}

// NamesOf returns the folded names of an entity.
func (s *ScopeInView) NamesOf(entity string) Spellings {
	key, _ := s.Entity(entity)
	candidates := []string{entity}
	for _, r := range s.Rulings {
		candidates = append(candidates, r.Name, r.Into)
	}
	for alias, canonical := range names.Aliases() {
		candidates = append(candidates, alias, canonical)
	}
	var folded Spellings
	for _, name := range candidates {
		if same, _ := s.Entity(name); same == key {
			folded = append(folded, names.Fold(name))
		}
	}
	return folded
}

// describing lists the keys of a body whose values are yore's own words, and never a mention.
var describing = []string{
	"at", "dating", "kind", "origin", "revision", "extractor", "reason", "predicate", "subject_type", "object_type",
	"from", "since", "until", "finding", "by", "awaits",
}

func anyString(value any, test func(string) bool) bool {
	switch value := value.(type) {
	case string:
		return test(value)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return anyString(item, test) })
	case map[string]any:
		for key, field := range value {
			if !slices.Contains(describing, key) && anyString(field, test) {
				return true
			}
		}
	}
	return false
}

func hasWord(text, word string) bool {
	continues := func(r rune) bool {
		unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unspaced
	}
	for from := 0; ; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 || word == "" {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(word):])
		if !continues(before) && !continues(after) && after != '+' && after != '#' {
			return true
		}
	}
}
