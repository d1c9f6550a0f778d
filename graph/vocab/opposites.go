package vocab

import (
	"slices"
	"strings"
)

// Negative reports whether a canonical predicate may deny another.
func Negative(predicate string) bool {
	_, negated := cutNegation(predicate)
	return negated || opposites(predicate) != nil
}

// Removes reports whether a canonical predicate says that its object was given up.
func Removes(predicate string) bool {
	return strings.HasPrefix(predicate, "no_longer_") || Negative(predicate)
}

// Denies reports whether two canonical predicates, of which the first is the negative one, cannot both hold of one
// subject and object.
func Denies(negative, positive string) bool {
	p, denied := Lookup(positive), opposites(negative)
	if verb, negated := cutNegation(negative); negated {
		if v := Lookup(verb); !v.Reversed {
			denied = append(denied, v.Name, Lookup(thirdPerson(verb)).Name)
		}
	}
	return slices.Contains(denied, p.Name) || p.Use && slices.Contains(denied, "uses")
}

func opposites(predicate string) []string {
	switch predicate {
	case "avoids", "rejects", "forbids":
		return []string{"uses", "prefers", "recommends", "chose"}
	case "dislikes", "hates":
		return []string{"likes", "loves", "prefers", "fan_of", "has_favourite"}
	case "must_not":
		return []string{"must"}
	case "incompatible_with":
		return []string{"compatible_with"}
	}
	return nil
}

func cutNegation(predicate string) (verb string, found bool) {
	for _, prefix := range [...]string{"does_not_", "do_not_", "doesnt_", "is_not_", "not_", "never_"} {
		if verb, found = strings.CutPrefix(predicate, prefix); found {
			break
		}
	}
	return verb, found
}

// thirdPerson turns "call" into "calls", and "write_to" into "writes_to".
func thirdPerson(verb string) string {
	return strings.TrimSuffix(strings.Replace(verb+"_", "_", "s_", 1), "_")
}

// Covers reports whether to deny a verb, such as "run_on", is to deny a predicate. The empty verb denies any but one
// that tells what happened, and so is true for good.
func Covers(verb, predicate string) bool {
	if verb == "" {
		return !strings.HasSuffix(predicate, "ed") &&
			!slices.Contains([]string{"born_in", "born_on", "died_in", "graduated_from", "grew_up_in", "wrote"}, predicate)
	}
	said := Lookup(verb)
	if !said.Known {
		said = Lookup(thirdPerson(verb))
	}
	return !said.Reversed && (said.Name == predicate || said.Use && Lookup(predicate).Use)
}
