package extract

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

const (
	maxNameWords = 10
	minShare     = 0.4 // of a sentence's words that must be the source's
)

// holdToSource checks of a model's claim what can be checked in any language. Whether the sentence means what the
// claim says is the model's call, and so the claim ends no other until that is confirmed.
func (k *checker) holdToSource(c *graph.Claim, sentence string) error {
	c.Subject, c.Object, c.Statement = unquote(c.Subject), unquote(c.Object), text.Squeeze(c.Statement)
	for _, name := range []string{c.Subject, c.Object} {
		switch {
		case name == "":
			return errors.New("a subject or an object is missing")
		case len(strings.Fields(name)) > maxNameWords:
			return fmt.Errorf("%q is too long for a name: over %d words", name, maxNameWords)
		case !k.shown.hasName(name):
			return fmt.Errorf("%q is not in the source", name)
		}
	}
	if novel := k.shown.novelty(c.Statement); novel != "" {
		return fmt.Errorf("the statement brings in %q, which is not in the source", novel)
	}
	if k.shown.share(c.Statement) < minShare {
		return errors.New("the statement has little in common with the source")
	}
	if slices.ContainsFunc(k.kept, func(other graph.Claim) bool {
		return c.Statement != "" && other.Statement == c.Statement && other.Quote != c.Quote
	}) {
		return errors.New("the statement is that of another quote")
	}
	quoted := groundsOf(sentence)
	retold := c.Statement != "" && quoted.share(c.Statement) >= minShare/2
	if !retold && !slices.ContainsFunc(tokens(c.Subject+" "+c.Object), quoted.has) {
		return errors.New("the quote names neither the subject nor the object, and is about something else")
	}
	if !quoted.hasName(c.Context) {
		c.Context = ""
	}
	if c.Kind = strings.ToLower(c.Kind); !slices.Contains(graph.Kinds, c.Kind) {
		c.Kind = ""
	}
	c.Unconfirmed = true
	date(c, k.episode.At)
	return nil
}

func unquote(name string) string { return text.Squeeze(strings.ReplaceAll(name, "`", "")) }

// date takes the claim's dates from the phrases of its quote, never from the model's arithmetic. A date with no word
// such as "since" or "until" may be that of anything, and is left to the statement.
func date(c *graph.Claim, said time.Time) {
	names := groundsOf(c.Subject, c.Object)
	for _, p := range temporal.FindPhrases(c.Quote, said) {
		switch words := tokens(c.Quote[p.Start:p.End]); {
		case len(words) == 0 || names.has(words[len(words)-1]):
		case !p.Through.IsZero():
			c.From, c.Until = p.Date, p.Through
		case p.Cue == temporal.Until:
			c.Until = p.Date
		case p.Cue == temporal.Since:
			c.From = p.Date
		}
	}
}
