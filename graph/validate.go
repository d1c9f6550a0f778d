package graph

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// The limits of an episode.
const (
	MaxEpisodeBytes = 4 << 20 // its text, turns and facts together
	MaxNameBytes    = 4 << 10 // a subject, an object or a title
	MaxIDBytes      = 1 << 10 // the id of an episode or a turn, a speaker, a predicate, a role or a context
)

// Validate reports what makes e impossible to store.
func (e *Episode) Validate() error {
	if !e.HasText() && len(e.Facts) == 0 {
		return Invalidf(`the episode is empty: give it "text", "turns" or "facts"`)
	}
	if size := e.size(); size > MaxEpisodeBytes {
		return Invalidf("the episode has %d bytes, and the limit is %d: split it", size, MaxEpisodeBytes)
	}
	if e.Scope != "" {
		if _, err := ParseScope(string(e.Scope)); err != nil {
			return err
		}
	}
	if year := e.At.Year(); year < 0 || year > 9999 {
		return Invalidf("the episode is dated in the year %d: use one from 0 to 9999", year)
	}
	if strings.ContainsFunc(e.ID, unicode.IsControl) {
		return Invalidf("the id %.80q has a control character: remove it", e.ID)
	}
	if err := cmp.Or(within("id", e.ID, MaxIDBytes), within("title", e.Title, MaxNameBytes)); err != nil {
		return err
	}
	for _, turn := range e.Turns {
		if err := cmp.Or(within("turn id", turn.ID, MaxIDBytes), within("speaker", turn.Speaker, MaxIDBytes)); err != nil {
			return err
		}
	}
	return e.validateFacts()
}

func (e *Episode) validateFacts() error {
	for i := range e.Facts {
		c := &e.Facts[i]
		err := c.Validate()
		if Blank(c.Subject) && !c.Ended {
			err = Invalidf("%s has no subject: give it one", c.quoted())
		}
		if err != nil && len(e.Facts) > 1 {
			return fmt.Errorf("fact %d: %w", i+1, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Validate reports what makes c impossible to store.
func (c *Claim) Validate() error {
	start := cmp.Or(c.Since, c.From)
	switch {
	case Blank(c.Subject) && !c.Ended && Blank(c.Replaces):
		return Invalidf("%s has no subject: give it one", c.quoted())
	case !strings.ContainsFunc(c.Predicate, func(r rune) bool { return !unicode.IsSpace(r) && r != '_' }):
		return Invalidf("%s has no predicate: give it one", c.quoted())
	case Blank(c.Object):
		return Invalidf("%s has no object: give it one", c.quoted())
	case !c.From.IsZero() && !c.Since.IsZero():
		return Invalidf("%s starts both from %s and since %s: keep one", c.quoted(), c.From, c.Since)
	case !start.IsZero() && !c.Until.IsZero() && c.Until.End() <= start.Start():
		return Invalidf("%s ends (%s) before it starts (%s): correct one of the dates", c.quoted(), c.Until, start)
	}
	return cmp.Or(
		within("subject", c.Subject, MaxNameBytes), within("object", c.Object, MaxNameBytes),
		within("predicate", c.Predicate, MaxIDBytes), within("role", c.Role, MaxIDBytes),
		within("context", c.Context, MaxIDBytes), within("statement", c.Statement, maxStatementBytes),
		within("kind", c.Kind, MaxIDBytes),
		fraction("confidence", c.Confidence), fraction("importance", c.Importance),
	)
}

const maxStatementBytes = 4096

func (c *Claim) quoted() string {
	return fmt.Sprintf("%.60q %.60q %.60q", c.Subject, c.Predicate, c.Object)
}

// HasText reports whether e has words, rather than only facts.
func (e *Episode) HasText() bool {
	for _, turn := range e.Turns {
		if !Blank(turn.Text) {
			return true
		}
	}
	return !Blank(e.Text)
}

func (e *Episode) size() int {
	size := len(e.Text)
	for _, turn := range e.Turns {
		size += len(turn.Text) + len(turn.ID) + len(turn.Speaker)
	}
	for i := range e.Facts {
		c := &e.Facts[i]
		size += len(c.Subject) + len(c.Predicate) + len(c.Object) + len(c.Quote) + len(c.Statement)
	}
	return size
}

// Blank reports whether s is empty or only space.
func Blank(s string) bool { return strings.TrimSpace(s) == "" }

func within(what, value string, limit int) error {
	if len(value) > limit {
		return Invalidf("the %s %.40q… has %d bytes, and the limit is %d: shorten it", what, value, len(value), limit)
	}
	return nil
}

func fraction(what string, value *float64) error {
	if value == nil || *value >= 0 && *value <= 1 {
		return nil
	}
	return Invalidf("the %s is %v: use a number from 0 to 1", what, *value)
}
