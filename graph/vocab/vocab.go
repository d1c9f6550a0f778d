// Package vocab is the built-in vocabulary of predicates: their synonyms and inverses, and which of them hold one value
// at a time or describe a passing state. The data is in predicates.txt.
package vocab

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Predicate is what the vocabulary knows of a word. All fields but Reversed describe the canonical direction.
type Predicate struct {
	Name     string // canonical, in snake_case
	Reversed bool   // the word given is an inverse of Name: swap subject and object
	Inverse  string // the usual name of the inverse, if there is one

	Single        bool          // a subject has one object at a time
	InverseSingle bool          // an object has one subject at a time
	Use           bool          // the subject uses the object, so a new version of it ends the old one
	TTL           time.Duration // how long a passing state holds unless restated; 0 if it lasts
	Alias         bool          // the subject is also known as the object
	Known         bool          // it is in the vocabulary
}

// An Entry is a predicate with the words that fold to it.
type Entry struct {
	Predicate
	Synonyms, Inverses []string
}

// Lookup returns the predicate that a word stands for, in any spelling: "owned by", "ownedBy" or "IS_OWNED_BY". An
// unknown one comes back in snake_case, and is many-valued.
func Lookup(predicate string) Predicate {
	words := builtIn().words
	if p, ok := words[predicate]; ok {
		return p
	}
	name := snakeCase(predicate)
	if p, ok := words[name]; ok {
		return p
	}
	// Only a phrase can lose its "is": "is owned by" is "owned by", but "is parent" is not "parent".
	for _, copula := range [...]string{"is_", "are_", "am_"} {
		if rest, ok := strings.CutPrefix(name, copula); ok && strings.Contains(rest, "_") {
			if p, ok := words[strings.TrimPrefix(strings.TrimPrefix(rest, "a_"), "the_")]; ok {
				return p
			}
		}
	}
	return Predicate{Name: name}
}

// All returns the vocabulary, grouped by topic. Callers must not change the lists in its entries.
func All() []Entry { return slices.Clone(builtIn().entries) }

// Cues returns the words by which a question may refer to a predicate: those of its name, synonyms and inverses, less
// words such as "of" and "is". Callers must not change the result.
func Cues(name string) []string {
	p := Lookup(name)
	if p.Known {
		return builtInCues()[p.Name]
	}
	return contentWords([]string{p.Name})
}

func contentWords(names []string) []string {
	var words []string
	for _, name := range names {
		for word := range strings.SplitSeq(name, "_") {
			switch word {
			case "", "a", "an", "the", "is", "has", "was", "does", "not", "of", "by", "to", "in", "on", "at", "as",
				"for", "from", "with", "into", "also", "about", "up", "out":
			default:
				if !slices.Contains(words, word) {
					words = append(words, word)
				}
			}
		}
	}
	return slices.Clip(words)
}

// snakeCase puts s in lower case, with one underscore between words. It keeps symbols, so ">=" and "<=" stay apart.
func snakeCase(s string) string {
	if strings.Trim(s, "abcdefghijklmnopqrstuvwxyz_") == "" && !strings.Contains(s, "__") && strings.Trim(s, "_") == s {
		return s
	}
	var out strings.Builder
	var previous rune
	parted := false
	for _, r := range norm.NFKC.String(s) {
		switch {
		case r == '\'' || r == '’' || r == '"' || r == '`':
		case r == '_' || r == '-' || unicode.IsSpace(r):
			parted = true
		default:
			hump := unicode.IsLower(previous) && unicode.ToLower(r) != r
			if out.Len() > 0 && (parted || hump) {
				out.WriteByte('_')
			}
			out.WriteRune(unicode.ToLower(r))
			previous, parted = r, false
		}
	}
	if out.Len() == 0 {
		return strings.TrimSpace(s)
	}
	return out.String()
}
