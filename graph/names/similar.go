package names

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A Likeness is a way in which two names may be one.
type Likeness uint8

// The likenesses, from the weakest evidence to the strongest.
const (
	FirstName  Likeness = iota + 1 // "Noor" and "Noor Haddad"
	Initialism                     // "CDN" and "content delivery network"
	Typo                           // "Kubernetes" and "Kuberentes"
	Plural                         // "invoice" and "invoices"
	Spacing                        // "AuthService" and "auth service"
)

const minTypoRunes = 5 // shorter words are one letter apart by chance

// A form is a name, prepared for comparison.
type form struct {
	written string
	words   []string // folded
	marks   string   // its numbers and symbols
}

func newForm(name string) form {
	folded := Fold(name)
	marks := strings.FieldsFunc(folded, func(r rune) bool { return r == ' ' || unicode.IsLetter(r) })
	return form{name, strings.Fields(folded), strings.Join(marks, " ")}
}

// keys gives the keys that f shares with the names that resemble it.
func (f *form) keys(add func(Likeness, string)) {
	joined := strings.Join(f.words, "")
	add(Spacing, cmp.Or(strings.TrimSuffix(joined, "service"), joined)) // as Fold does where it is a word
	add(Plural, joined)
	for _, suffix := range [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}} {
		stem, ok := strings.CutSuffix(joined, suffix[0])
		if ok && len(stem) > 2 && !strings.HasSuffix(joined, "ss") {
			add(Plural, stem+suffix[1])
		}
	}
	f.typoKeys(joined, add)
	switch {
	case f.marks != "":
	case f.isInitialism():
		add(Initialism, joined)
	case len(f.words) > 1:
		var initials []rune
		for _, word := range f.words {
			initials = append(initials, []rune(word)[0])
		}
		add(Initialism, string(initials))
	}
	if f.isPersonal() {
		add(FirstName, f.words[0])
	}
}

// typoKeys drops each letter of each long word in turn. A first letter stays: "React" is not "Preact".
func (f *form) typoKeys(joined string, add func(Likeness, string)) {
	add(Typo, joined)
	start := 0
	for _, word := range f.words {
		if len([]rune(word)) >= minTypoRunes {
			for i, r := range word {
				if i > 0 && unicode.IsLetter(r) {
					add(Typo, joined[:start+i]+joined[start+i+len(string(r)):])
				}
			}
		}
		start += len(word)
	}
}

func (f *form) isInitialism() bool {
	return len(f.words) == 1 && !strings.ContainsFunc(f.written, unicode.IsLower)
}

// isPersonal reports whether f is written like the name of a person.
func (f *form) isPersonal() bool {
	words := strings.Fields(f.written)
	return f.marks == "" && len(words) <= 3 && !slices.ContainsFunc(words, func(word string) bool {
		runes := []rune(word)
		return !unicode.IsUpper(runes[0]) || slices.ContainsFunc(runes[1:], unicode.IsUpper)
	})
}

// resembles checks two names that share a key.
func (f *form) resembles(g *form, likeness Likeness) bool {
	switch {
	case f.marks != g.marks:
		return false
	case likeness == Typo:
		return oneSlipApart([]rune(strings.Join(f.words, "")), []rune(strings.Join(g.words, "")))
	case likeness == Initialism, likeness == FirstName:
		return (len(f.words) == 1) != (len(g.words) == 1)
	}
	return true
}

// oneSlipApart reports whether one letter was added, dropped, changed, or swapped with the next.
func oneSlipApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) == 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
