package extract

import (
	"fmt"
	"strings"

	"github.com/yore/yore/graph"
)

// resolveNames replaces "I" with the speaker and "we" with the project, and refuses any other pronoun.
func resolveNames(c *graph.Claim, speaker string) error {
	for _, name := range []*string{&c.Subject, &c.Object, &c.Replaces} {
		*name = strings.TrimSpace(*name)
		switch lower := strings.ToLower(*name); {
		case len(*name) > 1 && *name == strings.ToUpper(*name): // an abbreviation: US, IT, WHO
		case selfWords.has(lower):
			*name = speaker
		case groupWords.has(lower):
			*name = graph.Project
		case otherPronouns.has(lower):
			return fmt.Errorf("%q is a pronoun, not a name", *name)
		}
	}
	return nil
}

// resolveOwner keeps one speaker's "my laptop" apart from another's. What is "ours" is the scope's anyway.
func resolveOwner(name, speaker string) string {
	switch first, rest, _ := strings.Cut(name, " "); {
	case rest == "":
	case first == "my" || first == "My" && rest == strings.ToLower(rest): // not the title "My Fair Lady"
		return speaker + "'s " + rest
	case first == "our" || first == "Our" && rest == strings.ToLower(rest):
		return rest
	}
	return name
}

// wasShown reports whether every word of name occurs in what the extractor was given.
func (k *checker) wasShown(name string) bool {
	if k.known == nil {
		k.known = map[string]bool{graph.Project: true, graph.SpeakerUser: true}
		e := k.in.Episode
		for _, turns := range [][]graph.Turn{{{Text: e.Title}, {Text: e.Text}}, e.Turns, k.in.Before} {
			for _, t := range turns {
				for _, w := range split(t.Speaker + " " + t.Text) {
					k.known[w.text] = true
				}
			}
		}
	}
	parts := split(name).content()
	for _, w := range parts {
		if !k.known[w.text] {
			return false
		}
	}
	return len(parts) > 0
}
