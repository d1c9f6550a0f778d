package extract

import (
	"fmt"
	"strings"

	"github.com/yore/yore/graph"
)

const (
	selfWords     wordList = "|i|me|my|myself|"
	groupWords    wordList = "|we|us|our|ourselves|"
	otherPronouns wordList = "|he|she|it|they|him|her|them|his|hers|its|their|theirs|you|your|yours|this|that|these|" +
		"those|there|here|who|which|what|himself|herself|itself|themselves|both|each other|someone|something|" +
		"anyone|anything|everyone|everything|nobody|nothing|"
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
