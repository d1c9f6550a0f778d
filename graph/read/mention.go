package read

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/names"
)

// Mentions returns a test for the records in which any of an entity's names occurs as a whole word.
func (g *Graph) Mentions(ctx context.Context, scopes []graph.Scope, entity string) (func(*derive.Entry) bool, error) {
	spellings := map[graph.Scope][]string{}
	err := g.Read(ctx, Everything(scopes, 0), func(s *Snapshot) error {
		for _, scope := range s.Scopes {
			spellings[scope.Scope] = scope.namesOf(entity)
		}
		return nil
	})
	return func(e *derive.Entry) bool { return hasName(e.Body, spellings[e.Scope]) }, err
}

// Mentioning returns a purge's test for episodes that are in no store. Of aliases it knows only the built-in ones.
func Mentioning(entity string) func(graph.Episode) bool {
	spellings := new(ScopeInView).namesOf(entity)
	return func(episode graph.Episode) bool {
		episode.Scope = "" // as in a record's body
		body, _ := json.Marshal(episode)
		return hasName(body, spellings)
	}
}

func hasName(body []byte, spellings []string) bool {
	var value any
	return json.Unmarshal(body, &value) == nil && anyString(value, func(text string) bool {
		folded := names.Fold(text)
		return slices.ContainsFunc(spellings, func(name string) bool { return hasWord(folded, name) })
	})
}

// namesOf returns the folded names of an entity.
func (s *ScopeInView) namesOf(entity string) []string {
	key, _ := s.Entity(entity)
	candidates := []string{entity}
	for _, r := range s.Rulings {
		candidates = append(candidates, r.Name, r.Into)
	}
	for alias, canonical := range names.Aliases() {
		candidates = append(candidates, alias, canonical)
	}
	var folded []string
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
