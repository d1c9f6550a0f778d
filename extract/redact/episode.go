package redact

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

// Episode redacts every string of e, and drops the turns of which nothing is left. It does not write to the slices
// that e came with.
func (p Policy) Episode(e *graph.Episode) (tally Tally) {
	e.Turns, e.Facts, e.Paths = slices.Clone(e.Turns), slices.Clone(e.Facts), slices.Clone(e.Paths)
	if e.Remind != nil {
		e.Remind = new(*e.Remind)
	}
	blankPrivateTurns(e.Turns, &tally)
	for i := range e.Facts {
		c := &e.Facts[i]
		if secret := c.Object; isSecretObject(c.Subject, c.Predicate, secret) {
			c.Object = Mark
			tally[Password]++
			eachText(e, func(s *string) { *s = replaceWord(*s, secret) })
		}
		c.Turn = p.id(c.Turn)
	}
	eachText(e, func(s *string) { *s = p.Counting(*s, &tally) })
	e.ID, e.After = p.id(e.ID), p.id(e.After)
	for i := range e.Turns {
		e.Turns[i].ID = p.id(e.Turns[i].ID)
	}
	e.Turns = slices.DeleteFunc(e.Turns, func(t graph.Turn) bool { return t.Text == "" })
	return tally
}

// Object redacts the object of a fact, which its subject and predicate may show to be a secret.
func (p Policy) Object(subject, predicate, object string) string {
	if isSecretObject(subject, predicate, object) {
		return Mark
	}
	return p.Text(object)
}

// Count returns the number of marks in e.
func Count(e *graph.Episode) int {
	n := 0
	eachText(e, func(s *string) { n += strings.Count(*s, Mark) })
	return n
}

// handlesSecret matches the predicates that say what is done with a secret, such as stores_password.
var handlesSecret = lazy.Regexp(`^(?i:stores|keeps|hashes|reads|requires|needs|rotates|resets|checks|manages)[_ ]`)

func isSecretObject(subject, predicate, object string) bool {
	name := predicate
	if slices.Contains([]string{"is", "was", "equals", "value", "has_value", "set_to", "is_set_to"}, predicate) {
		name = subject
	}
	if !secretWord().MatchString(name) || handlesSecret().MatchString(name) {
		return false
	}
	kind := secrecyOf(name)
	return kind == password && kind.admits(object) || kind.resembles(object) && !strings.Contains(object, " ")
}

// replaceWord puts Mark wherever word is not part of a longer one.
func replaceWord(s, word string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, word)
		out.WriteString(before)
		switch {
		case !found:
			return out.String()
		case before != "" && isAlnum(before[len(before)-1]) || after != "" && isAlnum(after[0]):
			out.WriteString(word)
		default:
			out.WriteString(Mark)
		}
		s = after
	}
}

// id replaces an id that holds a secret by its hash: with Mark, one episode would become a revision of another.
func (p Policy) id(id string) string {
	if p.Text(id) == id {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("redacted-%x", sum[:8])
}

// eachText visits the strings of e that are no ids.
func eachText(e *graph.Episode, visit func(*string)) {
	each := func(texts ...*string) {
		for _, text := range texts {
			if *text != "" {
				visit(text)
			}
		}
	}
	each(&e.Title, &e.Text, &e.Kind, &e.Origin)
	if e.Remind != nil {
		each(&e.Remind.Cue)
	}
	for i := range e.Paths {
		each(&e.Paths[i])
	}
	for i := range e.Turns {
		each(&e.Turns[i].Speaker, &e.Turns[i].Text)
	}
	for i := range e.Facts {
		c := &e.Facts[i]
		each(&c.Subject, &c.Predicate, &c.Object, &c.Context, &c.Role, &c.Replaces, &c.Quote)
		each(&c.Statement, &c.SubjectType, &c.ObjectType, &c.Stance.Matter, &c.Stance.Detail, &c.Stance.Answer)
	}
}

// SecretsIn returns the credentials that e holds, as they are written, the longest first.
func SecretsIn(e *graph.Episode) (secrets []string) {
	eachText(e, func(s *string) {
		for _, found := range secretSpans(*s) {
			secrets = append(secrets, (*s)[found.start:found.end])
		}
	})
	for _, c := range e.Facts {
		if isSecretObject(c.Subject, c.Predicate, c.Object) {
			secrets = append(secrets, c.Object)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

// Without returns s with [Mark] for each of the secrets, which may stand there with nothing to show what they are.
func Without(s string, secrets []string) string {
	for _, secret := range secrets {
		s = replaceWord(s, secret)
	}
	return s
}
